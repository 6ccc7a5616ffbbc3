package e2e

import (
	"crypto/rand"
	"fmt"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// searchTemplate follows the links of the page at url, and scrapes each one.
func searchTemplate(url string) string {
	return fmt.Sprintf(`{"variables": {"q": "default"}, %s, "steps": [
		{"name": "list", "type": "crawl", "method": "http", "config": {"url": %q,
			"extraction": {"item_selector": "li", "fields": {"detail_url": {"selector": "a", "attribute": "href"}}}}},
		{"name": "detail", "type": "scrape", "method": "http", "input_from": "list.detail_urls", "selectors": {"title": "title"}}]}`, noRateLimit, url)
}

// searchSite answers any search with the same two results.
func searchSite() site {
	return site{
		"/robots.txt": status(404), "/one": page("One"), "/two": page("Two"),
		"*": html(`<ul><li><a href="/one">1</a></li><li><a href="/two">2</a></li></ul>`),
	}
}

func (a api) submitSeedJob(t testing.TB, format string, args ...any) answer {
	t.Helper()
	return a.post(t, "/api/v1/jobs/submit-seed", format, args...)
}

// scrapedTitles waits for a workflow to complete, and returns its records' titles.
func (a api) scrapedTitles(t testing.TB, id string) []any {
	t.Helper()
	job := a.watch(t, id, ended)
	require.Equal(t, trawlv1.JobStatus_JOB_STATUS_COMPLETED, job.Status, job.GetErrorMessage())
	return a.get(t, "/api/v1/jobs/"+id+"/pages").column("data.items", "title")
}

func TestABatchOfWebsitesIsSubmittedWholeOrNotAtAll(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, hub(1))
		spider, list := s.storeWebsite(t, o.url, spiderConfig), s.storeWebsite(t, o.url+"/list", fmt.Sprintf(`{"urls": [%q], %s}`, o.url, noRateLimit))
		unset := s.storeWebsite(t, o.url+"/unset", `{"global_config": {"headers": {"X-Key": "${ENV.NEVER_SET}"}}}`)
		submit := func(second, more string) answer {
			return s.post(t, "/api/v1/jobs/submit", `{"website_ids": [%q, %q]%s}`, spider, second, more)
		}
		submit(uuid.NewString(), "").is(t, 400, map[string]any{"error.code": "WEBSITE_NOT_FOUND"})
		submit(unset, "").is(t, 400, map[string]any{"error.code": "INVALID_CONFIG"})
		assert.Contains(t, submit(spider, "").at("error.message"), "website_ids[1]: repeats website_ids[0]")
		submit(list, `, "priority": 11`).is(t, 400, nil)
		s.get(t, "/api/v1/jobs?website_id="+spider).is(t, 200, map[string]any{"data.total": 0.0})

		at := time.Now().Add(time.Second)
		made := submit(list, fmt.Sprintf(`, "scheduled_at": %q`, at.Format(time.RFC3339Nano)))
		made.is(t, 201, nil)
		for key, want := range map[string][]any{
			"website_id": {spider, list}, "job_type": {"scheduled", "scheduled"}, "status": {"pending", "pending"}, "priority": {5.0, 5.0},
		} {
			assert.Equal(t, want, made.column("data.jobs", key))
		}
		ids := made.column("data.jobs", "id")
		assert.Len(t, s.finish(t, fmt.Sprint(ids[0])).records, 2)
		assert.Len(t, s.finish(t, fmt.Sprint(ids[1])).records, 1)
		assert.False(t, o.got("/")[0].start.Before(at), "a request came before scheduled_at")
	})
}

func TestASeedRunsAStoredTemplateOrAnInlineConfig(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o, config := serve(t, searchSite()), searchTemplate("${variables.seed_url}")
		id, seed := s.storeWebsite(t, o.url, config), o.url+"/search?q=test"
		stored := s.submitSeedJob(t, `{"website_id": %q, "seed_url": %q, "priority": 7, "metadata": {"tags": ["a"]},
			"schedule": {"type": "once", "cron": "0 0 * * *", "timezone": "Asia/Jakarta"}}`, id, seed)
		stored.is(t, 201, map[string]any{
			"data.job_type": "seed_template", "data.website_id": id, "data.seed_url": seed, "data.status": "pending", "data.priority": 7.0,
			"data.scheduled_at": nil, "data.schedule_id": nil, "data.metadata.tags": []any{"a"}, "data.variables.seed_url": seed,
		})
		assert.NotNil(t, stored.at("data.website_name"))
		assert.ElementsMatch(t, []any{"One", "Two"}, s.scrapedTitles(t, stored.createdID(t)))

		for range 2 {
			inline := s.submitSeedJob(t, `{"config": %s, "seed_url": %q}`, config, seed)
			inline.is(t, 201, map[string]any{"data.job_type": "seed_adhoc", "data.website_id": nil, "data.priority": 5.0})
			assert.ElementsMatch(t, []any{"One", "Two"}, s.scrapedTitles(t, inline.createdID(t)))
		}
		assert.Len(t, o.got("/one"), 3, "each submission is a job of its own")
	})
}

func TestASeedThatCannotRunMakesNoJob(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, searchSite())
		id := s.storeWebsite(t, o.url, searchTemplate("${variables.seed_url}&page=${variables.page}"))
		s.submitSeedJob(t, `{"website_id": %q, "seed_url": %q}`, uuid.New(), o.url).is(t, 400, map[string]any{"error.code": "WEBSITE_NOT_FOUND"})
		for request, want := range map[string]string{
			`"seed_url": "ftp://example.com"`:   "seed_url",
			`"seed_url": "` + o.url + `/?q=1"`:  "variables.page",
			`"config": {}`:                      "not both",
			`"variables": [1]`:                  "variables: must be a JSON object",
			`"schedule": {"type": "recurring"}`: "schedule.cron",
		} {
			refused := s.submitSeedJob(t, `{"website_id": %q, %s}`, id, request)
			refused.is(t, 400, map[string]any{"error.code": "INVALID_CONFIG"})
			assert.Contains(t, refused.at("error.message"), want)
		}
		s.submitSeedJob(t, `{"seed_url": %q}`, o.url).is(t, 400, map[string]any{"error.code": "INVALID_CONFIG"})
		s.submitSeedJob(t, `{"seed_url": %q, "config": {"variables": {"a": "${variables.b}", "b": "${variables.a}"}}}`, o.url).
			is(t, 400, map[string]any{"error.code": "INVALID_CONFIG"})
		s.get(t, "/api/v1/jobs?website_id="+id).is(t, 200, map[string]any{"data.total": 0.0})
	})
}

func TestASeedMayWaitOrRecur(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, hub(0))
		id := s.storeWebsite(t, o.url, spiderConfig)
		submit := func(schedule string) answer {
			return s.submitSeedJob(t, `{"website_id": %q, "seed_url": %q, "schedule": %s}`, id, o.url, schedule)
		}
		later := submit(`{"type": "once", "at": "2999-01-01T07:00:00+07:00"}`)
		later.is(t, 201, map[string]any{"data.status": "pending", "data.scheduled_at": "2999-01-01T00:00:00.000000Z"})
		yearly := submit(`{"type": "recurring", "cron": "0 0 1 1 *"}`)
		assert.Contains(t, yearly.at("data.scheduled_at"), "-01-01T00:00:00")
		schedule := fmt.Sprint("/api/v1/schedules/", yearly.at("data.schedule_id"))
		s.get(t, schedule).is(t, 200, nil)

		s.send(t, "DELETE", "/api/v1/websites/"+id, "").is(t, 200, nil)
		s.get(t, schedule).is(t, 404, nil)
		assert.Equal(t, "cancelled", s.finish(t, later.createdID(t)).status())
		assert.Empty(t, o.got("/"))
	})
}

func TestASeedOnAnotherDomainRunsWithAWarningAndADeadOneFails(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{"/moved": redirect("/search"), "/search": searchSite()["*"], "/one": page("One"), "/two": page("Two")})
		id := s.storeWebsite(t, "https://"+rand.Text()+".invalid", searchTemplate("${variables.seed_url}"))
		job := s.submitSeedJob(t, `{"website_id": %q, "seed_url": %q}`, id, o.url+"/moved").createdID(t)
		assert.Len(t, s.scrapedTitles(t, job), 2)
		assert.Len(t, s.get(t, "/api/v1/jobs/"+job+"/logs?level=warning&search=different+domain").at("data.logs"), 1)

		dead := s.submitSeedJob(t, `{"website_id": %q, "seed_url": %q}`, id, o.url+"/gone").createdID(t)
		assert.Equal(t, trawlv1.JobStatus_JOB_STATUS_FAILED, s.watch(t, dead, ended).Status)
		assert.Len(t, o.got("/gone"), 1)
	})
}

func TestATriggerOverridesVariablesAndReusesNothingEvenWhilePaused(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, searchSite())
		id := s.storeWebsite(t, o.url, searchTemplate(o.url+"/search?q=${variables.q}"))
		s.send(t, "PUT", "/api/v1/websites/"+id, `{"status": "paused"}`).is(t, 200, nil)
		submit := func(more string) {
			job := s.post(t, "/api/v1/jobs/submit", `{"website_ids": [%q]%s}`, id, more).column("data.jobs", "id")[0]
			assert.Len(t, s.scrapedTitles(t, fmt.Sprint(job)), 2)
		}
		submit("")
		submit("")
		assert.Len(t, o.got("/one"), 1, "the second run reuses the page")
		submit(`, "force": true`)

		triggered := s.post(t, "/api/v1/jobs/trigger/"+id, `{"variables": {"q": "mine"}}`)
		triggered.is(t, 201, map[string]any{"data.job_type": "scheduled", "data.priority": 10.0, "data.status": "pending", "data.website_id": id})
		assert.Len(t, s.scrapedTitles(t, triggered.createdID(t)), 2)
		assert.Len(t, o.got("/one"), 3)
		assert.Len(t, o.got("/search?q=default"), 3)
		assert.Len(t, o.got("/search?q=mine"), 1)
	})
}
