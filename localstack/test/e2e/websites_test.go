package e2e

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/gen/trawl/v1/trawlv1connect"
)

const spiderConfig = `{` + noRateLimit + `}`

// storeWebsite creates a website with a name of its own, and returns its id.
func (a api) storeWebsite(t testing.TB, baseURL, config string) string {
	t.Helper()
	return a.post(t, "/api/v1/websites", `{"name": %q, "base_url": %q, "config": %s}`, rand.Text(), baseURL, config).createdID(t)
}

func (a api) triggerWebsite(t testing.TB, id string) string {
	t.Helper()
	return a.post(t, "/api/v1/jobs/trigger/"+id, "").createdID(t)
}

func (a answer) createdID(t testing.TB) string {
	t.Helper()
	require.Equal(t, http.StatusCreated, a.status, a.body)
	return fmt.Sprint(a.at("data.id"))
}

// column returns one key of each object in the list at a path.
func (a answer) column(path, key string) []any {
	items, _ := a.at(path).([]any)
	return each(items, func(item any) any { return item.(map[string]any)[key] })
}

func TestAWebsiteIsCreatedReadChangedAndDeleted(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		name, base := rand.Text(), serve(t, hub(0)).url
		const config = `{"variables":{"z":9007199254740993123,"a":"<1.10>"},"description":"kept as written"}`
		create := func() answer {
			return s.post(t, "/api/v1/websites", `{"name": %q, "base_url": %q, "config": %s}`, name, base, config)
		}
		id := create().createdID(t)
		path := "/api/v1/websites/" + id
		shown := s.get(t, path)
		shown.is(t, 200, map[string]any{
			"data.name": name, "data.base_url": base, "data.status": "active", "data.warnings": []any{},
			"data.statistics.total_crawls": 0.0, "data.statistics.last_crawl_at": nil,
		})
		assert.Contains(t, shown.body, `"config":`+config)

		again := create()
		again.is(t, 400, map[string]any{"success": false, "error.code": "INVALID_CONFIG"})
		assert.Equal(t, []any{"name"}, again.column("error.details.faults", "path"))
		assert.Contains(t, again.body, id)
		assert.NotEqual(t, id, s.storeWebsite(t, base, "{}"), "under another name it may have the same base URL")

		s.send(t, "PUT", path, `{"status": "paused"}`).is(t, 200, map[string]any{"data.status": "paused", "data.version": 1.0})
		s.send(t, "PUT", path, `{"config": {"descriptio": ""}}`).is(t, 400, map[string]any{"error.code": "INVALID_CONFIG"})
		s.send(t, "PUT", path, `{"config": {}}`).is(t, 200, map[string]any{"data.status": "paused", "data.version": 2.0, "data.name": name})

		assert.JSONEq(t, `{"success": true, "message": "Website deleted successfully"}`, s.send(t, "DELETE", path, "").body)
		for _, gone := range []answer{
			s.get(t, path), s.get(t, path+"/stats"), s.get(t, path+"/pages"), s.send(t, "PUT", path, "{}"), s.send(t, "DELETE", path, ""),
			s.post(t, "/api/v1/jobs/trigger/"+id, ""), s.get(t, "/api/v1/websites/none"),
		} {
			gone.is(t, 404, map[string]any{"error.code": "WEBSITE_NOT_FOUND"})
		}
		newest := s.get(t, path+"/history?limit=1")
		assert.Equal(t, []any{2.0}, newest.column("data.items", "version"))
		oldest := s.get(t, fmt.Sprint(path, "/history?cursor=", newest.at("data.next_cursor")))
		oldest.is(t, 200, map[string]any{"data.next_cursor": nil})
		assert.Contains(t, oldest.body, config)
		assert.NotEqual(t, id, create().createdID(t), "the name is free again")
	})
}

func TestWebsitesAreListedByStatusAndSearch(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, hub(0))
		var ids []any
		for _, base := range numbered(o.url+"/Shop", 4) {
			ids = append(ids, s.storeWebsite(t, base, "{}"))
		}
		s.send(t, "PUT", fmt.Sprint("/api/v1/websites/", ids[0]), `{"status": "paused"}`).is(t, 200, nil)
		s.send(t, "DELETE", fmt.Sprint("/api/v1/websites/", ids[3]), "").is(t, 200, nil)
		list := func(query string) answer { return s.get(t, "/api/v1/websites?search="+o.host()+"/sHOP&"+query) }

		list("limit=2").is(t, 200, map[string]any{"data.total": 3.0, "data.page": 1.0, "data.limit": 2.0, "data.pages": 2.0})
		for query, want := range map[string][]any{
			"limit=2": {ids[2], ids[1]}, "limit=2&page=2": {ids[0]}, "status=paused": {ids[0]}, "status=deleted": {ids[3]},
		} {
			assert.Equal(t, want, list(query).column("data.items", "id"), query)
		}
		list("page=-1").is(t, 400, map[string]any{"error.code": "INVALID_REQUEST"})
	})
}

func TestAConfigInYAMLComesBackAsJSON(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		name, base := rand.Text(), serve(t, hub(0)).url
		res, err := trawlv1connect.NewWebsiteServiceClient(http.DefaultClient, s.url).CreateWebsite(t.Context(), &trawlv1.CreateWebsiteRequest{
			Config: fmt.Sprintf("name: site %s\nbase_url: %s\nvariables:\n  id: 9007199254740993123\n", name, base),
		})
		require.NoError(t, err)
		assert.Equal(t, "site "+name, res.Website.Name)
		assert.Contains(t, res.Website.Config, `"variables":{"id":9007199254740993123}`)
	})
}

func TestAConfigIsValidatedWithoutBeingStored(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		validate := func(config string) answer { return s.post(t, "/api/v1/websites/validate", `{"config": %s}`, config) }
		bad := validate(`{"stepz": [], "schedule": {"cron": "never"}}`)
		bad.is(t, 200, map[string]any{"data.valid": false})
		assert.ElementsMatch(t, []any{"config.stepz", "config.schedule.cron"}, bad.column("data.faults", "path"))

		doubtful := validate(`{"global_config": {"headers": {"X-Key": "${ENV.NEVER_SET}"}}}`)
		doubtful.is(t, 200, map[string]any{"data.valid": true})
		assert.Contains(t, fmt.Sprint(doubtful.at("data.warnings")), "NEVER_SET")
		assert.NotNil(t, s.get(t, "/api/v1/schema/workflow.json").at("properties.steps"))
	})
}

func TestAScheduleThatCannotStartIsSavedWithAWarning(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		path := "/api/v1/websites/" + s.storeWebsite(t, serve(t, hub(0)).url, "{}")
		warnings := func(url string) []any {
			return s.send(t, "PUT", path, `{"config": {"schedule": {"cron": "0 3 29 2 *"},
				"steps": [{"name": "a", "type": "scrape", "config": {"url": "`+url+`"}}]}}`).column("data.warnings", "path")
		}
		assert.Empty(t, warnings("${variables.seed_url}"))
		assert.Equal(t, []any{"config.schedule"}, warnings("${metadata.start}"))
	})
}

func TestAWebsiteSumsUpItsCrawlsAndListsEachPageOnce(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{"/": inTurn(page("Home", "/a"), page("Home", "/a"), status(404)), "/a": inTurn(page("A"), page("A, revised"))})
		id := s.storeWebsite(t, o.url, spiderConfig)
		for _, want := range []string{"completed", "completed", "failed"} {
			require.Equal(t, want, s.finish(t, s.triggerWebsite(t, id)).status())
		}
		failed := fmt.Sprint(s.get(t, "/api/v1/jobs?status=failed&website_id="+id).column("data.items", "id")[0])
		s.finish(t, s.post(t, "/api/v1/jobs/"+failed+"/retry", "").createdID(t))
		s.post(t, "/api/v1/jobs/submit", `{"website_ids": [%q], "scheduled_at": "2999-01-01"}`, id).is(t, 201, nil)
		path := "/api/v1/websites/" + id
		shown := s.get(t, path)
		shown.is(t, 200, map[string]any{"data.statistics.total_crawls": 3.0, "data.statistics.success_rate": 2.0 / 3, "data.statistics.total_pages": 4.0})
		assert.NotNil(t, shown.at("data.statistics.last_crawl_at"))

		stats := s.get(t, path+"/stats")
		stats.is(t, 200, map[string]any{"data.website_id": id, "data.successful_crawls": 2.0, "data.failed_crawls": 1.0, "data.total_pages": 4.0})
		assert.Positive(t, stats.at("data.total_data_size_mb"))
		assert.Positive(t, stats.at("data.avg_duration_seconds"))
		days := stats.column("data.crawl_history", "date")
		require.NotEmpty(t, days)
		s.get(t, fmt.Sprint(path, "/stats?to=", days[len(days)-1])).is(t, 200, map[string]any{"data.total_crawls": 3.0})
		s.get(t, path+"/stats?from=2001-01-01&to=2002-01-01").is(t, 200, map[string]any{"data.total_crawls": 0.0, "data.crawl_history": []any{}})
		s.get(t, path+"/stats?from=2002-01-01&to=2001-01-01").is(t, 400, nil)

		pages := s.get(t, path+"/pages?sort=crawled_at:asc&is_duplicate=false")
		pages.is(t, 200, map[string]any{"data.total": 2.0, "data.page": 1.0, "data.limit": 50.0})
		assert.Equal(t, []any{"Home", "A, revised"}, pages.column("data.items", "title"))
	})
}

func TestAJobKeepsItsConfigWhenItsWebsiteChanges(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		g := newGate()
		o := serve(t, hub(3).gated(g, "/"))
		id := s.storeWebsite(t, o.url, spiderConfig)
		first := s.triggerWebsite(t, id)
		await(t, g.reached, "the first request")
		updated := s.send(t, "PUT", "/api/v1/websites/"+id, `{"config": {"spider": {"max_pages": 1}, `+noRateLimit+`}, "recrawl": true}`)
		updated.is(t, 200, nil)
		g.open()

		assert.Len(t, s.finish(t, first).records, 4)
		assert.Len(t, s.get(t, "/api/v1/jobs/"+first+"/logs?level=warning&search=configuration+changed").at("data.logs"), 1)
		assert.Len(t, s.finish(t, fmt.Sprint(updated.at("data.recrawl_job_id"))).records, 1)
	})
}

func TestDeletingAWebsiteCancelsItsJobsAndDeletesItsDataOnlyIfAsked(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, hub(3).gated(newGate(), "/p1"))
		id := s.storeWebsite(t, o.url, `{"schedule": {"cron": "0 0 1 1 *"}, `+noRateLimit+`}`)
		job := s.triggerWebsite(t, id)
		s.watch(t, job, hasStored(1))
		schedules := func() []any { return s.get(t, "/api/v1/schedules?limit=1000").column("data.items", "website_id") }
		require.Contains(t, schedules(), id)

		s.send(t, "DELETE", "/api/v1/websites/"+id+"?delete_data=false", "").is(t, 200, nil)
		r := s.finish(t, job)
		assert.Equal(t, "cancelled", r.status())
		assert.NotContains(t, schedules(), id)
		require.NotEmpty(t, r.records)

		s.send(t, "DELETE", "/api/v1/websites/"+id+"?delete_data=true", "").is(t, 200, nil)
		s.get(t, "/api/v1/jobs/"+job).is(t, 404, nil)
		s.get(t, "/api/v1/pages/"+r.records[0].Id).is(t, 404, nil)
	})
}
