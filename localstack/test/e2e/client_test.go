package e2e

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"connectrpc.com/connect"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/apijson"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/gen/trawl/v1/trawlv1connect"
)

type newJob = trawlv1.CreateJobRequest

// api is the generated client of one server.
type api struct {
	url    string
	client *http.Client
	jobs   trawlv1connect.JobServiceClient
	pages  trawlv1connect.PageServiceClient
	spider trawlv1connect.SpiderServiceClient
}

func apiAt(url string) api { return api{url: url}.as("") }

// as returns a client that sends a key or a token, or with "" none.
func (a api) as(credential string) api {
	client := &http.Client{Transport: bearer(credential)}
	return api{
		url:    a.url,
		client: client,
		jobs:   trawlv1connect.NewJobServiceClient(client, a.url),
		pages:  trawlv1connect.NewPageServiceClient(client, a.url),
		spider: trawlv1connect.NewSpiderServiceClient(client, a.url),
	}
}

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	if b != "" {
		r = r.Clone(r.Context())
		r.Header.Set("Authorization", "Bearer "+string(b))
	}
	return http.DefaultTransport.RoundTrip(r)
}

// limits returns a global_config whose retries come soon.
func limits(rps float64, concurrency int) string {
	return fmt.Sprintf(`{"rate_limit": {"requests_per_second": %g, "concurrent_pages": %d}, "retry": {"initial_delay": 0.2}}`, rps, concurrency)
}

func spider(seeds ...string) *newJob { return &newJob{SeedUrls: seeds} }

// start creates a job, with no rate limit unless it has a config, and returns its id.
func (a api) start(t testing.TB, req *newJob) string {
	t.Helper()
	req.GlobalConfig = cmp.Or(req.GlobalConfig, limits(0, 5))
	res, err := a.jobs.CreateJob(t.Context(), req)
	require.NoError(t, err)
	return res.Job.Id
}

func (a api) crawl(t testing.TB, req *newJob) result {
	t.Helper()
	return a.finish(t, a.start(t, req))
}

func (a api) cancel(t testing.TB, id string) {
	t.Helper()
	_, err := a.jobs.CancelJob(t.Context(), &trawlv1.CancelJobRequest{Id: id})
	require.NoError(t, err)
}

func (a api) why(t testing.TB, id, url string) *trawlv1.Outcome {
	t.Helper()
	res, err := a.jobs.ExplainUrl(t.Context(), &trawlv1.ExplainUrlRequest{Id: id, Url: url})
	require.NoError(t, err)
	return res.Outcome
}

// watch returns the job once it is as wanted.
func (a api) watch(t testing.TB, id string, wanted func(*trawlv1.Job) bool) (job *trawlv1.Job) {
	t.Helper()
	stream, err := a.jobs.WatchJob(patiently(t), &trawlv1.WatchJobRequest{Id: id})
	require.NoError(t, err)
	defer stream.Close()
	for stream.Receive() {
		if job = stream.Msg().Job; wanted(job) {
			return job
		}
	}
	t.Fatalf("the job never came to be as wanted: %v; it was last %v", stream.Err(), job)
	return nil
}

func ended(job *trawlv1.Job) bool { return job.CompletedAt != nil }

func hasStored(pages int64) func(*trawlv1.Job) bool {
	return func(job *trawlv1.Job) bool { return job.Counts.Stored >= pages }
}

// result is all that a job has left.
type result struct {
	*trawlv1.Job
	records []*trawlv1.Page
	// outcomes has the admitted URLs, and then the refused links.
	outcomes []*trawlv1.Outcome
}

// finish waits for a job to end, and audits it.
func (a api) finish(t testing.TB, id string) result {
	t.Helper()
	r := result{Job: a.watch(t, id, ended)}
	records, err := a.pages.ListPages(t.Context(), &trawlv1.ListPagesRequest{JobId: id, Limit: 1000})
	require.NoError(t, err)
	r.records = records.Items
	for _, state := range []trawlv1.UrlState{trawlv1.UrlState_URL_STATE_UNSPECIFIED, trawlv1.UrlState_URL_STATE_REFUSED} {
		for cursor := new(""); cursor != nil; {
			outcomes, err := a.jobs.ListUrls(t.Context(), &trawlv1.ListUrlsRequest{Id: id, State: state, Limit: 1000, Cursor: *cursor})
			require.NoError(t, err)
			r.outcomes, cursor = append(r.outcomes, outcomes.Items...), outcomes.NextCursor
		}
	}
	r.auditCounts(t)
	a.auditRecords(t, r)
	return r
}

// auditCounts checks that every URL has ended with a reason, and that the counters equal the rows.
func (r result) auditCounts(t testing.TB) {
	t.Helper()
	states, reasons, counted := map[string]int64{}, map[string]int64{}, map[string]int64{}
	for _, o := range r.outcomes {
		assert.NotEmpty(t, o.GetReason(), "%s has no reason", o.Url)
		states[apijson.Word(o.State)]++
		reasons[fate(o)]++
	}
	for _, c := range r.Counts.Reasons {
		counted[apijson.Word(c.State)+" "+c.Reason] = c.Count
	}
	assert.Equal(t, reasons, counted, "the counts by reason")
	c := r.Counts
	for state, count := range map[string]int64{
		"open": c.Open, "stored": c.Stored, "duplicate": c.Duplicate, "skipped": c.Skipped,
		"failed": c.Failed, "cancelled": c.Cancelled, "refused": c.Refused,
	} {
		assert.Equal(t, states[state], count, "the count of %s URLs", state)
	}
	assert.EqualValues(t, len(r.outcomes), c.Admitted+c.Refused)
	assert.Zero(t, c.Open+c.Active, "URLs are left open")
}

// auditRecords checks that each stored URL has one record, whose raw bytes can be read.
func (a api) auditRecords(t testing.TB, r result) {
	t.Helper()
	var stored []string
	for _, o := range r.outcomes {
		if o.State == trawlv1.UrlState_URL_STATE_STORED {
			stored = append(stored, o.Url+" "+o.GetPageId())
		}
	}
	assert.ElementsMatch(t, stored, each(r.records, func(p *trawlv1.Page) string { return p.Url + " " + p.Id }))
	seen := map[string]bool{}
	for _, record := range r.records {
		page := record.Url
		if r.JobType == "spider" {
			page = record.FinalUrl
		}
		assert.False(t, seen[page], "%s is recorded twice", page)
		seen[page] = true

		raw, err := a.pages.GetRawPage(t.Context(), &trawlv1.GetRawPageRequest{Id: record.Id})
		require.NoError(t, err, record.Url)
		assert.NotEmpty(t, raw.Body, record.Url)
	}
}

func (r result) titles() []string { return each(r.records, (*trawlv1.Page).GetTitle) }

func (r result) status() string { return apijson.Word(r.Status) }

// fates gives the fate of each of an origin's URLs, by path and query.
func (r result) fates(o *origin) map[string]string {
	fates := map[string]string{}
	for _, outcome := range r.outcomes {
		if target, ok := strings.CutPrefix(outcome.Url, o.url+"/"); ok {
			fates["/"+target] = fate(outcome)
		}
	}
	return fates
}

// fate is an outcome in two words, such as "failed http_404".
func fate(o *trawlv1.Outcome) string { return apijson.Word(o.State) + " " + o.GetReason() }

func patiently(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

// drain reads a stream to its end.
func drain[T any](t testing.TB, stream *connect.ServerStreamForClient[T]) (messages []*T) {
	t.Helper()
	defer stream.Close()
	for stream.Receive() {
		messages = append(messages, stream.Msg())
	}
	require.NoError(t, stream.Err())
	return messages
}
