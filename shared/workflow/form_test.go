package workflow_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/workflow"
)

func permits(keys string) string {
	return "base_url: " + origin + "\n" + `steps: [{name: permits, type: crawl, config: {url: /find, extraction: {item_selector: li, fields: {name: b}}, ` + keys + `}}]`
}

const permitKey = "k3y-0f-the-registry-7781"

func TestAStepsFormIsFilledIn(t *testing.T) {
	t.Parallel()
	const controls = `<input type=hidden name=t value=7><input name=q><select name=s><option value=1>Open<option value=2>Closed</select>
		<input type=checkbox name=c value=y checked><input type=submit name=a value=A><input type=submit name=b value=B>`
	for _, c := range []struct{ form, attributes, want, failure string }{
		{form: `{fields: {q: a b, s: closed, c: false}}`, attributes: `action="/r?old=1"`, want: "GET /r?t=7&q=a+b&s=2&a=A"},
		{form: `{fields: {q: "${ENV.KEY}", c: true}, submit: "[name=b]"}`, attributes: "method=post", want: "POST /find t=7&q=" + permitKey + "&s=1&c=y&b=B"},
		{form: `{fields: {q: "${ENV.KEY}"}}`, want: "GET /find?t=7&q=~ENV.KEY~&s=1&c=y&a=A"},
		{form: `{selector: "#f", fields: {extra: [1, 2]}}`, want: "GET /find?t=7&q=&s=1&c=y&a=A&extra=1&extra=2"},
		{form: `{fields: {q: "${ENV.KEY}"}}`, attributes: "method=post action=https://other.test/", failure: "not an origin that the config names"},
		{form: `{fields: {query: a}}`, failure: `no form has "query"`},
		{form: `{fields: {s: Lapsed}}`, failure: `it offers "Open", "Closed"`},
		{form: `{submit: "#none"}`, failure: "matches no button"},
	} {
		p := compile(t, permits("form: "+c.form), config.Run{}, env{"KEY": permitKey})
		task, request := first(t, p)
		require.Equal(t, workflow.StepForm, request.Submits)
		sent, err := p.FillForm(task, answer(task.URL, `<form><input name=email></form><form id=f `+c.attributes+`>`+controls+`</form>`))
		if c.failure != "" {
			assert.ErrorContains(t, err, c.failure)
			continue
		}
		require.NoError(t, err)
		assert.Equal(t, c.want, strings.TrimSpace(fmt.Sprintf("%s %s %s", sent.Method, sent.URL.Target(), sent.Body)))
	}
}

func TestAPostbackIsTheSameTaskWhateverItsState(t *testing.T) {
	t.Parallel()
	p := compile(t, permits(`headers: {X-Api-Key: "${ENV.KEY}"}, pagination: {type: next_button, selector: a}`), config.Run{}, env{"KEY": permitKey})
	grid := func(state string) string {
		return `<form method=post action="?visit=` + state[:1] + `"><input type=hidden name=__VIEWSTATE value="` + state + `"><li><b>one</b></li><a href="javascript:__doPostBack('g','Page$Next')">Next</a></form>`
	}
	one, err := readFirst(t, p, grid("a-"+permitKey))
	require.NoError(t, err)
	other, err := readFirst(t, p, grid(strings.Repeat("b", 500_000)))
	require.NoError(t, err)
	next := one.Tasks[0]
	assert.Equal(t, []any{next.URL, next.Identity}, []any{other.Tasks[0].URL, other.Tasks[0].Identity})
	assert.NotContains(t, string(next.Input), permitKey)
	assert.False(t, one.NeedsClick)

	sent, err := p.NextForm(next)
	require.NoError(t, err)
	assert.Equal(t, "/find?visit=a __VIEWSTATE=a-"+permitKey+"&__EVENTARGUMENT=Page%24Next&__EVENTTARGET=g", sent.URL.Target()+" "+string(sent.Body))

	_, err = p.Read(next, answer(next.URL, grid("c")))
	require.ErrorContains(t, err, "repeats an earlier page")

	huge, err := readFirst(t, p, grid(strings.Repeat("d", 4<<20)))
	require.NoError(t, err)
	assert.Empty(t, huge.Tasks)
	assert.True(t, huge.Cut)
	assert.Contains(t, huge.Warning, "at most 4 MB")
}

func TestTheLinkHeaderGivesTheNextPage(t *testing.T) {
	t.Parallel()
	p := compile(t, permits(`query_params: {key: "${ENV.KEY}"}, pagination: {type: link_header}`), config.Run{}, env{"KEY": permitKey})
	task, _ := first(t, p)
	for link, want := range map[string]string{
		`</p1>; rel="prev"; title="a, <b>; rel=next", <p2?a=1,2;3>; REL="last Next"`:  "/p2?a=1,2;3&key=~ENV.KEY~",
		`<?page=2&key=` + permitKey + `>;rel=next`:                                    "/find?page=2&key=~ENV.KEY~",
		`<?key=1&x=~ENV.KEY~>; rel=next`:                                              "/find?key=1&x=%7EENV.KEY~",
		`</a>; rel=next; anchor="#part", </b>; rel=prev; rel=next, </c>; rel=nextish`: "",
	} {
		a := answer(task.URL, `<base href="/elsewhere/"><li><b>one</b>`)
		a.Header = http.Header{"Link": {`</style.css>; rel=preload`, p.ScrubLink(link)}}
		y, err := p.Read(task, a)
		require.NoError(t, err)
		var got string
		for _, next := range y.Tasks {
			got += next.URL.Target()
		}
		assert.Equal(t, want, got, link)
		assert.Equal(t, want == "", y.Fleeting)
	}
}

func TestA400EndsAListOnlyPastItsAnnouncedLastPage(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		page         int
		header, body string
		ends         bool
	}{
		{page: 3, header: "3", ends: true}, {page: 2, header: "3"}, {page: 3},
		{page: 1, body: `"meta": {"total_pages": 1},`, ends: true}, {page: 1, body: `"meta": {"total_pages": 2},`},
		{page: 500, body: `"page_count": 20,`}, {page: 500, body: `"facets": {"type": {"pages": 3}},`}, {page: 1, body: `"page_count": 1,`},
		{page: 2, body: `"page_count": 2,`, ends: true},
		{page: 0, body: `"totalPages": 1,`, ends: true}, {page: 0, body: `"totalPages": 2,`},
	} {
		p := seeded(t, `steps: [{name: posts, type: crawl, method: api, config: {pagination: {type: page_based}, response: {data_path: posts}}}]`, fmt.Sprint("/posts?page=", c.page))
		task, _ := first(t, p)
		a := answer(task.URL, `{`+c.body+`"posts": [{"id": 1, "pages": 1}]}`)
		a.Header = http.Header{"X-Wp-Totalpages": {c.header}}
		y, err := p.Read(task, a)
		require.NoError(t, err)
		missed, ended := p.Missed(y.Tasks[0], http.StatusBadRequest)
		assert.Equal(t, c.ends, ended, "%+v", c)
		assert.False(t, missed.Cut || missed.Abrupt)
	}
}

func TestAPromiseOutranksAnAnnouncedLastPage(t *testing.T) {
	t.Parallel()
	p := seeded(t, jsonList("type: page_based, has_next_indicator: more", ""), "/l")
	y, err := readFirst(t, p, `{"total_pages": 1, "more": true, "items": [1, 2]}`)
	require.NoError(t, err)
	_, ended := p.Missed(y.Tasks[0], http.StatusBadRequest)
	assert.False(t, ended)
	missed, _ := p.Missed(y.Tasks[0], http.StatusNotFound)
	assert.True(t, missed.Cut)
}

func TestOnlyTheHeadersThatPaginationReadsAreAListsHeaders(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]bool{"Link": true, "X-Wp-Totalpages": true, "X-Pagination-Page-Count": true, "X-Page-Speed": false} {
		assert.Equal(t, want, workflow.IsListHeader(name), name)
	}
}

func TestAnActionsSelectorTakesVariables(t *testing.T) {
	t.Parallel()
	const text = `steps: [{name: a, type: scrape, method: browser, config: {actions: [{type: click, selector: "#tab-${variables.tab}"}]}}]`
	_, request := first(t, compile(t, text, config.Run{SeedURL: origin, Variables: map[string]any{"tab": "open"}}, nil))
	assert.Equal(t, "#tab-open", request.Render.Actions[0].Selector)
	_, err := workflow.Compile(jobOf(t, text, config.Run{SeedURL: origin, Variables: map[string]any{"tab": "a["}}), nil)
	assert.ErrorContains(t, err, "steps[0].config.actions[0].selector")
}
