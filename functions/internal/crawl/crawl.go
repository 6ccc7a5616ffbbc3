// Package crawl does one task: it gets a page or a sitemap by plain HTTP, a browser or a provider,
// or takes it from the archive, reads it, and says what came of it and what it leads to.
package crawl

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/budget"
	"github.com/trawl/trawl/functions/internal/document"
	"github.com/trawl/trawl/functions/internal/extract"
	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/obtain/polite"
	"github.com/trawl/trawl/functions/internal/obtain/provider"
	"github.com/trawl/trawl/functions/internal/runner"
	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/archive"
	"github.com/trawl/trawl/shared/errorlog"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/secrets"
	"github.com/trawl/trawl/shared/spend"
	"github.com/trawl/trawl/shared/workflow"
)

// faultRest is how long a task waits after Postgres, Redis or the archive failed it.
const faultRest = 2 * time.Second

// Crawler makes the workers of batches.
type Crawler struct {
	frontier  *frontier.Frontier
	client    *polite.Client
	archive   archive.Archive
	documents *document.Store
	programs  *programs
	habits    habits
	extractor *extract.Extractor
	// browser is nil outside the fleet, and provider unless the operator has one.
	browser  render.Browser
	provider *provider.Client
}

// Config is what a crawler works with.
type Config struct {
	Frontier  *frontier.Frontier
	Client    *polite.Client
	Archive   archive.Archive
	Secrets   *secrets.Store
	Browser   render.Browser
	Provider  *provider.Client
	Extractor *extract.Extractor
}

// New returns a crawler.
func New(c Config) *Crawler {
	return &Crawler{
		frontier: c.Frontier, client: c.Client, archive: c.Archive, browser: c.Browser, provider: c.Provider, extractor: c.Extractor,
		documents: document.NewStore(c.Frontier, c.Archive), programs: newPrograms(c.Secrets), habits: newHabits(),
	}
}

// Begin is a runner.Begin.
func (c *Crawler) Begin(ctx context.Context, batch *frontier.Batch) runner.Worker {
	w := &worker{Crawler: c, plan: batch.Plan}
	w.program, w.fault = c.programs.get(ctx, batch.Plan)
	w.unaffordable = sync.OnceValue(func() error {
		budget, err := c.frontier.Spend.Budget(ctx, batch.Plan.JobID)
		if limit := budget.Reached(); limit != nil {
			return limit
		}
		return err
	})
	w.Session = c.client.Begin(ctx, batch, w.program.Program)
	return w
}

type worker struct {
	*Crawler
	*polite.Session
	plan    *frontier.Plan
	program program
	// fault is why there is no program.
	fault error
	// unaffordable returns why a paid call would be refused, as of when the batch first asked. It saves
	// fetching pages that could not be finished.
	unaffordable func() error
	// parked holds the tabs that wait for a task, by its id.
	parked sync.Map
	// warned is set once the batch has put a fault of Trawl's own in the job's log.
	warned atomic.Bool
}

// Work implements runner.Worker.
func (w *worker) Work(ctx context.Context, task frontier.Task, started func(), hold *budget.Hold) runner.Done {
	if w.fault != nil {
		return runner.Done{Result: w.resultOf(ctx, w.fault)}
	}
	t := &pageTask{worker: w, task: task, hold: hold}
	t.unpark()
	defer t.closeTab()
	defer t.forgetPage()
	var err error
	t.request, err = t.makeRequest()
	t.request.FollowRedirects = t.request.FollowRedirects || task.Kind == frontier.KindSitemap
	t.chain = w.Chain(task, t.request)
	t.chain.Started, t.chain.Parsed = started, func() *page.Page { return t.html }

	var done runner.Done
	switch unready := t.mayExtract(); {
	case task.URL.IsZero():
		done.Result = w.resultOf(ctx, polite.Fail(outcome.InvalidURL, "the stored URL cannot be read"))
	case task.Recorded:
		done.Result = w.resultOf(ctx, errRecorded)
	case err != nil:
		done.Result = w.resultOf(ctx, stopOf(err, outcome.BadVariable))
	case unready != nil:
		done.Result = w.resultOf(ctx, unready)
	case task.Kind == frontier.KindSitemap:
		if done.Result, err = fetchSitemap(ctx, t.chain, task, hold); err != nil {
			done.Result = w.resultOf(ctx, err)
		}
	case len(w.plan.Config.Steps) > 0:
		done = t.runStep(ctx)
	default:
		if done, err = t.runPage(ctx); err != nil {
			done = runner.Done{Result: w.resultOf(ctx, err)}
		}
	}
	chain := t.chain
	done.HTTPStatus, done.Requests, done.Outage = chain.Status, chain.Requests, chain.Outage
	if done.State != outcome.Open || chain.Resumable() {
		done.FinalURL, done.Hops, done.Detour = chain.Final, chain.Hops, chain.Detour
	}
	if done.State == outcome.Failed {
		done.Scene = t.scene()
	}
	if done.Warning == "" && t.warning != "" {
		done.Warning = t.program.once(t.warning)
	}
	t.observe(&done)
	t.noteEmpty(&done.Result)
	t.noteClicks(&done.Result)
	w.program.conceal(&done.Result)
	t.park(&done)
	return done
}

// scene describes the task's last request, for the error log.
func (t *pageTask) scene() errorlog.Scene {
	tier := frontier.TierHTTP
	if t.chain.Lent {
		tier = frontier.TierProvider
	} else if t.inTab {
		tier = frontier.TierBrowser
	}
	return errorlog.Scene{Tier: string(tier), Headers: errorlog.SafeHeaders(t.chain.Header, t.program.Scrub)}
}

// resultOf turns the error that ended a task into its result. Only what a site did is held against
// the task; for all else it is given back.
func (w *worker) resultOf(ctx context.Context, err error) frontier.Result {
	if stop, ok := errors.AsType[*polite.StopError](err); ok {
		return frontier.Result{State: stop.State, Reason: stop.Reason, Detail: stop.Detail, Retry: stop.Retry, Fatal: stop.Fatal, NotBefore: stop.NotBefore, OriginDown: stop.OriginDown}
	}
	result := frontier.Result{State: outcome.Open}
	if escalate, ok := errors.AsType[escalateError](err); ok {
		result.Escalate = escalate.why
		return result
	}
	if _, result.Unpaid = errors.AsType[*spend.LimitError](err); result.Unpaid {
		return result
	}
	if lost, ok := errors.AsType[*render.Error](err); ok && ctx.Err() == nil {
		result.Lost, result.Detail = lost.Loss != render.Evicted, lost.Detail
		return result
	}
	if ctx.Err() == nil && !errors.Is(err, polite.ErrLater) {
		result.NotBefore = time.Now().Add(faultRest)
		if !errors.Is(err, budget.ErrNoRoom) && !w.warned.Swap(true) {
			result.Warning = "Requests are on hold: " + err.Error()
		}
	}
	return result
}

// stopOf turns an error of the job's program into a failure, for the given reason unless it has its own.
func stopOf(err error, reason outcome.Reason) *polite.StopError {
	if own, ok := errors.AsType[*workflow.Error](err); ok {
		reason = own.Reason
	}
	return failure(reason, err.Error())
}
