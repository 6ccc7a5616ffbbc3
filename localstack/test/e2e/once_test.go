package e2e

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"connectrpc.com/connect"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func (a api) postKeyed(t testing.TB, key, path, content string) answer {
	t.Helper()
	return a.send(t, http.MethodPost, path, content, "Idempotency-Key", key)
}

// made names all that a reply says was created.
func (a answer) made() string {
	made := fmt.Sprint(a.at("job_id"), a.at("data.job_id"), a.at("data.schedule_id"))
	jobs, _ := a.at("data.jobs").([]any)
	for _, job := range jobs {
		made += fmt.Sprint(job.(map[string]any)["id"])
	}
	return made
}

func TestARepeatedCallMakesNothingNew(t *testing.T) {
	t.Parallel()
	s := own(t, embedded) // so that its jobs can be counted
	home := serve(t, site{"/": page("/", "/dead")}).url
	var sites []any
	for _, name := range []string{"one", "two"} {
		sites = append(sites, s.post(t, "/api/v1/websites", `{"name": %q, "base_url": %q, "config": {%s, "schedule": {"enabled": false},
			"steps": [{"name": "read", "type": "scrape", "config": {"url": %[2]q}, "selectors": {"title": "title"}}]}}`, name, serve(t, site{"/": page(name)}).url, noRateLimit).at("data.id"))
	}
	parent := s.crawl(t, spider(home)).Id
	count := func(what string) int { return len(s.get(t, "/api/v1/"+what+"?limit=1000").at("data.items").([]any)) }
	jobs, schedules := count("jobs"), count("schedules")

	for path, body := range map[string]string{
		"/api/v1/jobs":                                fmt.Sprintf(`{"urls": [%q], %s}`, home, noRateLimit),
		"/api/v1/crawl/batch":                         fmt.Sprintf(`{"urls": [%q], %s}`, home, noRateLimit),
		"/api/v1/crawl/upload":                        home + "\n",
		"/api/v1/crawl":                               fmt.Sprintf(`{"url": %q}`, home),
		"/spider/crawl":                               fmt.Sprintf(`{"seed_urls": [%q], %s}`, home, noRateLimit),
		"/api/v1/jobs/submit":                         fmt.Sprintf(`{"website_ids": [%q, %q]}`, sites...),
		"/api/v1/jobs/submit-seed":                    fmt.Sprintf(`{"website_id": %q, "seed_url": %q, "schedule": {"every": "14d"}}`, sites[0], home),
		fmt.Sprint("/api/v1/jobs/trigger/", sites[1]): "",
		"/api/v1/jobs/" + parent + "/retry":           "",
		"/api/v1/jobs/" + parent + "/reextract":       "",
	} {
		key, replies := rand.Text(), make([]answer, 4)
		var calls sync.WaitGroup
		for i := range replies {
			calls.Go(func() { replies[i] = s.postKeyed(t, key, path, body) })
		}
		calls.Wait()
		late := s.postKeyed(t, key, path, body)
		require.Less(t, late.status, 300, late.body)
		for _, reply := range replies {
			assert.Equal(t, late.made(), reply.made(), reply.body)
		}
		jobs += 1 + strings.Count(body, "website_ids")
		assert.Equal(t, jobs, count("jobs"), path)
		s.postKeyed(t, key, "/api/v1/jobs", `{"input_open": true}`).is(t, 422, map[string]any{"error.code": "IDEMPOTENCY_KEY_REUSED"})
	}
	assert.Equal(t, schedules+1, count("schedules"))

	for range 2 {
		reply := s.send(t, http.MethodPut, fmt.Sprint("/api/v1/websites/", sites[0]), `{"recrawl": true}`, "Idempotency-Key", "recrawl")
		assert.NotEmpty(t, reply.at("data.recrawl_job_id"), reply.body)
	}
	assert.Equal(t, jobs+1, count("jobs"))
}

func TestAKeyHoldsAcrossRESTAndConnectAndIsFreeAfterARefusal(t *testing.T) {
	t.Parallel()
	s, key, home := sharedEmbedded(t), rand.Text(), serve(t, site{"/": page("/")}).url
	s.postKeyed(t, key, "/api/v1/jobs", `{"priority": 11}`).is(t, 400, nil)
	s.postKeyed(t, strings.Repeat("k", 256), "/api/v1/jobs", `{"input_open": true}`).is(t, 400, nil)
	id := s.postKeyed(t, key, "/api/v1/jobs", fmt.Sprintf(`{"urls": [%q]}`, home)).at("data.id")

	ctx, call := connect.NewClientContext(t.Context())
	call.RequestHeader().Set("Idempotency-Key", key)
	again, err := s.jobs.CreateJob(ctx, &newJob{Urls: []string{home}})
	require.NoError(t, err)
	assert.Equal(t, id, again.Job.Id)
}

func TestAKeyIsForOneFile(t *testing.T) {
	t.Parallel()
	s, key, home := sharedEmbedded(t), rand.Text(), serve(t, site{"*": page("any")}).url
	require.Less(t, s.postKeyed(t, key, "/api/v1/crawl/upload", home+"\n"+home+"/a\n").status, 300)
	s.postKeyed(t, key, "/api/v1/crawl/upload", home+"\n"+home+"/b\n").is(t, 422, map[string]any{"error.code": "IDEMPOTENCY_KEY_REUSED"})
}

func TestACallerWithAKeyCanComeBackForItsPage(t *testing.T) {
	t.Parallel()
	asked, left := make(chan struct{}), make(chan struct{})
	o := serve(t, site{"/": func(w http.ResponseWriter, r *http.Request) { close(asked); <-left; page("late")(w, r) }})
	s, key := sharedEmbedded(t), rand.Text()
	leaving, leave := context.WithCancel(t.Context())
	ctx, call := connect.NewClientContext(leaving)
	call.RequestHeader().Set("Idempotency-Key", key)
	go func() { <-asked; leave() }()
	_, err := s.pages.FetchPage(ctx, &trawlv1.FetchPageRequest{Url: o.url})
	close(left)
	require.ErrorIs(t, err, context.Canceled)

	reply := s.postKeyed(t, key, "/api/v1/crawl", fmt.Sprintf(`{"url": %q}`, o.url))
	reply.is(t, 200, map[string]any{"data.title": "late"})
	assert.Equal(t, "completed", s.finish(t, reply.at("data.job_id").(string)).status())
}

func TestStatusAnswersAsTheJobsRouteDoes(t *testing.T) {
	t.Parallel()
	s := sharedEmbedded(t)
	for _, id := range []string{s.crawl(t, spider(serve(t, site{"/": page("/")}).url)).Id, "none"} {
		want, got := s.get(t, "/api/v1/jobs/"+id), s.get(t, "/status?job_id="+id)
		assert.Equal(t, want.status, got.status)
		assert.JSONEq(t, want.body, got.body)
	}
	s.get(t, "/status").is(t, 400, map[string]any{"error.code": "INVALID_REQUEST"})
}
