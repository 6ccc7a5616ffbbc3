package runner_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/bodymem"
	"github.com/trawl/trawl/functions/internal/redact"
	"github.com/trawl/trawl/functions/internal/runner"
	"github.com/trawl/trawl/localstack/test/servertest"
	"github.com/trawl/trawl/localstack/test/servertest/frontiertest"
	"github.com/trawl/trawl/shared/archive"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/queue"
	"github.com/trawl/trawl/shared/warc"
	"github.com/trawl/trawl/shared/workflow"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// worker makes up a page for each task, with no request, and panics on /bug.
type worker struct{ program *workflow.Program }

func (worker) News() frontier.Report { return frontier.Report{} }

const secret = "Vb7Qn2Xc9Lk4Wd6H"

func (w worker) Scrub(text string) string { return w.program.Scrub(text) }

func (w worker) Work(_ context.Context, task frontier.Task, _ func(), _ *bodymem.Reservation) (redact.Result, runner.Settled) {
	if task.URL.Path() == "/bug" {
		panic("no such key: " + secret)
	}
	page := &frontier.Response{FetchedAt: time.Now()}
	result := frontier.Result{State: outcome.Stored, HTTPStatus: 200, Response: page, Items: []frontier.Item{{}}}
	return redact.Apply(w.program, redact.Draft{Result: result, Archive: &warc.Response{URL: task.URL.String(), Status: 200, Body: []byte(task.URL.Path())}}), nil
}

// fakeArchive lets a test decide the result of each write.
type fakeArchive struct {
	archive.Archive
	put func() error
}

func (a fakeArchive) Put(_ context.Context, name string, _ []byte) (string, error) {
	return name, a.put()
}

// bench is a job of one batch, and a runner to give it to.
type bench struct {
	*testing.T
	frontier *frontier.Frontier
	job      frontier.Job
	ticket   []byte
	log      *slog.Logger
}

func newBench(t *testing.T, paths ...string) *bench {
	t.Parallel()
	b := &bench{T: t, log: slog.New(slog.NewTextHandler(t.Output(), nil))}
	db := servertest.Pool(t)
	b.frontier = frontiertest.Server(t, db, b.log)

	job := frontier.NewJob{Tenant: database.DefaultTenant, Config: config.NewList(), Metadata: "{}", Input: frontier.Input{End: frontier.InputComplete}}
	for _, path := range paths {
		job.Input.URLs = append(job.Input.URLs, "https://example.test"+path)
	}
	var err error
	b.job, err = b.frontier.Create(t.Context(), job)
	require.NoError(t, err)

	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	var dispatching sync.WaitGroup
	q := queue.NewMemory()
	dispatching.Go(func() { b.frontier.Dispatch(ctx, q) })
	require.NoError(t, q.Receive(ctx, queue.Functions, 1, func(_ context.Context, ticket []byte) error {
		b.ticket = ticket
		stop()
		return nil
	}))
	dispatching.Wait()
	return b
}

// handle runs the batch, and returns the outcomes by URL.
func (b *bench) handle(ctx context.Context, put func() error) map[string]frontier.Outcome {
	begin := func(_ context.Context, batch *frontier.Batch) runner.Worker {
		program, err := workflow.Compile(&batch.Plan.Config, nil)
		require.NoError(b, err)
		program.HideGranted("token", secret)
		return worker{program}
	}
	require.NoError(b, runner.New(b.frontier.Work, b.frontier.Telemetry, fakeArchive{put: put}, begin, runner.Options{}, b.log).Handle(ctx, b.ticket))
	outcomes, err := b.frontier.Outcomes(b.Context(), b.job, frontier.OutcomeFilter{Limit: 10})
	require.NoError(b, err)
	byURL := map[string]frontier.Outcome{}
	for _, o := range outcomes {
		byURL[o.URL] = o
	}
	return byURL
}

const pageURL = "https://example.test/page"

func TestAPanicFailsOneURL(t *testing.T) {
	outcomes := newBench(t, "/bug", "/page").handle(t.Context(), func() error { return nil })
	assert.Equal(t, outcome.InternalError, outcomes["https://example.test/bug"].Reason)
	assert.Equal(t, outcome.Stored, outcomes[pageURL].State)
}

func TestAPanicGivesAwayNoSecret(t *testing.T) {
	b := newBench(t, "/bug")
	var logged bytes.Buffer
	b.log = slog.New(slog.NewTextHandler(&logged, nil))
	detail := b.handle(t.Context(), func() error { return nil })["https://example.test/bug"].Detail
	for _, text := range []string{detail, logged.String()} {
		assert.Contains(t, text, "no such key")
		assert.NotContains(t, text, secret)
	}
}

func TestAShortOutageOfTheArchiveCostsNoFetch(t *testing.T) {
	var writes atomic.Int32
	outcomes := newBench(t, "/page").handle(t.Context(), func() error {
		if writes.Add(1) < 3 {
			return errors.New("unavailable")
		}
		return nil
	})
	assert.Equal(t, outcome.Stored, outcomes[pageURL].State)
}

func TestAPageThatCannotBeArchivedIsGivenBackAtNoCost(t *testing.T) {
	ctx, shutDown := context.WithCancel(t.Context())
	defer shutDown()
	page := newBench(t, "/page").handle(ctx, func() error {
		shutDown() // spares the test the runner's persistence
		return errors.New("no space left")
	})[pageURL]
	assert.Equal(t, outcome.Open, page.State)
	assert.Zero(t, page.Attempts)
	assert.Nil(t, page.PageID)
}

func TestATicketDeliveredAgainIsNotWorkedOn(t *testing.T) {
	b, writes := newBench(t, "/page"), 0
	for range 2 {
		b.handle(t.Context(), func() error { writes++; return nil })
	}
	assert.Equal(t, 1, writes)
}
