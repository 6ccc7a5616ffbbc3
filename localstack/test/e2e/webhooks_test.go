package e2e

import (
	"fmt"
	"io"
	"net/http"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// receiver is a webhook's endpoint.
type receiver struct {
	url, secret string
	got         chan answer
}

func newReceiver(t *testing.T, reply http.HandlerFunc) *receiver {
	r := &receiver{got: make(chan answer, 100)}
	r.url = serve(t, site{"/hook": func(w http.ResponseWriter, req *http.Request) {
		r.got <- answer{header: req.Header, body: string(must(io.ReadAll(req.Body)))}
		reply(w, req)
	}}).url + "/hook"
	return r
}

// subscribe has a website's events sent to the receiver, and returns the webhook's path.
func (r *receiver) subscribe(t *testing.T, a api, website, events string) string {
	created := a.post(t, "/api/v1/webhooks", `{"url": %q, "website_id": %q, "events": [%s]}`, r.url, website, events)
	r.secret = fmt.Sprint(created.at("data.secret"))
	return "/api/v1/webhooks/" + created.createdID(t)
}

// expect takes the next event, which the standard's own library must accept.
func (r *receiver) expect(t *testing.T, values map[string]any) (event answer) {
	t.Helper()
	select {
	case event = <-r.got:
	case <-patiently(t).Done():
		t.Fatal("gave up waiting for", values)
	}
	require.NoError(t, must(standardwebhooks.NewWebhook(r.secret)).Verify([]byte(event.body), event.header))
	event.is(t, 0, values)
	return event
}

func TestAWebhookHearsOfEndsChangesAndDrift(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		r, hook := serveRegistry(t, "a", "b", "c"), newReceiver(t, status(http.StatusOK))
		website := r.register(t, s, `".status"`)
		hook.subscribe(t, s.api, website, `"job.completed", "job.changed", "job.drifted"`)
		first, _ := s.runWebsite(t, website)
		hook.expect(t, map[string]any{"type": "job.completed", "data.job_id": first.Id, "data.website_id": website, "data.records": 3.0})

		r.change(func() {
			r.statuses["a"], r.statuses["d"] = "repealed", "draft"
			delete(r.statuses, "b")
		})
		second, _ := s.runWebsite(t, website)
		hook.expect(t, map[string]any{"type": "job.completed", "data.job_id": second.Id})
		hook.expect(t, map[string]any{"type": "job.changed", "data.previous_job_id": first.Id, "data.new": 1.0, "data.changed": 1.0, "data.gone": 1.0})

		r.change(func() { r.class = "state" })
		third, _ := s.runWebsite(t, website)
		hook.expect(t, map[string]any{"type": "job.completed", "data.job_id": third.Id})
		drifted := hook.expect(t, nil)
		if drifted.at("type") == "job.changed" { // which does not wait for a repair
			drifted = hook.expect(t, nil)
		}
		assert.Equal(t, []any{"status"}, drifted.column("data.drift", "field"))
	})
}

func TestAWebhookHearsOfAFailureAndACancellationThroughARetry(t *testing.T) {
	t.Parallel()
	s, hook := sharedEmbedded(t), newReceiver(t, inTurn(status(http.StatusServiceUnavailable), status(http.StatusOK)))
	website := s.addWebsite(t, serve(t, site{"/": inTurn(status(http.StatusForbidden), newGate().before(page("Home")))}), spiderConfig)
	path := hook.subscribe(t, s.api, website, `"job.failed", "job.cancelled"`)

	failure := map[string]any{"type": "job.failed", "data.job_id": s.triggerWebsite(t, website), "data.failed_urls": 1.0}
	first, again := hook.expect(t, failure), hook.expect(t, failure)
	assert.Equal(t, first.header.Get("Webhook-Id"), again.header.Get("Webhook-Id"))

	id := s.triggerWebsite(t, website)
	s.cancel(t, id)
	hook.expect(t, map[string]any{"type": "job.cancelled", "data.job_id": id})
	assert.Equal(t, []any{"job.cancelled", "job.failed"}, s.get(t, path+"/deliveries").column("data.items", "event"))
	assert.NotContains(t, s.get(t, path).body+s.get(t, "/api/v1/webhooks").body, hook.secret)
	s.send(t, http.MethodDelete, path, "").is(t, 200, nil)
	s.get(t, path).is(t, 404, map[string]any{"error.code": "WEBHOOK_NOT_FOUND"})
}

func TestABadWebhookIsRefusedWithEachFault(t *testing.T) {
	t.Parallel()
	inner := serveForbidden(t, hub(0))
	refused := sharedEmbedded(t).post(t, "/api/v1/webhooks", `{"url": %q, "events": ["job.complete"]}`, inner.url)
	refused.is(t, 400, map[string]any{"error.code": "INVALID_REQUEST"})
	assert.Equal(t, []any{"url", "events[0]"}, refused.column("error.details.faults", "path"))
	assert.Empty(t, inner.got("/"))
}

func TestEventsOfALocalCrawlWaitForAServer(t *testing.T) {
	c, hook := newCLI(t), newReceiver(t, status(http.StatusOK))
	created := c.run(0, "webhooks", "create", hook.url, "--events", "job.completed", "--json")
	hook.secret = fmt.Sprint(answer{body: created.stdout.String()}.at("secret"))
	c.run(0, "crawl", "--rps", "0", serve(t, hub(0)).url)

	_, server := c.up("--allow-net", allowedNet)
	hook.expect(t, map[string]any{"type": "job.completed", "data.records": 1.0})
	run(t, 0, "webhooks", "test", hook.url, "--server", server.url)
	hook.expect(t, map[string]any{"type": "webhook.test"})
	assert.Contains(t, run(t, 0, "webhooks", "deliveries", hook.url, "--server", server.url).stdout.String(), "job.completed")
	run(t, 0, "webhooks", "delete", hook.url, "--server", server.url)
	assert.NotContains(t, run(t, 0, "webhooks", "list", "--server", server.url).stdout.String(), hook.url)
}
