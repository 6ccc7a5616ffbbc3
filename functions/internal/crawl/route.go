package crawl

import (
	"context"
	"errors"
	"net/http"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/obtain/polite"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
)

// escalateError passes a task to the fleet.
type escalateError struct{ why outcome.Reason }

func (e escalateError) Error() string { return "the page needs a browser: " + string(e.why) }

// route gets the task's page from the site, by the cheapest means that its method allows and that
// gives the page itself. It runs alike in a function and in the fleet.
func (t *pageTask) route(ctx context.Context) (*polite.Reply, error) {
	switch method := t.plan.Config.Fetcher(t.task.Step); {
	case method == config.MethodHTTP || t.request.Render == nil:
		return t.overHTTP(ctx)
	case method == config.MethodBrowser || t.request.Render.Clicks > 0 || t.task.URL.Route() != "":
		return t.inBrowser(ctx)
	case t.task.Escalated != "":
		return t.escalate(ctx, t.task.Escalated)
	}
	host, err := t.Host(ctx, t.task.URL)
	if err != nil {
		return nil, err
	}
	habit := t.habits.of(t.plan, t.task.URL.Host())
	tier, probe := habit.choose(host)
	switch {
	case tier == frontier.TierProvider && t.mayLend():
		return t.fromProvider(ctx)
	case tier != frontier.TierHTTP:
		return t.escalate(ctx, outcome.Rendered)
	}
	reply, err := t.overHTTP(ctx)
	if why := t.wantsMore(err); why != "" {
		habit.failed()
		return t.escalate(ctx, why)
	}
	if err == nil && t.html != nil {
		if habit.worked(); probe {
			t.remember(frontier.TierHTTP)
		}
	}
	return reply, err
}

// wantsMore returns why a higher tier might do better than the attempt that ended with err, or "".
// Nothing that a site asks of crawlers, by robots.txt or Retry-After, is such a reason.
func (t *pageTask) wantsMore(err error) outcome.Reason {
	stop, stopped := errors.AsType[*polite.StopError](err)
	switch {
	case err == nil && t.lacking != "":
		return outcome.ScriptShell
	case err == nil && t.answer.yield.NeedsClick:
		return outcome.Listed
	case !stopped || stop.State != outcome.Failed || !stop.NotBefore.IsZero() || t.chain.Requests == 0:
		return ""
	case stop.Reason == outcome.Gated && t.request.Gates != nil,
		stop.Reason == outcome.Challenged, stop.Reason == outcome.Timeout, stop.Reason == outcome.HTTPStatus(http.StatusForbidden):
		return stop.Reason
	}
	return ""
}

// escalate tries the browser, and then the provider.
func (t *pageTask) escalate(ctx context.Context, why outcome.Reason) (reply *polite.Reply, err error) {
	switch {
	case t.browser == nil:
		return nil, escalateError{why}
	case why == outcome.Gated:
		reply, err = t.pastGate(ctx)
	default:
		// A list that needs a click says nothing of its host's other pages.
		if reply, err = t.inBrowser(ctx); t.helped(err) && why != outcome.Rendered && why != outcome.Listed {
			t.remember(frontier.TierBrowser)
		}
	}
	noBrowser := failedAs(err, outcome.NoBrowser)
	switch {
	case err != nil && t.mayLend() && (noBrowser || t.wantsMore(err) != ""):
		if reply, err = t.fromProvider(ctx); t.helped(err) && !noBrowser {
			t.remember(frontier.TierProvider)
		}
	case noBrowser && why != outcome.Gated:
		return t.makeDo(ctx, err)
	}
	return reply, err
}

// makeDo settles for what plain HTTP gives, where there is no browser, unless that is an empty shell.
func (t *pageTask) makeDo(ctx context.Context, noBrowser error) (*polite.Reply, error) {
	reply, err := t.getAgain(ctx)
	if err == nil && t.isShell() {
		return nil, noBrowser
	}
	return reply, err
}

// helped reports whether an attempt above plain HTTP gave a page with something on it.
func (t *pageTask) helped(err error) bool {
	return err == nil && t.rendered != "" && t.lacking == ""
}

func (t *pageTask) remember(tier frontier.Tier) {
	t.Learn(t.task.URL.Host(), func(news *frontier.HostNews) { news.Tier = tier })
}
