package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const noRateLimit = `"global_config": {"rate_limit": {"requests_per_second": 0}}`

// answer is a reply as a program with no generated client sees it.
type answer struct {
	status int
	header http.Header
	body   string
}

// send makes a request. header is names and values in turn.
func (a api) send(t testing.TB, method, path, content string, header ...string) answer {
	t.Helper()
	req, err := http.NewRequestWithContext(patiently(t), method, a.url+path, strings.NewReader(content))
	require.NoError(t, err)
	req.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(header); i += 2 {
		req.Header.Set(header[i], header[i+1])
	}
	req.Host = req.Header.Get("Host")
	res, err := a.client.Do(req)
	require.NoError(t, err)
	defer res.Body.Close()
	reply, err := io.ReadAll(res.Body)
	require.NoError(t, err)
	return answer{res.StatusCode, res.Header, string(reply)}
}

func (a api) get(t testing.TB, path string) answer {
	t.Helper()
	return a.send(t, http.MethodGet, path, "")
}

func (a api) post(t testing.TB, path, format string, args ...any) answer {
	t.Helper()
	return a.send(t, http.MethodPost, path, fmt.Sprintf(format, args...))
}

// at returns the JSON value at a path such as "data.counts.stored", or nil.
func (a answer) at(path string) (value any) {
	_ = json.Unmarshal([]byte(a.body), &value) // what is not JSON has no values
	for key := range strings.SplitSeq(path, ".") {
		list, _ := value.([]any)
		if i, err := strconv.Atoi(key); err == nil && i < len(list) {
			value = list[i]
			continue
		}
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

// is checks the status, and the values at some paths.
func (a answer) is(t testing.TB, status int, values map[string]any) {
	t.Helper()
	require.Equal(t, status, a.status, a.body)
	for path, want := range values {
		assert.Equal(t, want, a.at(path), "%s in %s", path, a.body)
	}
}

// titlesIn returns the titles of the records in JSON lines.
func titlesIn(t testing.TB, lines string) (titles []string) {
	t.Helper()
	for line := range strings.Lines(lines) {
		var record struct{ Title string }
		require.NoError(t, json.Unmarshal([]byte(line), &record), line)
		titles = append(titles, record.Title)
	}
	return titles
}

func TestRESTFollowsAJobFromCreationToExport(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{"/": page("Home", "/a", "/gone", "/print"), "/a": page("A")})
		created := s.post(t, "/api/v1/jobs", `{"seed_urls": [%q], "priority": 7, "method": "http", "exclude": ["/print*"],
			"metadata": {"order": 9007199254740993}, %s}`, o.url, noRateLimit)
		id, _ := created.at("data.id").(string)
		created.is(t, 201, map[string]any{"success": true, "data.job_id": id, "data.job_type": "spider", "data.priority": 7.0, "error": nil})
		r, job := s.finish(t, id), "/api/v1/jobs/"+id

		shown := s.get(t, job)
		shown.is(t, 200, map[string]any{
			"data.status": "completed", "data.counts.stored": 2.0, "data.progress.percentage": 100.0, "data.progress.step_progress.failed_urls": 1.0,
		})
		assert.Contains(t, shown.body, `"metadata":{"order":9007199254740993}`)
		assert.Len(t, s.get(t, job+"/urls?state=failed").at("data.items"), 1)
		assert.Len(t, s.get(t, job+"/logs?level=info&search=COMPLETED").at("data.logs"), 1)

		why := func(path string) answer { return s.get(t, job+"/why?url="+url.QueryEscape(o.url+path)) }
		why("/gone").is(t, 200, map[string]any{"data.state": "failed", "data.http_status": 404.0, "data.parent_url": o.url + "/"})
		why("/print").is(t, 200, map[string]any{"data.state": "refused", "data.detail": `it matches the exclude glob "/print*"`})
		why("/never").is(t, 200, map[string]any{"data.state": "unseen"})

		home := "/api/v1/pages/" + r.records[0].Id
		s.get(t, home).is(t, 200, map[string]any{
			"data.job_id": id, "data.url": o.url + "/", "data.title": "Home", "data.http_status": 200.0, "data.metadata": map[string]any{},
		})
		raw := s.get(t, home+"/raw")
		assert.Equal(t, document("Home", "/a", "/gone", "/print"), raw.body)
		assert.Contains(t, raw.header.Get("Content-Disposition"), "attachment")

		export := s.get(t, job+"/export?format=jsonl")
		assert.Equal(t, []string{"Home", "A"}, titlesIn(t, export.body))
		first, _, _ := strings.Cut(export.body, "\n")
		record := s.get(t, home).at("data").(map[string]any)
		for _, repeated := range []string{"website_name", "gcs_html_path", "gcs_documents", "created_at"} {
			assert.Contains(t, record, repeated)
			delete(record, repeated)
		}
		assert.JSONEq(t, string(must(json.Marshal(record))), first)
	})
}

func TestListsComeInPagesWithNoGapOrRepeat(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, hub(10))
		urls := numbered(o.url+"/p", 10)
		id := s.crawl(t, &newJob{Urls: urls}).Id
		for _, list := range []string{"pages", "urls"} {
			var listed, sizes []any
			for cursor, more := "", true; more; {
				page := s.get(t, "/api/v1/jobs/"+id+"/"+list+"?limit=4&cursor="+cursor)
				items, _ := page.at("data.items").([]any)
				listed, sizes = append(listed, each(items, func(item any) any { return item.(map[string]any)["url"] })...), append(sizes, len(items))
				cursor, more = page.at("data.next_cursor").(string)
			}
			assert.ElementsMatch(t, urls, listed, list)
			assert.Equal(t, []any{4, 4, 2}, sizes, list)
		}
		jobs := s.get(t, "/api/v1/jobs?status=completed&job_type=url_list&limit=1")
		jobs.is(t, 200, map[string]any{"data.page": 1.0, "data.limit": 1.0})
		assert.Len(t, jobs.at("data.items"), 1)
	})
}

func TestHealthNamesEachService(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		s.get(t, "/api/v1/health").is(t, 200, map[string]any{
			"data.status":   "healthy",
			"data.services": map[string]any{"database": "healthy", "redis": "healthy", "pubsub": "healthy", "gcs": "healthy"},
		})
	})
}

func TestConnectTakesPlainJSON(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		const service = "/trawl.v1.JobService/"
		created := s.post(t, service+"CreateJob", `{"urls": [%q]}`, serve(t, hub(0)).url)
		id, _ := created.at("job.id").(string)
		s.finish(t, id)
		s.post(t, service+"GetJob", `{"id": %q}`, id).is(t, 200, map[string]any{"job.job_type": "url_list", "job.status": "JOB_STATUS_COMPLETED"})
		s.post(t, service+"GetJob", `{"id": "none"}`).is(t, 404, map[string]any{"code": "not_found"})
		s.post(t, service+"GetJob", `{"job": %q}`, id).is(t, 400, map[string]any{"code": "invalid_argument"})
	})
}

func TestSpiderCrawlAnswersInTheModeAskedFor(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{"/": page("Home", "/a", "/gone"), "/a": page("A")})
		crawl := func(options string) answer {
			return s.post(t, "/spider/crawl", `{"seed_urls": [%q], %s %s}`, o.url, options, noRateLimit)
		}
		both := []any{o.url + "/", o.url + "/a"}
		crawl("").is(t, 200, map[string]any{
			"success": nil, "result.result_mode": "stats", "result.pages_crawled": 2.0, "result.pages_failed": 1.0,
			"result.stop_reason": "Frontier exhausted", "result.discovered_urls": nil, "state.active": false,
		})
		crawl(`"result_mode": "urls",`).is(t, 200, map[string]any{"result.discovered_urls": both, "result.urls_truncated": false})
		crawl(`"result_mode": "both", "max_urls": 1,`).is(t, 200, map[string]any{
			"result.pages_crawled": 2.0, "result.discovered_urls": both[:1], "result.urls_truncated": true,
		})
		unknown := crawl(`"result_mode": "all", "max_pages": 1,`)
		unknown.is(t, 200, map[string]any{"result.result_mode": "stats", "result.stop_reason": "Max pages reached"})
		assert.Len(t, unknown.at("warnings"), 1)
	})
}
