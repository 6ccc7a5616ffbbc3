package e2e

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

const (
	loadWebsites = 100
	// loadRate is a ceiling. Requests are evenly spaced and lost time is never made up, so a site
	// that is to get 5 a second needs a little more.
	loadRate     = 5.5
	loadWarmUp   = 8 * time.Second
	loadTime     = 30 * time.Second
	loadWatchers = 10
)

// BenchmarkHundredWebsites runs a list-to-detail workflow on each of 100 hosts, for 5 pages a
// second. Meanwhile it measures the rate that each host sees, API reads, the time from a log line's
// writing to its watcher, and a cancel; at the end, the cancel of all 100 jobs.
func BenchmarkHundredWebsites(b *testing.B) {
	for name, w := range map[string]way{"embedded": embedded, "split": split(2)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				runLoad(b, own(b, w))
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

func runLoad(b *testing.B, s *stack) {
	var (
		served [loadWebsites]atomic.Int64
		jobs   []string
	)
	for i := range served {
		jobs = append(jobs, startEndlessWebsite(b, s, &served[i]))
	}
	time.Sleep(loadWarmUp)

	ctx, stop := context.WithTimeout(b.Context(), loadTime)
	defer stop()
	var (
		measuring  sync.WaitGroup
		reads, lag []time.Duration
		mu         sync.Mutex
	)
	for i := range served {
		served[i].Store(0)
	}
	measuring.Go(func() { reads = timeReads(ctx, b, s, jobs) })
	for _, id := range jobs[:loadWatchers] {
		measuring.Go(func() {
			lines := timeLogLines(ctx, s, id)
			mu.Lock()
			defer mu.Unlock()
			lag = append(lag, lines...)
		})
	}
	stuckCancel := timeCancel(b, s, s.stuck(b))
	<-ctx.Done()
	var rates []float64
	for i := range served {
		rates = append(rates, float64(served[i].Load())/loadTime.Seconds())
	}
	measuring.Wait()
	slices.Sort(rates)

	b.ReportMetric(rates[0], "slowest-site-pages/s")
	b.ReportMetric(rates[len(rates)/2], "median-site-pages/s")
	b.ReportMetric(p95(b, reads), "read-p95-ms")
	b.ReportMetric(p95(b, lag), "log-p95-ms")
	b.ReportMetric(stuckCancel.Seconds(), "cancel-stuck-s")
	b.ReportMetric(timeCancel(b, s, jobs...).Seconds(), "cancel-all-s")
}

// startEndlessWebsite serves lists of 20 pages of about 15 kB, and starts a job on them.
func startEndlessWebsite(b *testing.B, s *stack, served *atomic.Int64) (job string) {
	server := &httptest.Server{Listener: listenAllowed(b), Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		served.Add(1)
		var page strings.Builder
		if r.URL.Path == "/list" {
			for i := range 20 {
				fmt.Fprintf(&page, `<li><a href="/item/%s-%d">Item</a></li>`, r.FormValue("page"), i)
			}
		} else {
			fmt.Fprintf(&page, "<h1>%s</h1><article>", r.URL.Path)
			page.Grow(16 << 10) // the sites share the crawler's cores
			rest := ` of <a href="/">` + r.URL.Path + `</a> applies to every tender opened after its date.</p>`
			for i := range 150 {
				page.WriteString("<p>Clause ")
				page.WriteString(strconv.Itoa(i))
				page.WriteString(rest)
			}
		}
		html(page.String())(w, r)
	})}}
	server.Start()
	b.Cleanup(server.Close)
	created := s.post(b, "/api/v1/websites", `{"name": %[1]q, "base_url": %[1]q, "config": {"global_config": %[2]s, "steps": [
		{"name": "list", "type": "crawl", "config": {"url": "%[1]s/list?page=1", "pagination": {"type": "page_based", "max_pages": 1000},
			"extraction": {"item_selector": "li", "fields": {"detail_url": {"selector": "a", "attribute": "href"}}}}},
		{"name": "item", "type": "scrape", "input_from": "list.detail_urls", "selectors": {"title": "h1", "content": "article"}}]}}`,
		server.URL, limits(loadRate, 5))
	require.Equal(b, http.StatusCreated, created.status, created.body)
	return s.post(b, "/api/v1/jobs/trigger/"+created.at("data.id").(string), "").at("data.id").(string)
}

// timeReads makes about 20 reads a second, of the kinds that a dashboard makes.
func timeReads(ctx context.Context, b *testing.B, s *stack, jobs []string) (took []time.Duration) {
	for i := 0; ctx.Err() == nil; i++ {
		job := "/api/v1/jobs/" + jobs[i/5%len(jobs)]
		path := []string{job, job + "/pages?limit=20", job + "/logs?limit=100", "/api/v1/jobs?status=running", "/api/v1/websites"}[i%5]
		start := time.Now()
		if got := s.get(b, path); got.status != http.StatusOK {
			b.Errorf("%s: %s", path, got.body)
		}
		took = append(took, time.Since(start))
		time.Sleep(50 * time.Millisecond)
	}
	return took
}

func timeLogLines(ctx context.Context, s *stack, id string) (lag []time.Duration) {
	start := time.Now()
	stream, err := s.jobs.StreamLogs(ctx, &trawlv1.StreamLogsRequest{Id: id})
	if err != nil {
		return nil
	}
	defer stream.Close()
	for stream.Receive() {
		if written := stream.Msg().Entry.CreatedAt.AsTime(); written.After(start) {
			lag = append(lag, time.Since(written))
		}
	}
	return lag
}

// timeCancel returns the time from the first cancel until every job is cancelled, with records kept.
func timeCancel(b *testing.B, s *stack, jobs ...string) time.Duration {
	start := time.Now()
	for _, id := range jobs {
		s.cancel(b, id)
	}
	for _, id := range jobs {
		job := s.watch(b, id, ended)
		require.Equal(b, trawlv1.JobStatus_JOB_STATUS_CANCELLED, job.Status)
		require.Positive(b, job.Counts.Records)
	}
	return time.Since(start)
}

func p95(b *testing.B, times []time.Duration) (milliseconds float64) {
	require.NotEmpty(b, times)
	slices.Sort(times)
	return times[len(times)*95/100].Seconds() * 1000
}
