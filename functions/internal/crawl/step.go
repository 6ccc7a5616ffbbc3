package crawl

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/obtain/fetch"
	"github.com/trawl/trawl/functions/internal/obtain/polite"
	"github.com/trawl/trawl/functions/internal/runner"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

func (t *pageTask) stepTask() workflow.Task {
	return workflow.Task{Step: t.task.Step, URL: t.task.URL, Input: t.task.Input}
}

// runStep does a task of a workflow, within its step's time.
func (t *pageTask) runStep(ctx context.Context) runner.Done {
	bounded := ctx
	if !t.task.Deadline.IsZero() && t.plan.Config.Mode != config.ModeReextract {
		var cancel context.CancelFunc
		bounded, cancel = context.WithDeadline(ctx, t.task.Deadline)
		defer cancel()
	}
	done, err := t.readStep(bounded)
	if err == nil {
		return done
	}
	if ctx.Err() == nil && bounded.Err() != nil {
		step := &t.plan.Config.Steps[t.task.Step]
		err = polite.Fail(outcome.StepTimeout, fmt.Sprintf("the step %q passed its timeout of %s", step.Name, step.Timeout.Duration().Round(time.Millisecond)))
	}
	failed := runner.Done{Result: t.resultOf(ctx, err)}
	if failed.State != outcome.Open {
		// The response is kept, so that a re-extraction can mend what a selector missed.
		failed.Response, failed.Raw, failed.CheckedAt, failed.Fill = done.Response, done.Raw, done.CheckedAt, done.Fill
		t.miss(&failed.Result)
	}
	return failed
}

// readStep returns, even with an error, the response and the fill rates if it got that far.
func (t *pageTask) readStep(ctx context.Context) (done runner.Done, err error) {
	if err := ctx.Err(); err != nil {
		return done, err
	}
	t.chain.Read, t.chain.Refresh = t.readAnswer, t.refresh
	t.stop = ctx.Done()
	reply, err := t.obtain(ctx)
	if t.answer.err != nil && ctx.Err() != nil { // the selectors were stopped, which is no fault of the page
		err = ctx.Err()
	}
	if err != nil {
		return done, err
	}
	done = t.stored(reply)
	yield, err := t.answer.yield, t.answer.err
	if t.download {
		yield, err = t.program.Downloaded(t.stepTask(), reply.URL)
	}
	done.Fill = frontier.Fill{Items: yield.ItemCount, Filled: yield.Filled}
	if err != nil {
		stop := stopOf(err, outcome.BadContent)
		if t.isShell() {
			stop.Detail += `; the page is an empty script shell, so try "method": "auto"`
		}
		return done, stop
	}
	if _, none := t.answer.matched(); none && yield.ItemCount == 1 && !t.download && !t.isShell() && sentAway(t.task.URL, reply.URL) {
		return done, polite.Fail(outcome.BadContent, "it redirects to "+reply.URL.String()+", where no selector matched")
	}
	if t.source == outcome.Fetched && !t.plan.Config.Final(t.task.Step) && !t.isShell() {
		done.Reason = outcome.Listed
	}
	if yield.Unexplained && !t.isShell() {
		done.Reason = outcome.NoItems
	}
	done.ShortPrint = t.shortPrint(reply, yield.Items)
	t.lead(&done.Result, yield)
	t.noteUnscrolled(&done.Result)
	done.Items, err = t.records(ctx, reply, yield.Items)
	return done, err
}

// noteUnscrolled owns up to a list that may have more than max_scrolls brought.
func (t *pageTask) noteUnscrolled(r *frontier.Result) {
	if t.unscrolled {
		r.Limited = true
		r.Warning = cmp.Or(r.Warning, t.program.once("A page was still growing after infinite_scroll.max_scrolls, so it may have more; raise that to get the rest"))
	}
}

// readAnswer reads whatever may be text. APIs give JSON all sorts of types.
func (t *pageTask) readAnswer(ctx context.Context, u weburl.URL, response *fetch.Response) ([]byte, error) {
	if err := t.sniff(response); err != nil {
		return nil, err
	}
	switch {
	case t.request.Render != nil && !t.request.JSON && t.plan.Config.Final(t.task.Step) && t.isDownload(u, response):
		return nil, t.keepDownload(ctx, u, response)
	case t.kind == page.Other && !t.request.JSON:
		contentType := cmp.Or(response.Header.Get("Content-Type"), "of no stated type")
		return nil, polite.Fail(outcome.BadContent, fmt.Sprintf("its content is %.100s, not HTML; to store a file, select its link in a field named documents", contentType))
	}
	return t.hold.ReadAll(ctx, response, maxPage)
}

// miss adds what follows from a task that gave no page: the end of a list, or what an optional
// step passes on.
func (t *pageTask) miss(r *frontier.Result) {
	status := t.chain.Status
	switch r.Reason {
	case outcome.Soft404:
		status = http.StatusNotFound
	case outcome.AuthFailed: // the status may be the login page's own
		status = http.StatusUnauthorized
	}
	yield, endOfList := t.program.Missed(t.stepTask(), status)
	if endOfList {
		r.State, r.Reason, r.Retry = outcome.Skipped, outcome.EndOfList, false
	}
	t.lead(r, yield)
	for _, item := range yield.Items {
		r.Items = append(r.Items, record(item, unfetched(item.Documents, r)))
	}
}

// lead copies all of a yield but its items.
func (t *pageTask) lead(r *frontier.Result, yield workflow.Yield) {
	r.Abrupt = yield.Abrupt
	r.Note, r.Warning, r.Cut, r.Limited = yield.Note, t.program.once(yield.Warning), yield.Cut, yield.Limited
	for _, next := range yield.Tasks {
		r.Found = append(r.Found, frontier.Link{
			Kind: frontier.KindPage, URL: next.URL, Step: next.Step, Identity: next.Identity, Input: next.Input, Next: next.Next, Keep: next.Click && t.inTab,
		})
	}
}
