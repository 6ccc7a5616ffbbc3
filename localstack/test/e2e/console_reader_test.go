package e2e

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mxschmitt/playwright-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var anyID = regexp.MustCompile(`/[0-9a-f-]{36}|/\d+`)

// settles waits until the page has loaded all its parts, with every group open, and nothing is at work.
func (v *visitor) settles() {
	v.t.Helper()
	_, err := v.page.WaitForFunction(`() => {
		const shut = [...document.querySelectorAll('main details:not([open])')];
		for (const group of shut) group.open = true;
		const calm = shut.length === 0 && document.querySelector('h1') && !document.querySelector('.loading, [aria-busy]');
		return (window.calmFrames = calm ? (window.calmFrames ?? 0) + 1 : 0) > 1 && delete window.calmFrames;
	}`, nil)
	require.NoError(v.t, err)
}

// goesTo moves as a link does, which is quicker than loading the console again.
func (v *visitor) goesTo(place string) {
	v.t.Helper()
	must(v.page.Evaluate(`async (address) => (await import('/console/assets/lib/router.js')).go(address)`, "/console/"+place))
	v.settles()
}

// tries presses a button and agrees to what it asks. A form is sent even if it is not filled in.
func (v *visitor) tries(button playwright.Locator) {
	v.t.Helper()
	must(v.page.Evaluate(`for (const form of document.forms) form.noValidate = true`))
	require.NoError(v.t, button.DispatchEvent("click", nil))
	v.settles()
	must(v.page.Evaluate(`for (const form of document.querySelectorAll('dialog form')) { form.noValidate = true; form.requestSubmit(); }`))
	v.settles()
}

// The reader follows every link and presses every button. The browser logs each call that is refused.
func TestAReaderIsOfferedNothingThatWouldBeRefused(t *testing.T) {
	t.Parallel()
	who := sharedKeyed(t).newTenant(t)
	key := who.newKey(t, "read")
	v := signInAt(t, who.url, key, "")
	v.page.OnDialog(func(unsaved playwright.Dialog) { go func() { _ = unsaved.Accept() }() })
	tried := map[string]bool{}
	walk := func() (kinds []string) {
		seen := map[string]bool{"": true}
		for queue := []string{""}; len(queue) > 0; queue = queue[1:] {
			place := queue[0]
			kind := anyID.ReplaceAllString(place, "/*")
			kinds = append(kinds, kind)
			v.goesTo(place)
			assert.NotEqual(t, "Your key can only read", must(v.page.Locator("h1").TextContent()), "a link leads to %q", place)
			assert.Empty(t, must(v.page.Locator("[role=alert]").AllTextContents()), place)

			for _, address := range must(v.page.Locator(`a[href^="/console/"]:not([hidden])`).EvaluateAll(`all => all.map(a => a.href)`)).([]any) {
				link := must(url.Parse(address.(string)))
				next := strings.TrimPrefix(link.Path, "/console/")
				if tab := link.Query().Get("tab"); tab != "" {
					next += "?tab=" + tab
				}
				if !seen[next] {
					seen[next], queue = true, append(queue, next)
				}
			}
			buttons := v.page.Locator("main button:visible")
			for _, label := range must(buttons.AllTextContents()) {
				if label == "Sign out" || tried[label] {
					continue
				}
				tried[label] = true
				must(v.page.Evaluate(`document.querySelector('th [type=checkbox]')?.click()`))
				v.tries(buttons.Filter(playwright.LocatorFilterOptions{HasText: label}).First())
				v.mu.Lock()
				// A form that is not filled in may be a bad request, but the scope is checked before that.
				refusals := slices.DeleteFunc(v.complaints, func(text string) bool { return strings.Contains(text, "status of 400") })
				assert.Empty(t, refusals, "%q on %q", label, kind)
				v.complaints = nil
				v.mu.Unlock()
				v.goesTo(place)
			}
		}
		return kinds
	}
	assert.Subset(t, walk(), []string{"jobs", "websites", "products", "costs", "errors", "settings"}, "with nothing stored")

	o := serve(t, site{"/list": linkList("/1", "/gone"), "/1": priced("Kettle", "19.90"), "/gone": status(http.StatusNotFound)})
	website := who.storeWebsite(t, o.url, pricedFlow(o.url, ".price"))
	who.watch(t, who.triggerWebsite(t, website), ended)
	who.send(t, http.MethodPut, "/api/v1/websites/"+website, `{"name": "Kitchen"}`).is(t, http.StatusOK, nil)
	who.send(t, http.MethodPut, "/api/v1/env/TOKEN", `{"value": "s3cret"}`).is(t, http.StatusOK, nil)
	running := who.post(t, "/api/v1/jobs", `{"input_open": true}`).createdID(t)
	defer who.cancel(t, running)
	assert.Subset(t, walk(), []string{"jobs/*", "jobs/*?tab=failures", "jobs/*?tab=log", "records/*", "websites/*", "websites/*?tab=history"})
	assert.Contains(t, tried, "Export")

	for _, place := range []string{"new", "websites/new"} {
		v.goesTo(place)
		v.sees("h1", "Your key can only read")
	}
}
