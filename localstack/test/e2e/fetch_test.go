package e2e

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func TestOnePageIsFetchedAndAnsweredWithItsRecord(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{"/kettle": with("ETag", `"1"`, kettle("19.00"))})
		first := s.post(t, "/api/v1/crawl", `{"url": "%s/kettle", "markdown": true}`, o.url)
		first.is(t, 200, map[string]any{
			"data.title": "Kettle", "data.description": "It boils.", "data.lang": "en", "data.og.type": "product", "data.canonical_url": o.url + "/kettle",
			"data.class_label": "product", "data.product.price": "19.00", "data.product.currency": "EUR", "data.product.gtin": "",
		})
		assert.Contains(t, first.at("data.markdown"), "[manual]("+o.url+"/manual)")
		assert.Len(t, first.at("data.json_ld"), 1)
		job := first.at("data.job_id").(string)
		s.get(t, "/api/v1/jobs/"+job).is(t, 200, map[string]any{"data.job_type": "fetch", "data.status": "completed"})
		assert.EqualValues(t, 10, s.finish(t, job).Priority)
		exported := s.get(t, "/api/v1/jobs/"+job+"/export").at
		for _, field := range []string{"markdown", "og", "headings", "json_ld", "microdata", "word_count", "links_out", "topics", "product", "author"} {
			assert.NotNil(t, exported(field), field)
			assert.Equal(t, first.at("data."+field), exported(field), field)
		}

		again, err := s.pages.FetchPage(t.Context(), &trawlv1.FetchPageRequest{Url: o.url + "/kettle"})
		require.NoError(t, err)
		assert.Equal(t, "unchanged", again.Page.Change)
		assert.Nil(t, again.Page.Markdown)
		require.Len(t, o.got("/kettle"), 2)
		assert.Empty(t, o.got("/kettle")[1].header.Get("If-None-Match"))
		assert.Empty(t, o.got("/manual"))
	})
}

func TestAFetchThatGivesNoRecordSaysWhyAtOnce(t *testing.T) {
	t.Parallel()
	s, forbidden := sharedEmbedded(t), serveForbidden(t, hub(0))
	o := serve(t, site{"/robots.txt": disallow("/crew"), "/down": status(503), "/busy": with("Retry-After", "600", status(429))})
	for _, c := range []struct {
		url, code, reason string
		status            int
	}{
		{o.url + "/gone", "FETCH_FAILED", "http_404", 502},
		{o.url + "/down", "FETCH_FAILED", "http_503", 502},
		{o.url + "/crew", "FETCH_REFUSED", "robots_disallowed", 422},
		{forbidden.url, "FETCH_REFUSED", "address_blocked", 422},
		{serveNothing(t).url, "FETCH_FAILED", "connection_error", 502},
		{o.url + "/busy", "FETCH_FAILED", "http_429", 502},
		{o.url + "/later", "FETCH_FAILED", "host_unavailable", 502},
	} {
		reply := s.post(t, "/api/v1/crawl", `{"url": %q}`, c.url)
		reply.is(t, c.status, map[string]any{"error.code": c.code, "error.details.reason": c.reason})
		job := s.watch(t, reply.at("error.details.job_id").(string), ended)
		assert.Contains(t, reply.at("error.message"), job.Id)
	}
	assert.Len(t, o.got("/down"), 1)
	assert.Empty(t, forbidden.got("/"))
	for _, request := range []string{`{}`, `{"url": "ftp://a.test"}`, `{"url": "` + o.url + `", "method": "post"}`} {
		s.post(t, "/api/v1/crawl", "%s", request).is(t, 400, map[string]any{"error.code": "INVALID_REQUEST"})
	}
}

// hanging serves a page that never comes, and closes the channel when that is asked for.
func hanging(t *testing.T) (*origin, <-chan struct{}) {
	asked, arrive := context.WithCancel(context.Background())
	t.Cleanup(arrive)
	return serve(t, site{"/": func(_ http.ResponseWriter, r *http.Request) {
		arrive()
		<-r.Context().Done()
	}}), asked.Done()
}

func TestAFetchIsCancelledWhenItsCallerLeaves(t *testing.T) {
	t.Parallel()
	s := sharedEmbedded(t)
	o, asked := hanging(t)
	p := start(t, "fetch", o.url, "--server", s.url)
	await(t, asked, "the request")
	p.interrupt(t)
	p.exitsWith(t, 130)

	jobs, err := s.jobs.ListJobs(t.Context(), &trawlv1.ListJobsRequest{JobType: "fetch", Limit: 1000})
	require.NoError(t, err)
	ids := map[string]string{}
	for _, job := range jobs.Items {
		ids[job.GetSeedUrl()] = job.Id
	}
	assert.Equal(t, "cancelled", s.finish(t, ids[o.url+"/"]).status())
}

func TestTheFetchCommandReachesTheHostThatItNames(t *testing.T) {
	c := newCLI(t)
	c.up() // keeps the servers running between commands, and allows no private address
	o := serve(t, site{"/kettle": kettle("19.00")})
	assert.Equal(t, "19.00", answer{body: c.run(0, "fetch", o.url+"/kettle").stdout.String()}.at("product.price"))

	file := filepath.Join(c.dir, "page.md")
	assert.Contains(t, c.run(1, "fetch", o.url+"/gone", "-o", file).stderr.String(), "http_404")
	assert.NoFileExists(t, file)
	c.run(0, "fetch", o.url+"/kettle", "-o", file)
	assert.Contains(t, string(must(os.ReadFile(file))), "**two minutes**")
	assert.Contains(t, c.run(2, "fetch", o.url, "--method", "post").stderr.String(), "--method")

	slow, asked := hanging(t)
	p := c.start("fetch", slow.url)
	await(t, asked, "the request")
	p.interrupt(t)
	p.exitsWith(t, 130)
	assert.Contains(t, answer{body: c.run(0, "jobs", "show", "last", "--json").stdout.String()}.at("status"), "cancel")
}
