// Package crawl does one task over plain HTTP: it fetches a page or a sitemap, reads it, and says
// what came of it and what it leads to.
package crawl

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/budget"
	"github.com/trawl/trawl/functions/internal/polite"
	"github.com/trawl/trawl/functions/internal/runner"
	"github.com/trawl/trawl/shared/outcome"
)

// faultRest is how long a task waits after Postgres or Redis failed it.
const faultRest = 2 * time.Second

// Crawler makes the workers of batches.
type Crawler struct {
	frontier *frontier.Frontier
	client   *polite.Client
}

// New returns a crawler.
func New(f *frontier.Frontier, client *polite.Client) *Crawler {
	return &Crawler{frontier: f, client: client}
}

// Begin is a runner.Begin.
func (c *Crawler) Begin(ctx context.Context, batch *frontier.Batch) runner.Worker {
	return &worker{Session: c.client.Begin(ctx, batch), frontier: c.frontier, plan: batch.Plan}
}

type worker struct {
	*polite.Session
	frontier *frontier.Frontier
	plan     *frontier.Plan
	// warned is set once the batch has put a fault of Trawl's own in the job's log.
	warned atomic.Bool
}

// Work implements runner.Worker.
func (w *worker) Work(ctx context.Context, task frontier.Task, started func(), hold *budget.Hold) runner.Done {
	chain := w.Chain(task)
	chain.Started = started
	var (
		done runner.Done
		err  error
	)
	switch {
	case task.URL.IsZero():
		err = polite.Fail(outcome.InvalidURL, "the stored URL cannot be read")
	case task.Recorded:
		err = errRecorded
	case task.Kind == frontier.KindSitemap:
		done.Result, err = fetchSitemap(ctx, chain, task, hold)
	default:
		done, err = w.fetchPage(ctx, chain, task, hold)
	}
	if err != nil {
		done = runner.Done{Result: w.resultOf(ctx, err)}
	}
	done.HTTPStatus, done.Requests, done.Outage = chain.Status, chain.Requests, chain.Outage
	done.FinalURL, done.Hops = chain.Final, chain.Hops
	return done
}

// resultOf turns the error that ended a task into its result. Only what a site did is held against
// the task; for all else it is given back.
func (w *worker) resultOf(ctx context.Context, err error) frontier.Result {
	if stop, ok := errors.AsType[*polite.StopError](err); ok {
		return frontier.Result{State: stop.State, Reason: stop.Reason, Detail: stop.Detail, Retry: stop.Retry, NotBefore: stop.NotBefore}
	}
	result := frontier.Result{State: outcome.Open}
	if ctx.Err() == nil && !errors.Is(err, polite.ErrLater) {
		result.NotBefore = time.Now().Add(faultRest)
		if !errors.Is(err, budget.ErrNoRoom) && !w.warned.Swap(true) {
			result.Warning = "Requests are on hold: " + err.Error()
		}
	}
	return result
}
