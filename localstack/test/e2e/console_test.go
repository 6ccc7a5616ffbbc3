package e2e

import (
	"encoding/csv"
	"fmt"
	stdhtml "html"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mxschmitt/playwright-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const configBox = "Config, as JSON or YAML"

// pricedFlow lists the links of url/list, and reads a price from each by priceSelector.
func pricedFlow(url, priceSelector string) string {
	return fmt.Sprintf(`{%s, "steps": [
  {"name": "list", "type": "crawl", "method": "http",
   "config": {"url": "%s/list", "extraction": {"item_selector": "li", "fields": {"url": {"selector": "a", "attribute": "href"}}}}},
  {"name": "item", "type": "scrape", "method": "http", "input_from": "list.detail_urls",
   "selectors": {"name": "h1", "price": %q}}]}`, noRateLimit, url, priceSelector)
}

func linkList(paths ...string) http.HandlerFunc {
	return html("<ul>" + strings.Join(each(paths, func(path string) string { return `<li><a href="` + path + `">more</a>` }), "") + "</ul>")
}

func priced(name, price string) http.HandlerFunc {
	return html(fmt.Sprintf(`<title>%[1]s</title><main><h1>%[1]s</h1><p class="price">%s</p><p>All about %[1]s.</p></main>`,
		stdhtml.EscapeString(name), stdhtml.EscapeString(price)))
}

func TestANewcomerGoesFromAURLToAnExportAndThenToAKey(t *testing.T) {
	o := serve(t, site{"/": page("Home", "/a", "/gone"), "/a": page("Apples"), "/gone": status(http.StatusNotFound)})
	server, a := newCLI(t).up("--allow-net", "127.0.0.0/8")
	assert.Contains(t, server.stderr.String(), "Open the console at "+a.url+"/console/")

	v := visit(t, a.url)
	v.enter("Address", o.url+"/")
	v.sees(".heading .badge", "completed")
	v.sees("tbody tr", "Home", "Apples")
	job := v.id()
	v.press("Export")
	rows := must(csv.NewReader(strings.NewReader(v.download("Download"))).ReadAll())
	require.Len(t, rows, 3)
	assert.Contains(t, rows[2], "Apples")

	v.follow("Failures")
	v.sees("details", "http_404", o.host()+"/gone")
	v.follow("Why not crawled?")
	v.enter("Why was this URL not crawled?", o.url+"/elsewhere")
	v.sees(".facts", "unseen")
	for _, stop := range [][2]string{
		{"Overview", "Peak 1"}, {"Jobs", o.host()}, {"Websites", "No website yet"}, {"Products", "The catalog is empty"},
		{"Costs", "Nothing was spent"}, {"Errors", "http_404"}, {"Settings", "There is no key"},
	} {
		require.NoError(t, v.page.Locator("nav").GetByText(stop[0]).First().Click())
		v.sees("h1", stop[0])
		v.sees("main", stop[1])
	}

	// The first key closes the server, but not to the browser that made it.
	v.enter("Name of a new key", "mine")
	key := must(v.field("It is not shown again").InputValue())
	v.sees(".heading", "admin scope")
	v.press("Done")
	v.write("ENV name", "SHOP_TOKEN")
	v.enter("Value", "s3cret")
	v.sees("tbody tr", "SHOP_TOKEN")
	assert.NotContains(t, must(v.page.Content()), "s3cret")
	v.expectComplaints("")

	v.press("Sign out")
	v.sees("h1", "Sign in")
	v.open("jobs/" + job)
	v.enter("API key", "not-a-key")
	v.counts("[role=alert]", 1)
	v.enter("API key", key)
	v.sees("tbody tr", "Apples")
	assert.NotContains(t, must(v.page.Evaluate(`JSON.stringify(localStorage)`)), key)
	assert.Empty(t, must(v.page.Context().Cookies()), "a cookie is what another site could have the browser send")

	// A token that is no longer good is renewed unasked, and downloads and sockets go by ticket.
	must(v.page.Evaluate(`localStorage['trawl.session'] = JSON.stringify({...JSON.parse(localStorage['trawl.session']), access_token: 'stale'})`))
	v.press("Export")
	assert.Contains(t, v.download("Download"), "Apples")
	v.follow("Log")
	v.sees(".line", "Job created")
	v.counts(`p:has-text("live")`, 0)
	v.expectComplaints("401")
}

func TestAWebsiteIsMendedInThePreviewThenRunWatchedAndCancelled(t *testing.T) {
	t.Parallel()
	second, last := newGate(), newGate()
	defer second.open()
	defer last.open()
	o := serve(t, site{
		"/list": linkList("/1", "/2", "/3", "/4", "/5"), "/1": priced("Kettle", "19.90"), "/2": priced("Toaster", "24.50"), "/3": priced("Whisk", "3.20"),
		"/4": second.before(priced("Ladle", "5.00")), "/5": last.before(priced("Sieve", "7.00")),
	})
	s := sharedEmbedded(t)
	v := visit(t, s.url)
	v.follow("Websites")
	v.follow("New website")
	v.follow("write it by hand")
	v.write("Attempts at a URL", "2")
	v.write("Base URL", o.url)
	v.write("Name", "Kitchen")
	v.sees(".lines", "# With no steps", "max_attempts: 2")
	v.write(configBox, "steps:\n- name: a\n  type: crawl\n\n# next\n- name: b\n  config:\n    urll: x\n")
	v.sees(".lines > .bad:nth-child(8)", `did you mean "url"`)

	v.write(configBox, strings.Replace(pricedFlow(o.url, ".cost"), `"selectors"`, `"selector"`, 1))
	v.sees(".lines > .bad:nth-child(5)", `did you mean "selectors"`)
	v.write(configBox, pricedFlow(o.url, ".cost"))
	v.press("Preview")
	v.sees(`.preview dt:text-is("price") + dd`, "no match")
	v.write(configBox, pricedFlow(o.url, ".price"))
	require.NoError(t, v.field(configBox).Press("Control+Enter"))
	v.sees(`.preview dt:text-is("price") + dd`, "19.90", "24.50")

	v.chooseOption("Run", "By a cron expression")
	v.write("Cron expression", "61 6 1 1 *")
	v.sees(".field small.bad", "61")
	v.write("Cron expression", "0 6 1 1 *")
	v.counts(".runs li", 5)
	v.write("Cookies that pass its gate", "Cookie: seen=a=b; age=21")
	v.press("Create website")
	v.sees(".heading", "version 1")
	s.get(t, "/api/v1/websites/"+v.id()).is(t, http.StatusOK, map[string]any{
		"data.config.schedule.cron": "0 6 1 1 *", "data.config.gates.cookies.seen": "a=b", "data.config.steps.1.selectors.price": ".price",
	})

	v.press("Crawl now")
	v.sees("th", "price")
	v.sees("tbody tr", "3.20")
	v.follow("Log")
	v.sees(".line", o.url+"/3")
	second.open()
	v.sees(".line", o.url+"/4")
	v.counts(`.line:has-text("`+o.url+`/3")`, 1)
	v.enter("Search", "/4")
	v.counts(`.line:not(:has-text("/4"))`, 0)
	v.sees(".line", o.url+"/4")

	v.press("Pause")
	v.sees(".heading .badge", "paused")
	v.press("Resume")
	v.press("Cancel")
	v.write("Reason (optional)", "seen enough")
	v.press("Cancel the job")
	v.sees(".heading .badge", "cancelled")
	s.get(t, "/api/v1/jobs/"+v.id()).is(t, http.StatusOK, map[string]any{"data.cancellation_reason": "seen enough", "data.counts.records": 4.0})
}

func TestMarkupFromAPageStaysTextInTheConsole(t *testing.T) {
	t.Parallel()
	const name, before, after = `<img src=x onerror="window.ran=1">`, `<b id=planted>9</b>`, `</td><script>window.ran=1</script>`
	o := serve(t, site{"/list": linkList("/1"), "/1": inTurn(priced(name, before), priced(name, after))})
	s := sharedEmbedded(t)
	website := s.storeWebsite(t, o.url, pricedFlow(o.url, ".price"))
	s.watch(t, s.triggerWebsite(t, website), ended)
	job := s.post(t, "/api/v1/jobs/trigger/"+website, `{"force": true}`).createdID(t)
	s.watch(t, job, ended)

	v := visit(t, s.url)
	showsAsText := func(selector string, texts ...string) {
		t.Helper()
		v.sees(selector, texts...)
		v.counts("main :is(img, script, #planted)", 0)
		assert.Nil(t, must(v.page.Evaluate(`window.ran`)))
	}
	v.open("websites/" + website)
	v.press("Preview")
	showsAsText(".preview dd", name, after)
	v.open("jobs/" + job)
	showsAsText("td", name, after)
	v.follow("Changes")
	showsAsText("del", before)
	v.follow(name)
	showsAsText("h1", name)
	showsAsText(".facts dd, .prose", after)
	assert.Equal(t, name+" · Trawl", must(v.page.Title()))
	assert.Contains(t, v.download("Download the raw page"), "<main>", "stored HTML is saved, not shown")
	v.follow("Versions")
	showsAsText(".diff del", "price: "+before)
	showsAsText(".diff ins", "price: "+after)

	v.expectComplaints("")
	_, err := v.page.Evaluate(`document.body.innerHTML = '<i>x</i>'`)
	require.ErrorContains(t, err, "TrustedHTML", "even a mistake in the console could not parse markup")
	until(t, "the browser logs its refusal", func() bool { v.mu.Lock(); defer v.mu.Unlock(); return len(v.complaints) > 0 })
	v.expectComplaints("TrustedHTML")
}

func TestWebsitesAreRestoredAndActedOnTogetherInTheConsole(t *testing.T) {
	t.Parallel()
	who := sharedKeyed(t).newTenant(t)
	var websites []string
	for range 2 {
		o := serve(t, site{"/list": linkList("/1"), "/1": priced("Kettle", "19.90")})
		websites = append(websites, who.storeWebsite(t, o.url, pricedFlow(o.url, ".price")))
	}
	v := visit(t, who.url)
	v.open("websites")
	v.enter("API key", who.key)
	v.sees("h1", "Websites")
	v.expectComplaints("401")

	v.open("websites/" + websites[0])
	v.sees(".faults", "The config is valid")
	v.write(configBox, "spider: # my note\n  seed_urls: [http://127.0.0.1:1/]\nvariables: {order: 12345678901234567891}\n")
	v.write("Attempts at a URL", "5")
	v.press("Save changes")
	v.sees(".heading", "version 2")
	v.follow("History")
	v.sees(".diff ins", "max_attempts: 5", "spider: # my note", "12345678901234567891")
	v.sees(".diff del", `"price": ".price"`)
	v.press("Restore version 1")
	v.press("Restore")
	v.sees(".heading", "version 3")

	v.follow("Settings") // the website's tab, which is the last link of that name
	v.sees(".faults", "The config is valid")
	who.send(t, http.MethodPut, "/api/v1/websites/"+websites[0], `{"name": "A colleague's"}`).is(t, http.StatusOK, nil)
	v.press("Save changes")
	v.sees("dialog .diff ins", "A colleague's")
	v.expectComplaints("400")

	v.open("websites")
	for _, step := range [][2]string{{"Pause", "paused"}, {"Enable", "enabled"}, {"Crawl now", "started"}} {
		require.NoError(t, v.field("Select all").Check())
		v.press(step[0])
		v.sees("#notices", "2 websites "+step[1])
		v.sees("main", "Tick websites")
		if step[0] == "Pause" {
			v.counts(`td .badge:text-is("paused")`, 2)
		}
	}
	v.follow("Jobs")
	v.counts(`td .badge:text-is("completed")`, 2)

	o := serve(t, site{"/a": page("Listed")})
	v.follow("New crawl")
	v.follow("A file of URLs")
	require.NoError(t, v.field("File").SetInputFiles([]playwright.InputFile{{Name: "urls.csv", MimeType: "text/csv", Buffer: []byte("\ufeffurl,shelf\r\n" + o.url + "/a,B7\r\n")}}))
	v.press("Start crawl")
	v.sees("tbody tr", "Listed", "B7")
}

func TestBackReturnsToThePageOfAListInTheConsole(t *testing.T) {
	t.Parallel()
	pages := site{}
	for i := range 51 {
		pages[fmt.Sprint("/", i)] = page(fmt.Sprint("Page ", i))
	}
	o, s := serve(t, pages), sharedEmbedded(t)
	urls := each(slices.Collect(maps.Keys(pages)), func(path string) string { return strconv.Quote(o.url + path) })
	job := s.post(t, "/api/v1/crawl/batch", `{"urls": [%s], %s}`, strings.Join(urls, ","), noRateLimit).createdID(t)
	s.finish(t, job)

	v := visit(t, s.url)
	v.open("jobs/" + job)
	v.counts("tbody tr", 50)
	v.press("Next")
	v.counts("tbody tr", 1)
	require.NoError(t, v.page.Locator("tbody a").Click())
	v.sees("h2", "Main text")
	must(v.page.Evaluate(`history.back()`))
	v.sees(".pager", "Page 2")
	v.counts("tbody tr", 1)
}

func TestTheConsoleHasAStrictPolicyAndOtherSitesCannotActThroughIt(t *testing.T) {
	t.Parallel()
	s := sharedEmbedded(t)
	for path, want := range map[string]string{"/console/jobs/x": "text/html", "/console/assets/main.js": "text/javascript"} {
		res := must(s.client.Do(must(http.NewRequestWithContext(t.Context(), http.MethodGet, s.url+path, nil))))
		require.NoError(t, res.Body.Close())
		assert.Contains(t, res.Header.Get("Content-Type"), want)
		policy := res.Header.Get("Content-Security-Policy")
		assert.Subset(t, strings.Split(policy, "; "), []string{"default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"})
		assert.NotContains(t, policy, "unsafe")
	}

	o := serve(t, site{"/list": linkList()})
	website := s.storeWebsite(t, o.url, pricedFlow(o.url, ".price"))
	trigger := s.url + "/api/v1/jobs/trigger/" + website
	other := httptest.NewServer(html(`<link rel="icon" href="data:,"><form method="post" action="` + trigger + `"><button>Win</button></form>`))
	defer other.Close()
	startUsersBrowser(t)
	tab := must(usersBrowser.NewPage())
	defer func() { assert.NoError(t, tab.Close()) }()
	must(tab.Goto(other.URL))
	answer := must(tab.ExpectResponse(trigger, func() error { return tab.Locator("button").Click() }))
	assert.Equal(t, http.StatusForbidden, answer.Status())
	s.get(t, "/api/v1/jobs?website_id="+website).is(t, http.StatusOK, map[string]any{"data.total": 0.0})
}
