package pager_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/learn/learntest"
	"github.com/trawl/trawl/controlplane/internal/learn/pager"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/workflow"
)

const origin = "https://site.test"

// style is a pager's markup. In its parts, @ is a link's URL and # a page's number.
type style struct{ frame, back, current, number, next, noNext, last string }

var styles = map[string]style{
	"bootstrap": {`<ul class="pagination">%s</ul>`, `<li><a href="@">«</a></li>`, `<li class="active"><a href="@">#</a></li>`, `<li><a href="@">#</a></li>`,
		`<li><a href="@">»</a></li>`, `<li class="disabled"><a href="@">»</a></li>`, ``},
	"classes":  {`<div>%s</div>`, `<a class="prev" href="@"></a>`, `<span>#</span>`, `<a href="@">#</a>`, `<a class="next" href="@"></a>`, ``, `<a href="@">Last</a>`},
	"rel":      {frame: `<p>%s</p>`, back: `<a rel="prev" href="@">x</a>`, next: `<a rel="next nofollow" href="@">onward we go</a>`},
	"german":   {frame: `<p>%s</p>`, back: `<a href="@">Zurück</a>`, next: `<a href="@">Nächste&nbsp;Seite ›</a>`, noNext: `<span>Nächste Seite</span>`},
	"chinese":  {frame: `<p>%s</p>`, back: `<a href="@">上一页</a>`, next: `<a href="@">下一页</a>`, last: `<a href="@">末页</a>`},
	"blog":     {frame: `<p>%s</p>`, back: `<a href="@">Newer posts →</a>`, next: `<a href="@">← Older posts</a>`},
	"mirrored": {frame: `<p dir="rtl" class="pager">%s</p>`, back: `<a href="@">→</a>`, next: `<a href="@">←</a>`},
	"image":    {frame: `<p>%s</p>`, back: `<a href="@"><img src="/prev.gif"></a>`, next: `<a href="@"><img src="/next.gif"></a>`},
	"label":    {frame: `<p>%s</p>`, back: `<a href="@" aria-label="Previous page"></a>`, next: `<a href="@" aria-label="Next page, #"><svg></svg></a>`},
	"icon":     {frame: `<p class="paging">%s</p>`, back: `<a href="@"><i class="chevron-left"></i></a>`, next: `<a href="@"><i class="chevron-right"></i></a>`},
	"more":     {frame: `<p>%s</p>`, next: `<a href="@">Load more</a>`},
	"numbers":  {frame: `<div class="pages">%s</div>`, current: `<b>#</b> | `, number: `<a href="@">#</a> | `, last: `<a href="@">»</a>`},
	"aria":     {frame: `<ol>%s</ol>`, current: `<li><a aria-current="page" href="@">#</a></li>`, number: `<li><a href="@">#</a></li>`},
	"bare":     {frame: `<p>%s</p>`, current: `[#] `, number: `<a href="@">#</a> `},
}

var schemes = map[string]func(page int) string{
	"query":  func(page int) string { return fmt.Sprintf("?page=%d", page) },
	"path":   func(page int) string { return fmt.Sprintf("page/%d/", page) },
	"offset": func(page int) string { return fmt.Sprintf("?start=%d", 2*page-2) },
}

// site returns a list's pages by URL, and its URLs in order.
func site(s style, scheme func(int) string, list string, length int) (pages map[string]string, urls []string) {
	pages, urls = map[string]string{}, []string{origin + list}
	for page := 2; page <= length; page++ {
		urls = append(urls, origin+list+scheme(page))
	}
	for at := 1; at <= length; at++ {
		var bar strings.Builder
		write := func(part string, page int) {
			bar.WriteString(strings.NewReplacer("@", urls[page-1], "#", fmt.Sprint(page)).Replace(part))
		}
		if at > 1 {
			write(s.back, at-1)
		}
		for page := max(1, at-2); page <= min(length, at+2); page++ {
			if page == at {
				write(s.current, page)
			} else {
				write(s.number, page)
			}
		}
		if at < length {
			write(s.next, at+1)
			write(s.last, length)
		} else {
			write(s.noNext, at)
		}
		pages[urls[at-1]] = fmt.Sprintf(`<div class="carousel"><a class="next" href="#slides">Next</a></div>
			<article><h2>Thing %[1]d a</h2></article><article><h2><a href="/next-%[1]d">Next to thing %[1]d</a></h2></article>`, at) + fmt.Sprintf(s.frame, bar.String())
	}
	return pages, urls
}

// walk returns the pages that the workflow reads with a pagination.
func walk(t *testing.T, p config.Pagination, pages map[string]string, seed string) (read []string) {
	t.Helper()
	written, err := json.Marshal(p)
	require.NoError(t, err)
	var faults fault.List
	job := config.ParseWorkflow([]byte(`{"steps": [{"name": "list", "type": "crawl", "config": {"url": "${variables.seed_url}",
		"extraction": {"item_selector": "article", "fields": {"title": "h2"}}, "pagination": `+string(written)+`}}]}`), "", &faults).Job(config.Run{SeedURL: seed}, &faults)
	require.NoError(t, faults.Err())
	program, err := workflow.Compile(&job, nil)
	require.NoError(t, err)
	tasks, err := program.Start()
	require.NoError(t, err)
	for len(tasks) > 0 && len(read) <= len(pages) {
		url := tasks[0].URL.String()
		if pages[url] == "" {
			y, ended := program.Missed(tasks[0], http.StatusNotFound)
			assert.True(t, ended && !y.Cut, url)
			break
		}
		y, err := program.Read(tasks[0], learntest.Answer(url, pages[url]))
		require.NoError(t, err)
		assert.False(t, y.Cut, y.Warning)
		read, tasks = append(read, url), y.Tasks
	}
	return read
}

func TestALearnedPaginationWalksAnyListOfTheSiteToItsEnd(t *testing.T) {
	for name, s := range styles {
		for kind, scheme := range schemes {
			t.Run(name+" "+kind, func(t *testing.T) {
				pages, urls := site(s, scheme, "/hats/", 7)
				_, ok := pager.Find(learntest.Open(t, urls[6], pages[urls[6]]), nil)
				assert.False(t, ok, "the last page has no next one")
				for _, from := range []int{0, 3} {
					found, ok := pager.Find(learntest.Open(t, urls[from], pages[urls[from]]), nil)
					require.True(t, ok)
					require.Equal(t, urls[from+1], found.Next.String())
					found = found.Refine(learntest.Open(t, urls[from+1], pages[urls[from+1]]))
					assert.Equal(t, urls, walk(t, found.Pagination, pages, urls[0]), "%+v", found.Pagination)
					others, otherURLs := site(s, scheme, "/coats/", 4)
					assert.Equal(t, otherURLs[1:], walk(t, found.Pagination, others, otherURLs[1]), "%+v", found.Pagination)
				}
			})
		}
	}
}

func TestWhatOnlyLooksLikeANextPageIsNotOne(t *testing.T) {
	for name, page := range map[string]string{
		"next post":     `<link rel="next" href="/b-story/"><div class="pagination"><a rel="next" class="next" href="/b-story/">A fine day</a></div>`,
		"next product":  `<a class="next" href="/item/42">Next product</a>`,
		"next number":   `<a rel="next" href="/item/42">Next</a>`,
		"next month":    `<a class="next" href="?month=5">Next month</a>`,
		"a slide":       `<div class="swiper"><div class="pagination"><button class="next">Next</button></div></div>`,
		"disabled":      `<div class="pager"><a class="is-disabled" href="?page=2">Next</a></div>`,
		"days":          `<table><tr><td>1<td>2<td>3<td><a href="/day/4">4</a><td>5</table>`,
		"a topic's own": `<span class="pages"><a href="/topic">1</a> <a href="/topic?page=2">2</a></span>`,
		"another site":  `<div class="pager"><a href="https://other.test/item/41?page=2">Next</a></div>`,
	} {
		found, ok := pager.Find(learntest.Open(t, origin+"/item/41", page), nil)
		assert.False(t, ok, "%s: %+v", name, found)
	}
}

func TestAHeaderAndAPostbackAreWaysOn(t *testing.T) {
	doc := learntest.Open(t, origin+"/list", `<p>things`)
	doc.Header.Set("Link", `</list?after=x>; rel="next"`)
	found, _ := pager.Find(doc, nil)
	assert.Equal(t, "link_header", found.Pagination.Type)

	found, _ = pager.Find(learntest.Open(t, origin+"/list", `<form><div class="pager"><a href="javascript:__doPostBack('grid','Page$Next')">Next</a></div></form>`), nil)
	assert.Equal(t, `.pager a:matches(^\PL*Next\PL*$)`, found.Pagination.Selector)
	assert.True(t, found.Next.IsZero())
}

func TestTheSecondPageCorrectsASelectorThatAlsoFindsPrevious(t *testing.T) {
	found, _ := pager.Find(learntest.Open(t, origin+"/list", `<a class="forward" href="?page=2">Next</a>`), nil)
	require.Equal(t, "a.forward", found.Pagination.Selector)
	found = found.Refine(learntest.Open(t, origin+"/list?page=2", `<a class="forward" href="/list">Back</a> <a class="forward" href="?page=3">Next</a>`))
	assert.Equal(t, `a:matches(^\PL*Next\PL*$)`, found.Pagination.Selector)
}

func TestNumbersGoOnPastTheEndOfTheirBlock(t *testing.T) {
	grid := func(cells string) *workflow.Document {
		return learntest.Open(t, origin+"/list", "<table><tr>"+strings.ReplaceAll(cells, "@", "href=javascript:__doPostBack('grid','Page$2')")+"</table>")
	}
	found, ok := pager.Find(grid(`<td><span>1</span><td><a @>2</a><td><a @>...</a>`), nil)
	require.True(t, ok)
	second := grid(`<td><a @>1</a><td><span>2</span><td><a @>...</a>`)
	assert.Equal(t, []any{"..."}, second.Values(config.Field{Selector: found.Pagination.Selector}, second.Whole()))
}
