package e2e

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/mxschmitt/playwright-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// signInAt opens a page of the console with a key.
func signInAt(t testing.TB, server, key, path string) *visitor {
	t.Helper()
	v := visit(t, server)
	v.open(path)
	v.enter("API key", key)
	v.counts(`h1:not(:text-is("Sign in"))`, 1)
	v.expectComplaints("401")
	return v
}

func TestSettingsAsksBeforeAValueOrTheLastAdminKeyIsLost(t *testing.T) {
	t.Parallel()
	s := sharedKeyed(t)
	who := s.newTenant(t)
	v := signInAt(t, s.url, who.newKey(t, "write"), "settings")
	v.sees(".card", "Only an admin key")
	v.sees("button", "Set")

	who.send(t, http.MethodPut, "/api/v1/env/TOKEN", `{"value": "a colleague's"}`).is(t, http.StatusOK, nil)
	setAt := func() string { return who.get(t, "/api/v1/env").text("data.items.0.updated_at") }
	before := setAt()
	v.write("ENV name", "TOKEN")
	v.enter("Value", "mine")
	v.sees("dialog", "Replace TOKEN?")
	v.press("Go back")
	assert.Equal(t, before, setAt())
	v.press("Set")
	v.press("Replace")
	v.sees("#notices", "TOKEN is set")
	v.sees("tbody tr", "TOKEN")
	assert.NotEqual(t, before, setAt())
	v.expectComplaints("")

	who.newKey(t, "admin")
	v.press("Sign out")
	v.enter("API key", who.key)
	v.sees("tbody tr", "first (yours)")
	revoke := func(name string) {
		t.Helper()
		require.NoError(t, v.page.Locator(`tr:has(td:first-child:has-text("`+name+`")) button`).Click())
		v.sees("dialog", "Revoke "+name+"?")
	}
	revoke("admin")
	v.counts("dialog .note", 0)
	v.press("Revoke")
	v.sees("td .badge", "revoked")

	who.send(t, http.MethodDelete, "/api/v1/keys/first", "").is(t, http.StatusBadRequest, map[string]any{"error.code": "LAST_ADMIN_KEY"})
	revoke("first")
	v.sees("dialog", "This is the last admin key", "that includes you")
	v.press("Revoke the last admin key")
	v.sees("main code", "trawl keys create NAME --scope admin")
	v.counts(".side .button:visible", 0)
	v.expectComplaints("401")
}

func TestErrorsAreFoundByStatusDateAndDeletedWebsite(t *testing.T) {
	t.Parallel()
	who := sharedKeyed(t).newTenant(t)
	o := serve(t, site{"/list": linkList("/shut", "/gone"), "/shut": status(http.StatusForbidden), "/gone": status(http.StatusNotFound)})
	website := who.post(t, "/api/v1/websites", `{"name": "Kitchen", "base_url": %q, "config": %s}`, o.url, pricedFlow(o.url, ".price")).createdID(t)
	who.watch(t, who.triggerWebsite(t, website), ended)
	who.send(t, http.MethodDelete, "/api/v1/websites/"+website, "").is(t, http.StatusOK, nil)

	v := signInAt(t, who.url, who.key, "errors")
	must(v.field("Website").SelectOption(playwright.SelectOptionValues{Labels: &[]string{"Kitchen (deleted)"}}))
	v.counts("tbody tr", 2)
	v.enter("Type", "403")
	v.counts("tbody tr", 1)
	v.sees("tbody tr", "http_403")

	// The month and the day are alike, so their order in the browser's locale does not matter.
	nextYear := time.Now().AddDate(1, 0, 2).Format("2006")
	require.NoError(t, v.field("From").PressSequentially("1212"+nextYear))
	v.sees(".empty", "No error matches")
	assert.Equal(t, url.Values{"website_id": {website}, "type": {"403"}, "from": {nextYear + "-12-12"}}, must(url.Parse(v.page.URL())).Query())
	require.NoError(t, v.field("To").PressSequentially("12122020"))
	v.sees(".empty", "From is later than To")

	require.NoError(t, v.page.SetViewportSize(390, 800))
	v.open("errors?website_id=" + website)
	assert.Equal(t, website, must(v.field("Website").InputValue()))
	v.counts("tbody time:visible", 2)
	v.counts(`tbody a:text-is("Kitchen (deleted)"):visible`, 2)
}
