package meta_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAListTakesNoDateFromItsEntries(t *testing.T) {
	t.Parallel()
	const heading = `<h2><a href="/post-N">Week N</a></h2>`
	for name, shape := range map[string]string{
		"marked times": `<article><header>` + heading + `</header><p>Beans.</p><footer><time class="published" datetime="2023-12-0N">Then</time></footer></article>`,
		"plain dates":  `<div>` + heading + `<p>December N, 2023</p></div>`,
		"no wrappers":  heading + `<p>December N, 2023</p><p>Beans.</p>`,
		"microdata": `<article itemscope itemtype="https://schema.org/BlogPosting"><h2 itemprop="headline"><a href="/post-N">Week N</a></h2>
			<time itemprop="datePublished" datetime="2023-12-0N">Then</time></article>`,
	} {
		list := "<div>" + strings.ReplaceAll(shape, "N", "1") + strings.ReplaceAll(shape, "N", "2") + "</div>"
		const top = `<title>Allotment</title><h1>Allotment</h1>`
		assert.Empty(t, read(top+list).PublishedAt, name)
		assert.Empty(t, read(list).PublishedAt, "%s, with no headline", name)
		assert.Equal(t, "2020-05-06", read(`<meta property="article:published_time" content="2020-05-06">`+top+list).PublishedAt, name)
		assert.Equal(t, "2020-05-06", read(top+`<p>6 May 2020</p>`+list).PublishedAt, "%s, after a post", name)
	}
	const post = `<div><h4><a href="/users/ann">Ann</a></h4><p>6 May 2020</p></div>`
	assert.Equal(t, "2020-05-06", read(`<h1>Slugs?</h1>`+post+post).PublishedAt, "a thread")
	next := `<article><h2><a href="/next">Next</a></h2><time datetime="2023-01-02">Then</time></article>`
	own := `<article><h1><a href="/news/story">Story</a></h1><time datetime="2020-05-06">Then</time></article>`
	assert.Equal(t, "2020-05-06", read(own+next+next).PublishedAt, "a headline that links to itself")
}
