package obtain

import (
	"context"
	"errors"
	"net/http"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/read"
	"github.com/trawl/trawl/functions/internal/taskerr"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/workflow"
)

// EscalateError passes a task to the fleet.
type EscalateError struct{ Why outcome.Reason }

func (e EscalateError) Error() string { return "the page needs a browser: " + string(e.Why) }

// router chooses among the sources that ask the site. It runs alike in a function and in the fleet.
type router struct {
	*target
	browser *browserSource
}

// get takes the cheapest source that the step's method allows and that gives the page itself.
func (r router) get(ctx context.Context) (*read.Body, error) {
	switch method := r.Plan.Config.Fetcher(r.Task.Step); {
	case method == config.MethodHTTP || r.Request.Render == nil || r.Request.Submits != workflow.NoForm:
		return r.overHTTP(ctx)
	case method == config.MethodBrowser || r.Request.Render.Clicks > 0 || r.Task.URL.Route() != "":
		return r.browser.get(ctx)
	case r.Task.Escalated != "":
		return r.escalate(ctx, r.Task.Escalated)
	}
	host, err := r.batch.Host(ctx, r.Task.URL)
	if err != nil {
		return nil, err
	}
	history := r.history()
	tier, probe := history.choose(host.Host)
	switch {
	case tier == frontier.TierProvider && r.providerAllowed():
		return r.viaProvider(ctx)
	case tier != frontier.TierHTTP:
		return r.escalate(ctx, outcome.Rendered)
	}
	body, err := r.overHTTP(ctx)
	if why := r.wantsMore(body, err); why != "" {
		body.Release()
		history.failed()
		return r.escalate(ctx, why)
	}
	if err == nil && body.Parsed.HTML != nil {
		if history.worked(); probe {
			r.remember(frontier.TierHTTP)
		}
	}
	return body, err
}

// wantsMore returns why a higher tier might do better than an attempt did, or "". Nothing that a
// site asks of crawlers, by robots.txt or Retry-After, is such a reason.
func (r router) wantsMore(body *read.Body, err error) outcome.Reason {
	stop, stopped := errors.AsType[*taskerr.Error](err)
	switch {
	case err == nil && body.Parsed.Unfilled != "":
		return outcome.ScriptShell
	case err == nil && body.Parsed.Yield.NeedsClick:
		return outcome.Listed
	case !stopped || stop.State != outcome.Failed || !stop.NotBefore.IsZero() || r.chain.Requests == 0:
		return ""
	case stop.Reason == outcome.Gated && r.Request.Gates != nil,
		stop.Reason == outcome.Challenged, stop.Reason == outcome.Timeout, stop.Reason == outcome.HTTPStatus(http.StatusForbidden):
		return stop.Reason
	}
	return ""
}

// escalate tries the browser, and then the provider.
func (r router) escalate(ctx context.Context, why outcome.Reason) (body *read.Body, err error) {
	switch {
	case r.batch.Browser == nil:
		return nil, EscalateError{why}
	case why == outcome.Gated:
		body, err = r.pastGate(ctx)
	default:
		// A list that needs a click says nothing of its host's other pages.
		if body, err = r.browser.get(ctx); helped(body, err) && why != outcome.Rendered && why != outcome.Listed {
			r.remember(frontier.TierBrowser)
		}
	}
	noBrowser := taskerr.Is(err, outcome.NoBrowser)
	switch {
	case err != nil && r.providerAllowed() && (noBrowser || r.wantsMore(body, err) != ""):
		if body, err = r.viaProvider(ctx); helped(body, err) && !noBrowser {
			r.remember(frontier.TierProvider)
		}
	case noBrowser && why != outcome.Gated: // settle for what plain HTTP gives, unless that is an empty shell
		if plain, plainErr := r.againOverHTTP(ctx); plainErr != nil || !plain.Parsed.IsShell() {
			return plain, plainErr
		}
	}
	return body, err
}

// pastGate gets a page whose gate plain cookies did not open. One task of a host confirms the gate
// in a browser, and those that waited for it go on over plain HTTP with the cookies that it won.
func (r router) pastGate(ctx context.Context) (*read.Body, error) {
	unlock, err := r.batch.gates.Lock(ctx, r.historyKey())
	if err != nil {
		return nil, err
	}
	defer unlock()
	won, err := r.chain.TakePass(ctx)
	if err != nil {
		return nil, err
	} else if !won {
		return r.winPass(ctx)
	}
	unlock()
	body, err := r.againOverHTTP(ctx)
	if r.wantsMore(body, err) == "" {
		return body, err
	}
	// The site keeps its answer where only a browser has it, or its pages need one anyway.
	if body, err = r.browser.get(ctx); helped(body, err) {
		r.remember(frontier.TierBrowser)
	}
	return body, err
}

// winPass gets the page in a browser. If that wins no cookie, the host's other pages need one too,
// and are not to queue at the gate one by one.
func (r router) winPass(ctx context.Context) (*read.Body, error) {
	body, err := r.browser.get(ctx)
	if !helped(body, err) {
		return body, err
	}
	won, err := r.chain.TakePass(ctx)
	if err == nil && !won {
		r.remember(frontier.TierBrowser)
	}
	return body, err
}

// helped reports whether an attempt above plain HTTP gave a page with something on it.
func helped(body *read.Body, err error) bool {
	return err == nil && body.Rendered != "" && body.Parsed.Unfilled == ""
}

func (r router) remember(tier frontier.Tier) {
	r.batch.Learn(r.Task.URL.Host(), func(news *frontier.HostNews) { news.Tier = tier })
}
