package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mxschmitt/playwright-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (v *visitor) addFilter(field, condition, value string) {
	v.t.Helper()
	v.press("Add a filter")
	must(v.field("Field").SelectOption(playwright.SelectOptionValues{Labels: &[]string{field}}))
	must(v.field("Condition").SelectOption(playwright.SelectOptionValues{Labels: &[]string{condition}}))
	if value != "" {
		v.write("Value", value)
	}
	v.press("Apply")
}

// marked returns the words that are marked within what selector matches.
func (v *visitor) marked(selector string) []string {
	v.t.Helper()
	v.sees(selector+" mark", "")
	return must(v.page.Locator(selector + " mark").AllTextContents())
}

func TestRecordsAreSearchedFilteredSortedAndExportedAsTheAddressSays(t *testing.T) {
	t.Parallel()
	var list strings.Builder
	for i := 1; i <= 120; i++ {
		fmt.Fprintf(&list, `<li><b>%s %d</b><i>%[2]d</i><time>2026-03-%02d</time></li>`, []string{"Cup", "Kettle", "null"}[i%3], i, i%28+1)
	}
	o, s := serve(t, site{"/": html("<title>Shop</title><ul>" + list.String() + "</ul>")}), sharedEmbedded(t)
	website := s.storeWebsite(t, o.url, fmt.Sprintf(`{%s, "steps": [{"name": "list", "type": "crawl", "method": "http", "output": {"key_field": "title"},
		"config": {"url": "%s/", "extraction": {"item_selector": "li", "fields": {
			"title": "b", "price": {"selector": "i", "as": "number"}, "added": {"selector": "time", "as": "date"}}}}}]}`, noRateLimit, o.url))
	job := s.triggerToEnd(t, website)
	name := s.get(t, "/api/v1/websites/"+website).at("data.name")
	const first = "tbody tr:first-child"

	v := visit(t, s.url)
	for _, path := range []string{"jobs/" + job, "websites/" + website + "?tab=records"} {
		v.open(path)
		v.sees(".total", "120 records")
		v.press("price")
		v.sees("th[aria-sort=ascending] :focus", "price")
		v.press("price")
		v.sees("th[aria-sort=descending]", "price")
		v.sees(first, "Cup 120") // by number: as text, 99 would lead
		v.press("Next")
		v.sees(first, "Kettle 70")
		v.press("Next")
		v.sees(first, "null 20")

		link := v.page.URL()
		v.open("")
		must(v.page.Goto(link))
		v.sees(first, "null 20")
		v.sees(".pager", "Page 3", "First page")

		v.enter("Search these records", `2026 "KETTLE 1"`)
		v.sees(".total", "matching records")
		v.sees(first, "Kettle 118")
		v.addFilter("price", "is under", "100")
		v.sees(first, "Kettle 19")
		v.addFilter("added", "is on or after", "2026-03-14")
		v.sees(".total", "3 matching records")

		v.press("Export")
		file := must(v.page.ExpectDownload(func() error { return v.named("button", "Download").Click() }))
		assert.Regexp(t, fmt.Sprintf(`^%s-\d{4}-\d\d-\d\d-\d{4}\.csv$`, name), file.SuggestedFilename())
		rows := string(must(os.ReadFile(must(file.Path()))))
		assert.Contains(t, rows, "url,title,price,added")
		assert.Equal(t, []string{"Kettle 19", "Kettle 16", "Kettle 13"}, csvColumn(t, rows, "title"))

		v.addFilter("title", "is", "null")
		v.sees(".empty", "No record matches")
		v.press("title is “null”")
		v.sees(".total", "3 matching records")
		v.addFilter("title", "is not", "Kettle 16")
		v.sees(".total", "2 matching records")
		v.press("Export")
		must(v.field("Content").SelectOption(playwright.SelectOptionValues{Values: &[]string{"records"}}))
		assert.Equal(t, []string{"Kettle 19", "Kettle 13"}, csvColumn(t, v.download("Download"), "metadata_title"), "title is still the table's")
	}

	v.open("jobs/" + job + "?where=" + url.QueryEscape("cost>1"))
	v.sees("[role=alert]", `unknown field "cost"`)
	v.expectComplaints("400")
	v.press("cost is over 1")
	v.sees(".total", "120 records")
}

func TestARowKeepsItsDigitsAndIsNamedAmongTheChanges(t *testing.T) {
	t.Parallel()
	const list = `<ul><li><b>Cup</b><i>€8.00</i></li><li><b>Kettle</b><i>€%s</i></li></ul>`
	o := serve(t, site{"/": inTurn(html(fmt.Sprintf(list, "52.00")), html(fmt.Sprintf(list, "49.90")))})
	s := sharedEmbedded(t)
	website := s.storeWebsite(t, o.url, fmt.Sprintf(`{%s, "steps": [{"name": "list", "type": "crawl", "method": "http",
		"config": {"url": "%s/", "extraction": {"item_selector": "li", "fields": {"ware": "b", "price": {"selector": "i", "as": "price"}}}}}]}`, noRateLimit, o.url))
	s.triggerToEnd(t, website)

	v := visit(t, s.url)
	v.open("jobs/" + s.triggerToEnd(t, website))
	v.sees("td.number", "8.00", "49.90")
	v.follow("Changes")
	v.sees("tr:has(.badge:text-is('new'))", "Kettle", "49.90")
	v.sees("tr:has(.badge:text-is('gone'))", "Kettle", "52.00")
}

func TestARecordIsFoundReadAndComparedInTheConsole(t *testing.T) {
	t.Parallel()
	const notice = `<title>Notice</title><main><p>🫖 The quillwort &lt;img src=x&gt; stall opens at %s on each day of the week, and closes at dusk.</p><p>今日の営業は%sまでです。</p>
		<p><a href="/fees.pdf">Fees</a> <a href="/bad.pdf">More</a></p></main>`
	var later atomic.Bool
	then := func(before, after http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			map[bool]http.HandlerFunc{false: before, true: after}[later.Load()](w, r)
		}
	}
	o, s := serve(t, site{
		"/": page("Home", "/notice", "/old"), "/old": then(page("Old"), status(http.StatusNotFound)),
		"/notice":   then(html(fmt.Sprintf(notice, "nine", "五時")), html(fmt.Sprintf(notice, "ten", "六時"))),
		"/fees.pdf": realPDF("Fees", "A stall costs twelve florins."), "/bad.pdf": pdf("%PDF-1.4 cut"),
	}), sharedEmbedded(t)
	website := s.addWebsite(t, o, `{"documents": true, "markdown": true, `+noRateLimit+`}`)
	first := s.recrawl(t, website)
	later.Store(true)
	second := s.recrawl(t, website)
	until(t, "the index has caught up", func() bool { return s.get(t, "/api/v1/search?q=florins&website="+website).at("data.total") == 1.0 })

	v := visit(t, s.url)
	v.enter("Search everything", "quillwort stall")
	v.sees(".hits p", "<img src=x>")
	assert.Equal(t, []string{"quillwort", "stall"}, v.marked(".hits"), "an emoji before them moves no mark")
	v.counts("main img", 0)
	v.enter("Language", "cy")
	v.sees(".empty", "Nothing matches")
	v.open("search?q=florins&website=" + website)
	v.sees(".hits p", "fees.pdf: ")

	require.NoError(t, v.page.Route("**/api/v1/search?*", func(route playwright.Route) {
		assert.NoError(t, route.Fulfill(playwright.RouteFulfillOptions{Body: `{"data": {"items": [], "total": 0, "behind": 1200}}`}))
	}, 1))
	must(v.page.Reload())
	v.sees(".note", "still indexing 1,200 records")
	v.press("Search again")
	v.follow("Notice")

	v.sees(".document", "No text is shown: ")
	require.NoError(t, v.page.Locator(".document summary").Click())
	v.sees(".document .prose", "A stall costs twelve florins.")
	v.follow("Markdown")
	v.sees(".markdown p", "<img src=x> stall")
	v.sees(".markdown a[href$='/fees.pdf']", "Fees")
	require.NoError(t, v.field("Source").Check())
	v.sees("pre", "[Fees](")
	assert.Equal(t, `<h3>Tea <em>time</em></h3><ul><li><p>run <code>a*b</code></p><ol start="2"><li><p><strong>5 * <em>n</em></strong></p></li></ol></li></ul><pre># kept`+"\n</pre>",
		must(v.page.Evaluate(`async (source) => {
			const [{ rendered }, { h }] = await Promise.all(['markdown', 'dom'].map((name) => import('/console/assets/lib/' + name + '.js')));
			return h('div', {}, rendered(source)).innerHTML;
		}`, "# Tea *time*\n\n- [run](javascript:x) `a*b`\n\n  2. **5 \\* *n***\n\n```py\n# kept\n```")))
	raw := s.get(t, "/api/v1/pages/"+v.id()+"/raw")
	assert.Regexp(t, `filename=127-[\d-]+-notice-[\d-]+\.html$`, raw.header.Get("Content-Disposition"))

	v.open("records/" + first.titled(t, "Notice").Id + "?tab=versions")
	assert.Equal(t, []string{"nine", "五"}, v.marked(".diff del"))
	assert.Equal(t, []string{"ten", "六"}, v.marked(".diff ins"))
	v.follow("Open its latest version")
	assert.Equal(t, second.titled(t, "Notice").Id, v.id())

	v.open("jobs/" + second.Id + "?tab=changes")
	v.follow("Old")
	v.sees(".heading .badge", "gone")
	v.sees(".note", "found this gone")

	// Comparing these in full would take many times a test's patience.
	shown := must(v.page.Evaluate(`async () => {
		const { difference } = await import('/console/assets/lib/diff.js');
		const words = (n, step) => Array.from({ length: n }, (_, i) => i * step % 9973);
		const long = '茶'.repeat(50000);
		return [
			difference(words(500000, 3).join('\n'), words(500000, 7).join('\n')).childElementCount,
			difference(words(500000, 3).join(' '), words(500000, 7).join(' ')).childElementCount,
			difference('一' + long + '二', '三' + long + '四').querySelectorAll('mark').length,
		].join();
	}`))
	assert.Equal(t, "1001,2,4", shown)
}
