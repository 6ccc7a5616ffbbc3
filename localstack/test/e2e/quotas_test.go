package e2e

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// isOver checks a refusal for passing a limit, in REST or in Connect.
func (a answer) isOver(t testing.TB, code string) {
	t.Helper()
	require.Equal(t, 429, a.status, a.body)
	assert.Contains(t, a.body, code)
	assert.Positive(t, must(strconv.Atoi(a.header.Get("Retry-After"))))
}

// firstRefusal repeats a call until it fails.
func firstRefusal(call func() answer) (reply answer) {
	for range 1000 {
		if reply = call(); reply.status != 200 {
			break
		}
	}
	return reply
}

func TestATenantOverItsRateIsToldWhenToReturn(t *testing.T) {
	t.Parallel()
	s := sharedKeyed(t)
	hasty, neighbour := s.newTenant(t), s.newTenant(t)
	s.limit(t, hasty, `{"requests_per_second": 1}`)
	firstRefusal(func() answer { return hasty.get(t, "/api/v1/jobs") }).isOver(t, "RATE_LIMITED")
	firstRefusal(func() answer { return hasty.post(t, "/trawl.v1.JobService/ListJobs", "{}") }).isOver(t, "RATE_LIMITED")
	firstRefusal(func() answer { return hasty.post(t, "/api/v1/auth/login", "") }).isOver(t, "RATE_LIMITED")
	neighbour.get(t, "/api/v1/jobs").is(t, 200, nil)
	hasty.get(t, "/api/v1/health").is(t, 200, nil)

	// The command waits its turn.
	startCommand(t, command(binary(t), []string{"TRAWL_API_KEY=" + hasty.key}, "tenants", "usage", "--server", s.url)).exitsWith(t, 0)
}

func TestSingleFetchesHaveAStricterLimit(t *testing.T) {
	t.Parallel()
	s := sharedKeyed(t)
	who, o := s.newTenant(t), serve(t, hub(0))
	s.limit(t, who, `{"fetches_per_minute": 1}`)
	who.post(t, "/api/v1/crawl", `{"url": %q}`, o.url).is(t, 200, nil)
	who.post(t, "/api/v1/crawl", `{"url": "%s/more"}`, o.url).isOver(t, "RATE_LIMITED")
	who.post(t, "/trawl.v1.PageService/FetchPage", `{"url": "%s/more"}`, o.url).isOver(t, "RATE_LIMITED")
	who.post(t, "/api/v1/preview", `{"config": {}, "seed_url": "%s/more"}`, o.url).isOver(t, "RATE_LIMITED")
	hook := who.post(t, "/api/v1/webhooks", `{"url": "%s/more", "events": ["report.daily"]}`, o.url).createdID(t)
	who.post(t, "/api/v1/webhooks/"+hook+"/test", "").isOver(t, "RATE_LIMITED")
	assert.Empty(t, o.got("/more"))
	assert.Len(t, who.crawl(t, spider(o.url)).records, 1)
}

func TestAJobOutOfQuotaWaitsAndSaysSo(t *testing.T) {
	t.Parallel()
	s := sharedKeyed(t)
	who, o := s.newTenant(t), serve(t, hub(5))
	s.limit(t, who, `{"daily_urls": 2}`)
	id := who.start(t, &newJob{Urls: numbered(o.url+"/p", 5)})
	who.watch(t, id, func(job *trawlv1.Job) bool { return job.GetWaitingReason() == "quota" && job.Counts.Stored == 2 })

	assert.Contains(t, who.get(t, "/api/v1/jobs/"+id).text("data.waiting"), "daily URL quota")
	assert.Len(t, o.got("/p"), 2)
	who.get(t, "/api/v1/usage").is(t, 200, map[string]any{"data.daily_urls": 2.0, "data.urls_today": 2.0})
	who.post(t, "/api/v1/crawl", `{"url": %q}`, o.url).isOver(t, "QUOTA_EXCEEDED")

	s.limit(t, who, `{"daily_urls": 5}`)
	r := who.finish(t, id)
	assert.Len(t, r.records, 5)
	assert.Empty(t, r.GetWaiting())
}
