package e2e

import (
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	otlp "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/trawl/trawl/shared/weburl"
)

// collector receives spans over OTLP/HTTP.
type collector struct {
	mu    sync.Mutex
	spans []span
}

type span struct {
	trace, id, parent, name, service string
	attributes                       map[string]string
}

func (c *collector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var export otlp.ExportTraceServiceRequest
	if content, err := io.ReadAll(r.Body); err != nil || r.URL.Path != "/v1/traces" || proto.Unmarshal(content, &export) != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, process := range export.ResourceSpans {
		var service string
		for _, a := range process.Resource.Attributes {
			if a.Key == "service.name" {
				service = a.Value.GetStringValue()
			}
		}
		for _, s := range process.ScopeSpans[0].Spans {
			got := span{hex.EncodeToString(s.TraceId), hex.EncodeToString(s.SpanId), hex.EncodeToString(s.ParentSpanId), s.Name, service, map[string]string{}}
			for _, a := range s.Attributes {
				got.attributes[a.Key] = a.Value.GetStringValue()
			}
			c.spans = append(c.spans, got)
		}
	}
}

func (c *collector) find(wanted func(span) bool) (span, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.spans, wanted); i >= 0 {
		return c.spans[i], true
	}
	return span{}, false
}

// await waits for a span.
func (c *collector) await(t *testing.T, what string, wanted func(span) bool) (s span) {
	t.Helper()
	until(t, "the span of "+what, func() (found bool) { s, found = c.find(wanted); return found })
	return s
}

// figures returns a scrape's values by series.
func figures(t testing.TB, scrape answer) map[string]float64 {
	t.Helper()
	require.Equal(t, 200, scrape.status, scrape.body)
	values := map[string]float64{}
	for line := range strings.Lines(scrape.body) {
		if at := strings.LastIndex(line, " "); line[0] != '#' {
			values[line[:at]] = must(strconv.ParseFloat(strings.TrimSpace(line[at:]), 64))
		}
	}
	return values
}

// awaitFigures scrapes until the series have the given values.
func (a api) awaitFigures(t *testing.T, path string, want map[string]float64) {
	t.Helper()
	got := map[string]float64{}
	defer func() { assert.Equal(t, want, got) }()
	until(t, "the metrics", func() bool {
		all := figures(t, a.get(t, path))
		clear(got)
		for series := range want {
			if value, ok := all[series]; ok {
				got[series] = value
			}
		}
		return assert.ObjectsAreEqual(want, got)
	})
}

func TestASplitStackIsCountedTracedAndLogged(t *testing.T) {
	t.Parallel()
	const traceID, callerSpan = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
	traces := &collector{}
	endpoint := httptest.NewServer(traces)
	t.Cleanup(endpoint.Close)
	s := own(t, func(t testing.TB) func(*stack, string) error {
		start := split(0)(t)
		return func(s *stack, dir string) error {
			// Only what the caller asks for is sampled, and a function's counts wait for its end.
			s.env = []string{
				"OTEL_EXPORTER_OTLP_ENDPOINT=" + endpoint.URL, "OTEL_TRACES_SAMPLER=parentbased_always_off", "OTEL_BSP_SCHEDULE_DELAY=100",
				"TRAWL_METRICS_LISTEN=127.0.0.1:0", "METRICS_PUSH_INTERVAL=3600",
			}
			return start(s, dir)
		}
	})
	private := apiAt(must(s.server.says(`Metrics are at (\S+)/metrics\n`)))
	startFunction := func() (*process, api) {
		p := startCommand(t, command(s.bin, s.env, "function", "--listen", "127.0.0.1:0"))
		return p, apiAt("http://" + must(p.says(`"ready","address":"(\S+)"`)))
	}
	function, probes := startFunction()
	assert.Equal(t, "ok\n", probes.get(t, "/readyz").body)

	counted := map[string]float64{
		`crawl_jobs_total{website_id="",status="completed",job_type="spider"}`:       1,
		`crawl_duration_seconds_count{website_id="",step_name="",job_type="spider"}`: 1,
		`crawl_pages_total{website_id=""}`:                                           3,
		`crawl_errors_total{website_id="",error_type="http_4xx"}`:                    1,
		`dead_letters_total{error_type="http_4xx"}`:                                  1,
		`crawl_success_rate_sum{website_id="",job_type="spider"}`:                    3,
		`crawl_success_rate_count{website_id="",job_type="spider"}`:                  4,
		`duplicate_urls_skipped{website_id=""}`:                                      2,
		`fetch_responses_total{status_class="2xx"}`:                                  3,
		`content_size_bytes_bucket{website_id="",le="+Inf"}`:                         3,
		`parse_duration_seconds_count`:                                               3,
		`http_requests_total{method="POST",status_code="201"}`:                       1,
		`websocket_connections_total`:                                                1,
	}
	atStart := map[string]float64{}
	for series := range counted {
		atStart[series] = 0
	}
	atStart[`workers_active_count`], atStart[`dependency_up{service="database"}`], atStart[`dependency_up{service="pubsub"}`] = 1, 1, 1
	private.awaitFigures(t, "/metrics", atStart)

	o := serve(t, site{"/": page("Home", "/a", "/b", "/gone"), "/a": page("A", "/"), "/b": page("B", "/")})
	job := s.send(t, http.MethodPost, "/api/v1/jobs", fmt.Sprintf(`{"seed_urls": [%q], %s}`, o.url, noRateLimit), "Traceparent", "00-"+traceID+"-"+callerSpan+"-01")
	job.is(t, 201, nil)
	id := job.at("data.id").(string)
	s.openSocket(t, id, "?level=info").rest(websocket.StatusNormalClosure)

	// A page that another led to is in the caller's trace, and so is its commit.
	leaf := traces.await(t, "a URL", func(s span) bool { return s.attributes["url.full"] == o.url+"/a" })
	var way []string
	for at := leaf; ; at = traces.await(t, "a parent", func(s span) bool { return s.id == at.parent }) {
		assert.Equal(t, traceID, at.trace)
		if way = append(way, at.service+" "+at.name); at.parent == callerSpan {
			break
		}
	}
	assert.Equal(t, []string{
		"trawl-function url", "trawl-function batch", "trawl-controlplane publish", "trawl-controlplane create job", "trawl-controlplane POST",
	}, way)
	for _, name := range []string{"archive", "commit"} {
		traces.await(t, name, func(s span) bool { return s.name == name && s.parent == leaf.parent })
	}
	_, stray := traces.find(func(s span) bool { return s.trace != traceID })
	assert.False(t, stray, "the sampler should drop all else")

	// What a function has counted outlives it.
	function.stop()
	line := answer{body: must(function.says(`\{.*"an attempt at a URL failed".*/gone".*\}`))}
	assert.Equal(t, []any{traceID, id, must(weburl.Parse(o.url + "/gone")).ID()}, []any{line.at("trace_id"), line.at("job_id"), line.at("url_id")})
	counted[`workers_active_count`], counted[`active_websocket_connections`] = 0, 0
	s.awaitFigures(t, "/api/v1/metrics", counted)

	// With no function, work is seen to wait.
	s.start(t, spider(o.url))
	until(t, "the lag to grow", func() bool {
		return figures(t, private.get(t, "/metrics"))[`pubsub_lag_seconds{topic="functions"}`] > 0
	})

	conn := must(pgx.Connect(t.Context(), s.postgres.URL()))
	must(conn.Exec(t.Context(), `INSERT INTO backups VALUES (to_timestamp(1700000000))`))
	require.NoError(t, conn.Close(t.Context()))
	private.awaitFigures(t, "/metrics", map[string]float64{`backup_last_success_timestamp_seconds`: 1700000000})

	// Without Postgres the processes live, are not ready, and can say why.
	_, probes = startFunction()
	require.NoError(t, s.postgres.Stop())
	s.postgres = nil
	for _, process := range []api{s.api, probes} {
		until(t, "readiness to fail", func() bool { return process.get(t, "/readyz").status == 503 })
		assert.Equal(t, "Postgres does not answer\n", process.get(t, "/readyz").body)
		assert.Equal(t, 200, process.get(t, "/livez").status)
	}
	private.awaitFigures(t, "/metrics", map[string]float64{
		`dependency_up{service="database"}`: 0, `dependency_up{service="redis"}`: 1, `crawl_pages_total{website_id=""}`: 3,
	})
	until(t, "a failed connection to be counted", func() bool { return figures(t, private.get(t, "/metrics"))[`database_connection_errors_total`] > 0 })
}

func TestALargeJobsLaterBatchesHaveTracesOfTheirOwn(t *testing.T) {
	c, traces := newCLI(t), &collector{}
	endpoint := httptest.NewServer(traces)
	t.Cleanup(endpoint.Close)
	c.env = []string{"OTEL_EXPORTER_OTLP_ENDPOINT=" + endpoint.URL}
	// The seed's links to other sites use up the job's first thousand URLs at no cost.
	o := serve(t, site{"/": page("Home", append(numbered(serveForbidden(t, site{}).url+"/p", 1000), "/late")...), "/late": page("Late")})
	c.run(0, "crawl", o.url, "--rps", "0")

	// The command has exported them all before it ended.
	job, made := traces.find(func(s span) bool { return s.name == "create job" })
	seed, _ := traces.find(func(s span) bool { return s.attributes["url.full"] == o.url+"/" })
	late, fetched := traces.find(func(s span) bool { return s.attributes["url.full"] == o.url+"/late" })
	require.True(t, made && fetched)
	assert.Equal(t, job.trace, seed.trace)
	assert.NotEqual(t, job.trace, late.trace)
	assert.Equal(t, job.attributes["job_id"], late.attributes["job_id"])
}
