package workflow_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// reasonOf reads the pages of a list in turn, and returns why the last fails, or "".
func reasonOf(t *testing.T, config string, bodies ...string) outcome.Reason {
	t.Helper()
	p := seeded(t, config, "/l")
	task, _ := first(t, p)
	for _, body := range bodies[:len(bodies)-1] {
		y, err := p.Read(task, answer(task.URL, body))
		require.NoError(t, err)
		require.Len(t, y.Tasks, 1, body)
		task = y.Tasks[0]
	}
	_, err := p.Read(task, answer(task.URL, bodies[len(bodies)-1]))
	if failure, ok := errors.AsType[*workflow.Error](err); ok {
		return failure.Reason
	}
	require.NoError(t, err)
	return ""
}

const (
	ends    = outcome.Reason("")
	doubted = outcome.ErrorPage
)

// postback makes a page's next link submit a form.
func postback(page string) string {
	return strings.NewReplacer(`<a class=next href="/l?page=2">Next</a>`,
		`<form method=post><input type=hidden name=__VIEWSTATE value=1><a class=next href="javascript:__doPostBack('g','Page$2')">Next</a></form>`).Replace(page)
}

func TestANoticeOutranksOtherSignsOfTheEnd(t *testing.T) {
	t.Parallel()
	list := htmlList("type: page_based, has_next_indicator: .next")
	assert.Equal(t, doubted, reasonOf(t, list, "<p>a</p><a class=next>", `Too busy<a class="next disabled">`))
	assert.Equal(t, ends, reasonOf(t, list, "<p>a</p><a class=next>", `<a class="next disabled">`))

	p := seeded(t, htmlList("type: page_based"), "/l?q=tea")
	y, err := readFirst(t, p, "<p>1")
	require.NoError(t, err)
	_, err = p.Read(y.Tasks[0], answer(weburl.MustParse(origin+"/lapsed"), "<h1>Too busy</h1>"))
	assert.ErrorContains(t, err, "nothing shows that the list ends there")
}

func TestAnHTMLListEndsOnlyOnEvidence(t *testing.T) {
	t.Parallel()
	const full = `<title>Lots, page 1</title><main><div class="lots"><p>a<p>b</div></main><a class=next href="/l?page=2">Next</a>`
	for page, want := range map[string]struct{ linked, counted outcome.Reason }{
		`<title>Lots, page 2</title><main><div class="lots"></div></main>`:                              {ends, ends},
		`<title>Shop</title><main><h1>No results</h1></main>`:                                           {ends, ends},
		`<title>Lots, page 2</title><main><h1>Ei tuloksia</h1></main>`:                                  {doubted, ends},
		`<title>Huolto</title><h1>Palaamme pian</h1>`:                                                   {doubted, doubted},
		`<title>Lots, page 2</title><main><div class="lots"></div>Too busy</main>`:                      {doubted, doubted},
		`<title>Lots, page 2</title><main><b>Lataaminen epäonnistui</b><div class="lots"></div></main>`: {doubted, ends},
		`<html></html>`: {doubted, doubted},
		full:            {doubted, ends},
	} {
		assert.Equal(t, want.linked, reasonOf(t, htmlList("type: next_button, selector: .next"), full, page), "linked: %s", page)
		assert.Equal(t, want.counted, reasonOf(t, htmlList("type: page_based"), full, page), "counted: %s", page)
		assert.Equal(t, want.linked, reasonOf(t, htmlList("type: next_button, selector: .next"), postback(full), postback(page)), "postback: %s", page)
	}
	assert.Equal(t, ends, reasonOf(t, htmlList("type: page_based"), full, "<title>Lots</title><p>c", "<title>Huolto</title>"), "a short page came before")
}

func TestAJSONListEndsOnlyOnEvidence(t *testing.T) {
	t.Parallel()
	const full = `{"status":"ok","message":"done","total":2,"next":"x","items":[1,2]}`
	for page, want := range map[string]struct{ promised, counted outcome.Reason }{
		`{"items":[]}`: {ends, ends},
		`{"status":"ok","message":"done","items":null}`:          {ends, ends},
		`{"status":"ok","total":2}`:                              {ends, ends},
		`{"detail":"Invalid page."}`:                             {ends, ends},
		`{"error":"Page out of range"}`:                          {ends, ends},
		`{}`:                                                     {doubted, ends},
		`{"error":{"code":"RATE_LIMIT"}}`:                        {doubted, doubted},
		`{"error":"No more requests today"}`:                     {doubted, doubted},
		`{"errors":[{"message":"oops"}],"items":[]}`:             {doubted, doubted},
		`{"success":false,"items":[]}`:                           {doubted, doubted},
		`{"code":503,"items":[]}`:                                {doubted, doubted},
		`{"error":"Session not found"}`:                          {doubted, doubted},
		`{"success":false,"message":"No data, try again later"}`: {doubted, doubted},
		`{"message":"Rate limit exceeded","items":[]}`:           {doubted, doubted},
		`{"meta":{"total_count":3},"items":[]}`:                  {doubted, doubted},
		`{"status":"queued"}`:                                    {doubted, doubted},
		`{"message":"Slow down"}`:                                {doubted, doubted},
		`{"virhe":"ruuhkaa"}`:                                    {doubted, doubted},
		`<h1>Busy</h1>`:                                          {doubted, doubted},
	} {
		assert.Equal(t, want.promised, reasonOf(t, jsonList("type: cursor_based, cursor_path: next", ""), full, page), "promised: %s", page)
		assert.Equal(t, want.counted, reasonOf(t, jsonList("type: page_based", ""), full, page), "counted: %s", page)
	}
}

func TestAnErrorObjectIsNoItemAndNoPage(t *testing.T) {
	t.Parallel()
	const (
		list   = `steps: [{name: list, type: crawl, method: api, config: {url: "${variables.seed_url}"}}]`
		single = `steps: [{name: one, type: scrape, method: api, config: {url: "${variables.seed_url}", response: {metadata_fields: {id: id, status: status}}}}]`
	)
	for body, want := range map[string]struct{ list, single outcome.Reason }{
		`{"status":"error","message":"Try later"}`: {doubted, doubted},
		`{"message":"Slow down"}`:                  {doubted, doubted},
		`{"error":"Not found"}`:                    {outcome.Soft404, outcome.Soft404},
		`{"id":7,"status":"failed","error":"jam"}`: {ends, ends},
		`{"id":7,"error":null}`:                    {ends, ends},
	} {
		assert.Equal(t, want.list, reasonOf(t, list, body), "list: %s", body)
		assert.Equal(t, want.single, reasonOf(t, single, body), "single: %s", body)
	}
}

func TestAClickThatBringsNothingEndsTheListOnlyIfItsButtonGoes(t *testing.T) {
	t.Parallel()
	p := clickedList(t, "", "")
	task, _ := first(t, p)
	y, err := p.Read(task, rendered(task.URL, "<li>Tea</li>"+nextButton))
	require.NoError(t, err)
	for _, shown := range []string{"", "<li>Tea</li>"} {
		_, err = p.Read(y.Tasks[0], rendered(task.URL, shown+nextButton))
		require.ErrorContains(t, err, "nothing shows that the list ends there")
		_, err = p.Read(y.Tasks[0], rendered(task.URL, shown))
		require.NoError(t, err)
	}
}

func TestAFirstPageWithNoItemsSaysWhetherTheSiteExplainsThat(t *testing.T) {
	t.Parallel()
	for body, unexplained := range map[string]bool{"<h1>Huolto</h1>": true, "<h1>No results</h1>": false, "<p>a": false} {
		y, err := readFirst(t, seeded(t, htmlList("type: page_based"), "/l"), body)
		require.NoError(t, err)
		assert.Equal(t, unexplained, y.Unexplained, body)
	}
}

func TestARedirectOutOfAFilteredListGivesNoItems(t *testing.T) {
	t.Parallel()
	p := seeded(t, htmlList("type: page_based"), "/l?q=tea")
	y, err := readFirst(t, p, "<p>1")
	require.NoError(t, err)
	for landing, items := range map[string]int{"/l?e=1": 0, "/l": 0, "/l/tea?page=2": 1, "/l/tea/2": 1, "/m?q=tea": 1} {
		next, err := p.Read(y.Tasks[0], answer(weburl.MustParse(origin+landing), "<p>coffee"))
		require.NoError(t, err)
		assert.Len(t, next.Items, items, landing)
		assert.Len(t, next.Tasks, items, landing)
	}
}
