package understand_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/understand"
	"github.com/trawl/trawl/shared/config"
)

const story = `<p>The ferry left the harbour an hour late, and the passengers spent that hour on the quay, watching the crew mend a rope that had frayed in the night.</p>`

func readingOf(doc string) *understand.Reading {
	return understand.Read(new(page.Read([]byte(doc), "text/html; charset=utf-8", here, page.Options{})), here)
}

func TestMarkdownOpensWithTheTitleOnce(t *testing.T) {
	t.Parallel()
	const head = `<title>A late ferry - Quay Notes</title><meta property=og:type content=article>`
	for _, opening := range []string{
		`<header><h1>A late ferry</h1></header><article>`,
		`<h1>Quay Notes</h1><article><h2><a href=/ferry>A late ferry</a></h2>`,
		`<article><img src=/f.jpg><p>Travel</p><h1>A late ferry</h1><h2>A late ferry</h2>`,
		`<meta property=og:site_name content="Quay Notes"><h1 class=sr-only>Search</h1><article>`,
		`<article><div class=big>A late ferry</div>`,
	} {
		got := readingOf(head + opening + story + story).Markdown()
		assert.True(t, strings.HasPrefix(got, "# A late ferry\n\n"), "%s gives %s", opening, got)
		assert.Equal(t, 1, strings.Count(got, "A late ferry"), opening)
	}
	assert.NotContains(t, readingOf(`<title>Quay Notes</title><header><h1><a href=/>Quay Notes</a></h1></header><main>`+story).Markdown(), "# Quay")
}

func TestSelectorsCorrectTheTextAndTheMarkdownAlone(t *testing.T) {
	t.Parallel()
	const doc = `<title>Ferries</title><main><h1>Ferries</h1>` + story + `<p class=plug>Our <a href=/club>club</a> meets on the quay every week, and all are welcome to come along.</p></main>
		<footer hidden><table><tr><td>Dock <b>4</b><i class=plug>new</i><td>Noon</table><pre><code>a
  b</code></pre></footer>`
	whole := readingOf(doc)
	require.Contains(t, whole.Text(), "club")

	r := readingOf(doc)
	require.NoError(t, r.Choose(config.ContentChoice{MainSelector: "tbody td:first-child, code", ExcludeSelectors: []string{".plug"}}, dom.Options{}))
	assert.Equal(t, "Dock 4\na\n  b", r.Text())
	assert.Equal(t, "Dock **4**\n\n```\na\n  b\n```\n", r.Markdown())
	assert.Equal(t, whole.Text(), r.OwnText())
	assert.Equal(t, []string{"Ferries"}, r.Insight(r.Text(), "").Headings)
	assert.Equal(t, 1, r.Insight(r.Text(), "").LinksOut)

	for main, want := range map[string]error{"": nil, "#none": understand.ErrNoMain, ".plug a": understand.ErrNoMain} {
		r = readingOf(doc)
		assert.Equal(t, want, r.Choose(config.ContentChoice{MainSelector: main, ExcludeSelectors: []string{".plug", "h1"}}, dom.Options{}))
		for _, got := range []string{r.Text(), r.Markdown()} {
			assert.Equal(t, story[len("<p>"):len(story)-len("</p>")], strings.TrimSpace(got), main)
		}
	}
}

func TestExcludingAllOfAPageIsReported(t *testing.T) {
	t.Parallel()
	for _, main := range []string{"", "main"} {
		r := readingOf(`<main>` + story + `</main>`)
		require.ErrorIs(t, r.Choose(config.ContentChoice{MainSelector: main, ExcludeSelectors: []string{"p"}}, dom.Options{}), understand.ErrAllExcluded)
		assert.Empty(t, r.Text())
	}
	assert.NoError(t, readingOf(`<p></p>`).Choose(config.ContentChoice{ExcludeSelectors: []string{"p"}}, dom.Options{}), "it had none")
}
