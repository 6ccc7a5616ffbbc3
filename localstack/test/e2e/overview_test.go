package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheOverviewCountsATenantsWorkAndDropsAConcernOnceItIsMended(t *testing.T) {
	t.Parallel()
	held := newGate()
	defer held.open()
	bare := longPage("No price")
	o := site{"/list": linkList("/0", "/1", "/2", "/3", "/4", "/5", "/6", "/7", "/8", "/9", "/a", "/b")}
	for _, path := range []string{"/0", "/1", "/2", "/3", "/4", "/5", "/6", "/7", "/8", "/9"} {
		o[path] = inTurn(priced(path, "1.00"), bare)
	}
	o["/a"] = inTurn(held.before(priced("A", "1.00")), status(http.StatusNotFound), status(http.StatusNotFound), bare)
	o["/b"] = inTurn(priced("B", "1.00"), status(http.StatusGone), bare)
	url := serve(t, o).url
	who, stranger := sharedKeyed(t).newTenant(t), sharedKeyed(t).newTenant(t)
	overview := func(who tenant) answer { return who.get(t, "/api/v1/overview") }
	total := func(a answer, key string) (sum float64) {
		for _, n := range a.column("data.activity", key) {
			sum += n.(float64)
		}
		return sum
	}

	website := who.storeWebsite(t, url, strings.Replace(pricedFlow(url, ".price"), `"steps"`, `"heal": "off", "steps"`, 1))
	first := who.triggerWebsite(t, website)
	until(t, "only the held page is left", func() bool { return total(overview(who), "pages") == 12 })
	overview(who).is(t, http.StatusOK, map[string]any{"data.running_jobs": 1.0, "data.queued_urls": 0.0, "data.active_urls": 1.0})
	held.open()
	who.watch(t, first, ended)
	assert.Empty(t, overview(who).at("data.attention"))

	second := who.post(t, "/api/v1/jobs/trigger/"+website, `{"force": true}`).createdID(t)
	who.watch(t, second, ended)
	assert.Equal(t, []any{"failing", "drift"}, overview(who).column("data.attention", "kind"))
	overview(who).is(t, http.StatusOK, map[string]any{"data.attention.0.message": "2 of 13 URLs failed in the last crawl", "data.attention.0.job_id": second})
	for _, window := range []string{"10m", "1h", "24h"} {
		a := who.get(t, "/api/v1/overview?window="+window)
		assert.Len(t, a.at("data.activity"), 60)
		assert.Equal(t, []float64{24, 2}, []float64{total(a, "pages"), total(a, "failed")}, window)
	}
	assert.Zero(t, total(overview(stranger), "pages"))
	assert.Empty(t, overview(stranger).at("data.attention"))

	who.watch(t, who.post(t, "/api/v1/jobs/"+second+"/retry", `{"reasons": ["http_404"]}`).createdID(t), ended)
	assert.Equal(t, "2 of 13 URLs failed in the last crawl", overview(who).at("data.attention.0.message"), "the retry mended nothing")
	who.watch(t, who.post(t, "/api/v1/jobs/"+second+"/retry", `{}`).createdID(t), ended)
	assert.Equal(t, []any{"incomplete", "drift"}, overview(who).column("data.attention", "kind"), "a retry mends failures, not a collapse")
	who.send(t, http.MethodPut, "/api/v1/websites/"+website, `{"status": "paused"}`).is(t, http.StatusOK, nil)
	assert.Empty(t, overview(who).at("data.attention"))

	repeated := serve(t, site{"/": page("Once")}).url + "/"
	stranger.watch(t, stranger.post(t, "/api/v1/crawl/batch", `{"urls": [%q, %[1]q, %[1]q]}`, repeated).createdID(t), ended)
	assert.InDelta(t, 1, total(overview(stranger), "pages"), 0, "a repeated row is no page")

	who.get(t, "/api/v1/overview?window=7d").is(t, http.StatusBadRequest, map[string]any{"error.details.faults.0.path": "window"})
}

func TestValidationForeseesTheRunsOfASchedule(t *testing.T) {
	t.Parallel()
	runs := func(schedule string) []time.Time {
		a := sharedEmbedded(t).post(t, "/api/v1/websites/validate", `{"config": {"urls": ["http://127.0.0.1:1/"], "schedule": %s}}`, schedule)
		a.is(t, http.StatusOK, map[string]any{"data.config.urls.0": "http://127.0.0.1:1/"})
		return each(a.at("data.next_runs").([]any), func(run any) time.Time { return must(time.Parse(time.RFC3339, run.(string))) })
	}
	daily := runs(`{"cron": "30 6 * * *", "timezone": "Asia/Tokyo"}`)
	require.Len(t, daily, 5)
	assert.Equal(t, "21:30", daily[0].UTC().Format("15:04"))
	assert.Equal(t, 96*time.Hour, daily[4].Sub(daily[0]))
	assert.Equal(t, []time.Time{time.Date(2999, 1, 2, 3, 4, 0, 0, time.UTC)}, runs(`{"type": "once", "at": "2999-01-02T03:04:00Z"}`))
	assert.Empty(t, runs(`{"every": "1h", "enabled": false}`))
	assert.Empty(t, runs(`{"cron": "61 * * * *"}`))
}
