package crawl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/html/obstacle"
	"github.com/trawl/trawl/functions/internal/obtain/polite"
	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/workflow"
)

// inBrowser gets the page in a tab, which it leaves open only if the list goes on by a click.
func (t *pageTask) inBrowser(ctx context.Context) (*polite.Reply, error) {
	if t.browser == nil {
		return nil, escalateError{outcome.Rendered}
	}
	host, err := t.Host(ctx, t.task.URL)
	if err != nil {
		return nil, err
	}
	if wait := time.Until(host.NoBrowserUntil); wait > 0 {
		return nil, polite.Fail(outcome.BrowserCrashed, fmt.Sprintf("the pages of %s keep crashing the browser, so none is rendered for another %s", t.task.URL.Host(), wait.Round(time.Second)))
	}
	t.inTab = true
	before := t.shown
	reply, err := t.chain.Render(ctx, func(ctx context.Context, pilot *polite.Pilot) (*polite.Reply, error) {
		pilot.Last, before = before, nil // a second try, after signing in anew, begins with a load
		return (&browsing{pageTask: t, Pilot: pilot}).run(ctx)
	})
	lost, _ := errors.AsType[*render.Error](err)
	t.Learn(t.task.URL.Host(), func(news *frontier.HostNews) {
		if err == nil {
			news.Rendered, news.Crashes = true, 0
		} else if lost != nil && lost.Loss == render.Crashed {
			news.Crashes++
		}
	})
	if err != nil || !slices.ContainsFunc(t.answer.yield.Tasks, func(next workflow.Task) bool { return next.Click }) {
		t.closeTab()
	}
	return reply, err
}

func (t *pageTask) closeTab() {
	if t.tab != nil {
		t.tab.Close()
		t.tab, t.shown = nil, nil
	}
}

// noteEmpty warns of a page that was stored though its scripts had not filled it. A list with no
// items has a warning of its own.
func (t *pageTask) noteEmpty(r *frontier.Result) {
	if t.progress != obstacle.Empty || r.State != outcome.Stored || t.program.hasSteps && t.answer.yield.ItemCount == 0 {
		return
	}
	if all, _ := t.answer.matched(); !all {
		warning := fmt.Sprintf("%s is still empty after rendering; its scripts may have failed or, if they are only slow, add a wait action", t.task.URL)
		r.Warning = strings.TrimPrefix(r.Warning+". "+warning, ". ")
	}
}

// noteClicks says which page a result is of, since those of a click-through share their URL.
func (t *pageTask) noteClicks(r *frontier.Result) {
	if t.request.Render != nil && t.request.Render.Clicks > 0 {
		r.Detail = strings.TrimSuffix(fmt.Sprintf("page %d of the list: %s", t.request.Render.Clicks+1, r.Detail), ": ")
	}
}
