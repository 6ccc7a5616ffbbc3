package workflow_test

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

func htmlList(pagination string) string {
	return `steps: [{name: list, type: crawl, config: {url: "${variables.seed_url}", pagination: {` + pagination + `},
		extraction: {item_selector: p, fields: {id: {selector: p}}}}}]`
}

func jsonList(pagination, more string) string {
	return `steps: [{name: list, type: crawl, method: api, config: {url: "${variables.seed_url}", pagination: {` + pagination + `},
		response: {data_path: items, metadata_fields: {id: "$"}}, ` + more + `}}]`
}

func TestPagination(t *testing.T) {
	t.Parallel()
	button := htmlList("type: next_button, selector: .next")
	numbered := htmlList("type: page_based")
	promising := jsonList("type: page_based, has_next_indicator: more", "")
	filtered := func(pagination, path string) string {
		return strings.Replace(jsonList(pagination, ""), "data_path: items", `data_path: "`+path+`"`, 1)
	}
	next := func(href string) string { return `<a class="next" href="` + href + `">next</a>` }
	for name, c := range map[string]struct {
		config string
		// visits holds each request in order, the first being for seed unless that is set, and its answer.
		seed          string
		visits        []string
		items         int
		note, warning string
		cut           bool
	}{
		"follows the configured link and no other": {config: button, items: 2, note: "no next link",
			visits: []string{"/l", `<p>1</p><a rel=next href=/x>x</a>` + next("?page=2"), "/l?page=2", "<p>2"}},
		"seed is the last page": {config: button, items: 1, note: "no next link", warning: "matched nothing", visits: []string{"/l?page=9", "<p>1"}},
		"link is inside the match": {config: button, items: 2, note: "no next link",
			visits: []string{"/l", `<p>1</p><li class=next><a href=/2>n</a>`, "/2", `<p>2</p><li class="next disabled"><a href=/3>n</a>`}},
		"button needs a script": {config: button, items: 1, note: "no next link", warning: "no link to follow", cut: true,
			visits: []string{"/l", `<p>1</p><button class=next>more</button>`}},
		"page links to itself": {config: button, items: 1, note: "a loop", visits: []string{"/l", "<p>1</p>" + next("/l")}},
		"last page links to the first by another URL": {config: button, items: 2, note: "nothing new",
			visits: []string{"/l", "<p>1</p>" + next("/l/2"), "/l/2", "<p>2</p>" + next("/l/1"), "/l/1", "<p>1</p>" + next("/l/2")}},
		"link drops the filters": {config: button, items: 2, note: "no next link", warning: "drops the seed's filters (q)",
			visits: []string{"/l?q=a&utm_source=x", "<p>1</p>" + next("?page=2"), "/l?page=2", "<p>2"}},
		"limit cuts an endless list": {config: htmlList("type: next_button, selector: .next, max_pages: 2"), items: 2, cut: true,
			note: "max_pages is 2", warning: "more to come", visits: []string{"/1", "<p>1</p>" + next("/2"), "/2", "<p>2</p>" + next("/3")}},
		"limit meets the last page": {config: htmlList("type: next_button, selector: .next, max_pages: 1"), items: 1,
			note: "no next link", warning: "matched nothing", visits: []string{"/1", "<p>1"}},
		"limit meets a short page": {config: htmlList("type: page_based, max_pages: 2"), items: 3, note: "max_pages",
			visits: []string{"/l", "<p>1<p>2", "/l?page=2", "<p>3"}},
		"limit meets a full page": {config: htmlList("type: page_based, max_pages: 2"), items: 2, note: "max_pages", cut: true,
			warning: "more to come", visits: []string{"/l?page=7", "<p>1", "/l?page=8", "<p>2"}},
		"seed is on page 5": {config: numbered, items: 2, note: "HTTP 404",
			visits: []string{"/l?z=%E9+a&page=5&a", "<p>5", "/l?z=%E9+a&page=6&a", "<p>6", "/l?z=%E9+a&page=7&a", ""}},
		"empty page is the end": {config: numbered, items: 1, note: "empty", visits: []string{"/l", "<p>1", "/l?page=2", "<h1>none</h1><p></p>"}},
		"last page repeats":     {config: numbered, items: 2, note: "nothing new", visits: []string{"/l", "<p>1<p>2", "/l?page=2", "<p>2<p>1"}},
		"pages count from 0": {config: htmlList("type: page_based, page_param: p, start_page: 0"), seed: "/l", items: 1, note: "404",
			visits: []string{"/l?p=0", "<p>1", "/l?p=1", ""}},
		"pattern in the path": {config: htmlList(`type: url_pattern, url_template: "https://shop.test/n/{page}/"`), items: 1, note: "404",
			visits: []string{"/n/5?q=a", "<p>1", "/n/6/?q=a", ""}},
		"pattern in the query": {config: htmlList(`type: url_pattern, url_template: "/n?q=all&page={page}"`), items: 1, note: "404",
			visits: []string{"/n?page=5&q=a", "<p>1", "/n?page=6&q=a", ""}},
		"seed is not of the pattern": {config: htmlList(`type: url_pattern, url_template: "/n?p={page}"`), items: 2, note: "404",
			visits: []string{"/n", "<p>1", "/n?p=2", "<p>2", "/n?p=3", ""}},
		"relative pattern": {config: htmlList(`type: url_pattern, url_template: "page/{page}/"`), items: 2, note: "404",
			visits: []string{"/c/", "<p>1", "/c/page/2/", "<p>2", "/c/page/3/", ""}},
		"offsets in HTML": {config: htmlList("type: offset_based, offset_param: start"), items: 2, note: "404",
			visits: []string{"/l", "<p>1<p>2", "/l?start=2", ""}},

		"site caps the limit": {config: jsonList("type: offset_based, limit: 100", ""), seed: "/a?offset=4", items: 2, note: "empty",
			visits: []string{"/a?offset=4&limit=100", `{"items":[1,2]}`, "/a?offset=6&limit=100", `{"items":[]}`}},
		"indicators": {config: jsonList("type: page_based, has_next_indicator: response.more, next_page_indicator: response.next",
			`query_params: {page: "${pagination.current_page}", limit: "9"}`), seed: "/a?page=3", items: 2, note: "last page",
			visits: []string{"/a?page=3&limit=9", `{"items":[1],"more":true,"next":7}`, "/a?page=7&limit=9", `{"items":[2],"more":false,"next":8}`}},
		"indicator is misspelt": {config: jsonList("type: page_based, has_next_indicator: mor", ""), items: 1, note: "last page",
			warning: "matched nothing", visits: []string{"/a?page=1", `{"items":[1],"more":true}`}},
		"empty page with more to come": {config: jsonList("type: page_based, has_next_indicator: more", ""), items: 2, note: "last page",
			visits: []string{"/a?page=1", `{"items":[1],"more":1}`, "/a?page=2", `{"items":[],"more":1}`, "/a?page=3", `{"items":[2],"more":0}`}},
		"body lacks the parameter": {config: jsonList("type: page_based", "http_method: POST, body: {type: json, data: {y: 1}}"), seed: "/a", items: 1,
			note: "404", visits: []string{`/a?page=1 {"y":1}`, `{"items":[1]}`, `/a?page=2 {"y":1}`, ""}},
		"body has the parameter": {config: jsonList("type: page_based", "http_method: POST, body: {type: json, data: {q: {page: 3}}}"), seed: "/a", items: 1,
			note: "404", visits: []string{`/a {"q":{"page":3}}`, `{"items":[1]}`, `/a {"q":{"page":4}}`, ""}},
		"form has the parameters": {config: jsonList("type: offset_based", `http_method: POST, body: {type: form, data: {offset: "0", limit: 2}}`), seed: "/a",
			items: 2, note: "404", visits: []string{`/a limit=2&offset=0`, `{"items":[1,2]}`, `/a limit=2&offset=2`, ""}},
		"ref puts the page in the body": {config: jsonList("type: page_based", `http_method: POST, body: {type: json, data: {n: "${pagination.current_page}"}}`),
			seed: "/a", items: 1, note: "404", visits: []string{`/a {"n":1}`, `{"items":[1]}`, `/a {"n":2}`, ""}},
		"cursors keep every digit and sign": {config: jsonList("type: cursor_based, cursor_param: c, cursor_path: next", ""), items: 3, note: "no next page",
			visits: []string{"/a", `{"items":[1],"next":9007199254740993123}`, "/a?c=9007199254740993123", `{"items":[2],"next":"/a+b="}`,
				"/a?c=%2Fa%2Bb%3D", `{"items":[3],"next":null}`}},
		"linked page is missing": {config: button, items: 1, note: "404", cut: true, warning: "though the next link",
			visits: []string{"/1", "<p>1</p>" + next("/2"), "/2", ""}},
		"linked page is empty": {config: button, items: 1, note: "empty", visits: []string{"/1", "<p>1</p>" + next("/2"), "/2", "<hr>"}},
		"cursor leads to an empty page": {config: jsonList("type: cursor_based, cursor_path: next", ""), items: 1, note: "empty",
			visits: []string{"/a", `{"items":[1],"next":"x"}`, "/a?cursor=x", `{"items":[],"next":"y"}`}},
		"promised page is missing": {config: promising, items: 1, note: "404", cut: true, warning: "though the has_next_indicator",
			visits: []string{"/a?page=1", `{"items":[1],"more":true}`, "/a?page=2", ""}},
		"promised page is empty and the last": {config: promising, items: 1, note: "empty",
			visits: []string{"/a?page=1", `{"items":[1],"more":true}`, "/a?page=2", `{"items":[],"more":false}`}},
		"promised page is empty, and says no more of it": {config: promising, items: 1, note: "empty", cut: true, warning: "on the page before",
			visits: []string{"/a?page=1", `{"items":[1],"more":true}`, "/a?page=2", `{"items":[]}`}},
		"promised pages stay empty": {config: promising, items: 1, note: "empty", cut: true, warning: "4 pages in a row",
			visits: []string{"/a?page=1", `{"items":[1],"more":1}`, "/a?page=2", `{"more":1}`, "/a?page=3", `{"more":1}`,
				"/a?page=4", `{"more":1}`, "/a?page=5", `{"more":1}`}},
		"promised page repeats": {config: promising, items: 1, note: "nothing new", cut: true, warning: "says that there is more",
			visits: []string{"/a?page=1", `{"items":[1],"more":true}`, "/a?page=2", `{"items":[1],"more":true}`}},
		"filter leaves the stride": {config: filtered("type: offset_based", "$.items[?@>5]"), items: 2, note: "empty",
			visits: []string{"/a?offset=0", `{"items":[1,2]}`, "/a?offset=2", `{"items":[3,6]}`, "/a?offset=4", `{"items":[4,5]}`,
				"/a?offset=6", `{"items":[7]}`, "/a?offset=7", `{"items":[]}`}},
		"filter empties a page that repeats": {config: filtered("type: page_based", "items[?@.k==']'].v"), items: 1, note: "nothing new",
			visits: []string{"/a?page=1", `{"items":[{"k":1}]}`, "/a?page=2", `{"items":[{"k":"]","v":1}]}`,
				"/a?page=3", `{"items":[{"k":2}]}`, "/a?page=4", `{"items":[{"k":2}]}`}},
		"filter picks a section": {config: filtered("type: offset_based", "$[?@.main].items"), items: 1, note: "empty",
			visits: []string{"/a?offset=0", `[{},{"main":1,"items":[{"a":1}]}]`, "/a?offset=1", `[{},{"main":1,"items":[]}]`}},
		"heading differs on a repeated page": {config: strings.TrimSuffix(numbered, "}]") + ", selectors: {h: h1}}]", items: 1, note: "nothing new",
			visits: []string{"/l", "<h1>Page 1</h1><p>a", "/l?page=2", "<h1>Page 2</h1><p>a"}},
		"cursor repeats": {config: jsonList("type: cursor_based, cursor_path: next", ""), items: 1, note: "a loop",
			visits: []string{"/a?cursor=x", `{"items":[1],"next":"x"}`}},
		"cursor is a URL": {config: jsonList("type: cursor_based, next_page_indicator: next", ""), items: 2, note: "no next page",
			visits: []string{"/a", `{"items":[1],"next":"/b?after=1"}`, "/b?after=1", `{"items":[2]}`}},
		"response puts the cursor in the body": {seed: "/a", items: 2, note: "no next page",
			config: jsonList("type: cursor_based, cursor_path: end", `http_method: POST, body: {type: json, data: {after: "${response.end}"}}`),
			visits: []string{`/a {"after":null}`, `{"items":[1],"end":9007199254740993123}`, `/a {"after":9007199254740993123}`, `{"items":[2],"end":""}`}},
		"ref puts the cursor in the URL": {seed: "/a", items: 1, note: "404", cut: true, warning: "though the cursor",
			config: strings.Replace(jsonList("type: cursor_based, cursor_path: end", ""), `url}`, `url}?after=${pagination.cursor}&n=1`, 1),
			visits: []string{"/a?n=1", `{"items":[1],"end":"a&b"}`, "/a?after=a%26b&n=1", ""}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var requests []string
			bodies := map[string]string{}
			for i := 0; i < len(c.visits); i += 2 {
				requests, bodies[c.visits[i]] = append(requests, c.visits[i]), c.visits[i+1]
			}
			if c.seed == "" {
				c.seed = requests[0]
			}
			got := crawl(t, seeded(t, c.config, c.seed), pages(bodies))
			assert.Equal(t, requests, got.requests)
			assert.Empty(t, got.failures)
			assert.Len(t, got.items, c.items)
			assert.Regexp(t, "^Pagination ended at https://shop.test/.*: .*"+c.note, got.notes)
			assert.Contains(t, got.warnings, c.warning)
			assert.Equal(t, c.warning == "", got.warnings == "", got.warnings)
			assert.Equal(t, c.cut, got.cut)
		})
	}
}

func TestAMissingFirstPageIsAFailure(t *testing.T) {
	t.Parallel()
	assert.Equal(t, []string{"/l?page=5"}, crawl(t, seeded(t, htmlList("type: page_based"), "/l?page=5"), pages(nil)).failures)
}

func TestPagesAreCountedFromWhereTheSeedLeads(t *testing.T) {
	t.Parallel()
	p := seeded(t, htmlList("type: page_based"), "/latest")
	task, _ := first(t, p)
	y, err := p.Read(task, answer(weburl.MustParse("https://other.test/l?page=5"), "<p>1"))
	require.NoError(t, err)
	require.Len(t, y.Tasks, 1)
	assert.Equal(t, "https://other.test/l?page=6", y.Tasks[0].URL.String())
	assert.True(t, y.Tasks[0].Next)
}

func TestAnotherCategorysItemsAreNotRepeats(t *testing.T) {
	t.Parallel()
	got := crawl(t, seeded(t, `steps:
	- {name: home, type: crawl, config: {url: "${variables.seed_url}"}, selectors: {url: a}}
	- {name: list, type: crawl, input_from: home.detail_urls, output: {key_field: id},
			config: {pagination: {type: page_based}, extraction: {item_selector: p, fields: {id: p}}}}`, "/"),
		pages(map[string]string{"/": "<a href=/a>a</a><a href=/b>b</a>", "/a": "<p>1", "/b": "<p>1", "/b?page=2": "<p>2"}))
	require.Len(t, got.items, 3)
	assert.Equal(t, "2", got.items[2].Key)
}

func TestEveryItemFromTheSeedOnIsReadOnceHoweverTheListEnds(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.SampledFrom([]int{1, 3, 20, 300}).Draw(t, "size")
		last := rapid.IntRange(1, max(3, 60/size)).Draw(t, "last")
		from := rapid.IntRange(1, last).Draw(t, "from")
		beyond := rapid.SampledFrom([]string{"404", "empty", "seed", "last"}).Draw(t, "beyond")
		filter := rapid.StringMatching(`[a-o]=(%[0-9A-Fa-f]{2}|[a-z+,:]){0,5}`).Draw(t, "filter")
		p := seeded(t, jsonList("type: page_based", ""), fmt.Sprintf("/a?%s&page=%d&z", filter, from))

		got := crawl(t, p, func(u weburl.URL, _ workflow.Request) string {
			values, _ := url.ParseQuery(u.Query())
			page, _ := strconv.Atoi(values.Get("page"))
			require.Equal(t, fmt.Sprintf("%s&page=%d&z", filter, page), u.Query())
			if page > last {
				if page = map[string]int{"seed": from, "last": last}[beyond]; page == 0 {
					return map[string]string{"empty": `{"items":[]}`}[beyond]
				}
			}
			ids := make([]string, size)
			for i := range ids {
				ids[i] = strconv.Itoa(page*size + i)
			}
			return `{"items":[` + strings.Join(ids, ",") + `]}`
		})
		require.Len(t, got.items, (last-from+1)*size)
		require.Len(t, got.requests, last-from+2)
		require.Less(t, len(got.tasks[len(got.tasks)-1].Input), 4<<10)
	})
}
