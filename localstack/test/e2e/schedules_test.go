package e2e

import (
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// scheduleWebsite stores a spider of a small site, and returns its id and the path of its schedule.
func (s *stack) scheduleWebsite(t testing.TB, schedule string) (website, path string) {
	t.Helper()
	url := serve(t, hub(2)).url
	created := s.post(t, "/api/v1/websites", `{"name": %q, "base_url": %[1]q, "config": {"schedule": %s, %s}}`, url, schedule, noRateLimit)
	created.is(t, 201, nil)
	website = created.at("data.id").(string)
	items := s.get(t, "/api/v1/schedules?website_id="+website).at("data.items").([]any)
	require.Len(t, items, 1)
	return website, fmt.Sprint("/api/v1/schedules/", items[0].(map[string]any)["id"])
}

// scheduledJobs waits until a schedule has made n jobs, and returns them, newest first.
func (s *stack) scheduledJobs(t testing.TB, path string, n int) (jobs []string) {
	t.Helper()
	until(t, "the schedule's jobs", func() bool {
		jobs = nil
		for _, tick := range s.get(t, path).at("data.recent_ticks").([]any) {
			if id, ran := tick.(map[string]any)["job_id"].(string); ran {
				jobs = append(jobs, id)
			}
		}
		return len(jobs) >= n
	})
	return jobs
}

func TestAWebsiteIsCrawledOnItsScheduleUntilThatIsPaused(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		website, path := s.scheduleWebsite(t, `{"type": "recurring", "every": "1s"}`)
		for _, id := range s.scheduledJobs(t, path, 2) {
			job := s.watch(t, id, ended)
			assert.Equal(t, []any{"scheduled", website, int64(3)}, []any{job.JobType, job.GetWebsiteId(), job.Counts.Records})
		}
		s.post(t, path+"/pause", "").is(t, 200, map[string]any{"data.status": "paused", "data.next_run_at": nil, "data.every_seconds": 1.0})
		assert.Empty(t, s.get(t, "/api/v1/schedules?status=active&website_id="+website).at("data.items"))
		assert.Len(t, s.post(t, path+"/resume", "").at("data.next_runs"), 5)
		s.send(t, http.MethodDelete, path, "").is(t, 200, nil)
		s.get(t, path).is(t, 404, map[string]any{"error.code": "SCHEDULE_NOT_FOUND"})
	})
}

func TestARecurringSeedAnswersWithTheJobOfItsFirstTick(t *testing.T) {
	t.Parallel()
	s, url := sharedEmbedded(t), serveNothing(t).url+"/"
	const submit = `{"seed_url": %q, "config": {}, "schedule": {"type": "recurring", "cron": %q, "timezone": "Asia/Jakarta"}}`
	s.post(t, "/api/v1/jobs/submit-seed", submit, url, "0 0 30 2 *").is(t, 400, map[string]any{"error.code": "INVALID_CONFIG"})

	job := s.post(t, "/api/v1/jobs/submit-seed", submit, url, "0 0 29 2 *")
	job.is(t, 201, map[string]any{"data.status": "pending"})
	assert.Contains(t, job.at("data.scheduled_at"), "-02-28T17:00:00")
	path := fmt.Sprint("/api/v1/schedules/", job.at("data.schedule_id"))
	s.get(t, path).is(t, 200, map[string]any{"data.kind": "seed", "data.seed_url": url, "data.next_run_at": job.at("data.scheduled_at")})

	s.send(t, http.MethodDelete, path, "").is(t, 200, nil)
	assert.NotNil(t, s.watch(t, job.at("data.id").(string), ended).CancelledAt)
}

func TestMetricsCountJobsAndPagesButNoPreview(t *testing.T) {
	t.Parallel()
	s := sharedEmbedded(t)
	website, path := s.scheduleWebsite(t, `{"type": "once"}`)
	s.watch(t, s.scheduledJobs(t, path, 1)[0], ended)
	s.get(t, path).is(t, 200, map[string]any{"data.status": "completed"})
	s.post(t, "/api/v1/preview", `{"website_id": %q}`, website)

	var metrics answer
	jobs := fmt.Sprintf("\ncrawl_jobs_total{website_id=%q,status=\"completed\",job_type=\"scheduled\"} 1\n", website)
	until(t, "the job to be counted", func() bool {
		metrics = s.get(t, "/api/v1/metrics")
		return strings.Contains(metrics.body, jobs)
	})
	assert.Contains(t, metrics.header.Get("Content-Type"), "text/plain")
	assert.Contains(t, metrics.body, fmt.Sprintf("\ncrawl_pages_total{website_id=%q} 3\n", website))
}

func TestHealthMeasuresTheMachine(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("memory and CPU are measured on Linux")
	}
	forBoth(t, func(t *testing.T, s *stack) {
		health := s.get(t, "/api/v1/health")
		for _, resource := range []string{"memory", "cpu", "disk"} {
			assert.InDelta(t, 50, health.at("data.resources."+resource+"_usage_percent"), 50, resource)
		}
	})
}
