package e2e

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFailuresAreLoggedAlertedAndSentToSentry(t *testing.T) {
	c := newCLI(t)
	var envelopes output
	sentry := serve(t, site{"/api/7/envelope/": func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(&envelopes, r.Body) }})
	c.env = []string{"SENTRY_DSN=http://public@" + sentry.host() + "/7"}
	_, a := c.up("--allow-net", allowedNet)
	hook := newReceiver(t, status(200))

	refuse := with("Set-Cookie", "session=hush", with("Server", "doorman", status(403)))
	o := serve(t, site{"/robots.txt": status(404), "/flaky": inTurn(status(500), page("flaky")), "*": refuse})
	urls := `"` + strings.Join(append(numbered(o.url+"/p", 6), o.url+"/flaky"), `", "`) + `"`
	website := a.storeWebsite(t, o.url, fmt.Sprintf(`{"urls": [%s], %s}`, urls, noRateLimit))
	hook.subscribe(t, a, website, `"website.failing"`)
	job := a.finish(t, a.triggerWebsite(t, website)).Id

	refused := a.get(t, "/api/v1/errors?type=http_403&tier=http&limit=5&website_id="+website)
	assert.NotNil(t, refused.at("data.next_cursor"))
	assert.Equal(t, []any{job, job, job, job, job}, refused.column("data.items", "job_id"))
	assert.Contains(t, refused.body, `"server":"doorman"`)
	assert.NotContains(t, refused.body, "hush")
	assert.Equal(t, []any{o.url + "/flaky"}, a.get(t, "/api/v1/errors?final=false").column("data.items", "url"))
	assert.Empty(t, a.get(t, "/api/v1/errors?tier=browser").at("data.items"))
	a.get(t, "/api/v1/errors?tier=brwser&job_id=last").is(t, 400, nil)

	assert.Equal(t, []any{"daily_failure_rate", "consecutive_failures"}, a.get(t, "/api/v1/alerts").column("data.items", "rule"))
	hook.expect(t, map[string]any{"type": "website.failing", "data.rule": "consecutive_failures", "data.website_id": website})
	until(t, "Sentry has six failures and two alerts", func() bool {
		sent := envelopes.String()
		return strings.Count(sent, `"type":"http_403"`) == 6 && strings.Count(sent, `"alert":`) == 2
	})
	assert.NotContains(t, envelopes.String(), "flaky", "an attempt that was made good is no error")
	assert.NotContains(t, envelopes.String(), "hush")

	assert.Contains(t, c.run(0, "errors", "--job", "last", "--http-status", "500").stdout.String(), o.url+"/flaky")
	assert.Contains(t, c.run(0, "errors", "alerts").stdout.String(), "6 of today's 7 URLs have failed")
	a.get(t, "/api/v1/costs/estimate?thousand_writes_usd=7&job_id="+job).is(t, 200, map[string]any{"data.urls": 7.0, "data.objects": 1.0, "data.writes_usd": "1000.00"})

	a.send(t, "DELETE", "/api/v1/websites/"+website, "").is(t, 200, nil)
	assert.Equal(t, 6, strings.Count(c.run(0, "errors", "--website", website, "--type", "403").stdout.String(), "http_403"))
	a.send(t, "DELETE", "/api/v1/websites/"+website+"?delete_data=true", "").is(t, 200, nil)
	until(t, "its errors and alerts go with its data", func() bool {
		return len(a.get(t, "/api/v1/errors").column("data.items", "type"))+len(a.get(t, "/api/v1/alerts").column("data.items", "rule")) == 0
	})
}
