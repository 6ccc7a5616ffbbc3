package webhook

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
)

func TestEachDayIsReportedOnceAndMissedDaysOnlyIfJobsEnded(t *testing.T) {
	w := newWorld(t)
	hook, other := w.create(serve(t, answers(200)), "report.daily"), w.create(serve(t, answers(200)), "job.drifted")
	for _, status := range []string{"completed", "completed", "failed"} {
		job, err := w.Frontier.Create(t.Context(), frontier.NewJob{Tenant: database.DefaultTenant, Config: config.NewList(), Input: frontier.Input{End: frontier.InputComplete}})
		require.NoError(t, err)
		w.exec(`UPDATE jobs SET status = $2, input_until = NULL, last_record = 5, tally = '[{"state": "failed", "reason": "http_404", "n": 2}]',
			completed_at = (`+reportClock+` - interval '3 days') AT TIME ZONE 'UTC' WHERE id = $1`, job.ID, status)
	}
	w.exec(`UPDATE webhooks SET report_day = report_day - 5`)
	for range 2 {
		sleep, err := w.closeDay(t.Context())
		require.NoError(t, err)
		assert.Positive(t, sleep)
	}

	var reported []runs
	for _, d := range w.deliveries(hook) {
		var event struct{ Data report }
		require.NoError(t, json.Unmarshal([]byte(d.Payload), &event))
		reported = append(reported, event.Data.runs)
	}
	assert.Equal(t, []runs{{}, {Jobs: 3, Completed: 2, Failed: 1, Records: 15, FailedURLs: 6}}, reported)
	assert.Empty(t, w.deliveries(other))
}
