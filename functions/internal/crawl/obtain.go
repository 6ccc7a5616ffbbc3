package crawl

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/obtain/polite"
	"github.com/trawl/trawl/functions/internal/obtain/replay"
	"github.com/trawl/trawl/functions/internal/runner"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/telemetry"
	"github.com/trawl/trawl/shared/warc"
	"github.com/trawl/trawl/shared/weburl"
)

// These archived headers name the secrets that were taken out of a body, and what rendered it.
const (
	concealedMark = "Trawl-Concealed"
	renderedMark  = "Trawl-Rendered"
)

// obtain returns the task's page from the site or, where that will do, from the archive.
func (t *pageTask) obtain(ctx context.Context) (*polite.Reply, error) {
	prior := t.task.Prior
	switch {
	case t.plan.Config.Mode == config.ModeReextract:
		reply, err := t.takeArchived(ctx, outcome.Reextracted)
		if reply == nil && err == nil {
			err = polite.Skip(outcome.NotArchived, "the archive holds no response to it, and a re-extraction makes no request")
		}
		return reply, err
	case prior == nil:
		return t.route(ctx)
	}
	stored := &polite.Copy{URL: prior.FinalURL, ETag: prior.ETag, LastModified: prior.LastModified, Stamp: prior.Stamp}
	if t.mayReuse(prior) {
		if reply, err := t.reuse(ctx, stored); reply != nil || err != nil {
			return reply, err
		}
		return t.route(ctx)
	}
	stored.Recall = func(ctx context.Context) (*polite.Reply, error) { return t.recall(ctx, outcome.NotModified) }
	t.chain.Copy = stored
	return t.route(ctx)
}

// reuse returns nil if the stored response is to another request, or has nothing for this one.
func (t *pageTask) reuse(ctx context.Context, stored *polite.Copy) (*polite.Reply, error) {
	if same, err := t.chain.WouldGet(ctx, stored); !same {
		return nil, err
	}
	final, hops := t.chain.Final, t.chain.Hops
	reply, err := t.takeArchived(ctx, outcome.Reused)
	if reply != nil && t.isBlank() {
		t.chain.Status, t.chain.Final, t.chain.Hops = 0, final, hops
		return nil, nil
	}
	return reply, err
}

// isBlank reports whether nothing was found in the last body, which may then be a passing fault's.
func (t *pageTask) isBlank() bool {
	_, none := t.answer.matched()
	empty := t.html != nil && t.html.Text == "" && len(t.answer.yield.Filled) == 0
	return none || empty || t.answer.err != nil || t.isShell()
}

// givesCookies reports whether the pages that a reply leads to may depend on cookies that it set,
// which neither the archive nor many a 304 would set again.
func (t *pageTask) givesCookies(reply *polite.Reply) bool {
	job := &t.plan.Config
	if job.Spider == nil && job.Final(t.task.Step) {
		return false
	}
	settings, session := t.chain.Gained(reply)
	return settings || session && job.Spider == nil
}

// mayReuse reports whether an earlier response is recent enough, and was read in the same way.
func (t *pageTask) mayReuse(prior *frontier.Prior) bool {
	if t.request.Recipe != prior.Recipe {
		return false
	}
	if since, ok := t.plan.Config.BulkReuse(time.Now()); ok {
		return !prior.CheckedAt.Before(since)
	}
	return t.request.Reusable && time.Since(prior.CheckedAt) < t.plan.Config.ReuseWithin.Duration()
}

// takeArchived stands in for the whole chain. It returns nil if the archive lacks the page.
func (t *pageTask) takeArchived(ctx context.Context, source outcome.Reason) (*polite.Reply, error) {
	t.chain.Started() // it needs no permit, so the next task need not wait
	reply, err := t.recall(ctx, source)
	if reply == nil {
		return nil, err
	}
	t.parse(reply)
	if stop := t.chain.AtLogin(reply); stop != nil && source == outcome.Reextracted {
		return nil, stop
	} else if stop != nil { // the site may let this job in
		return nil, nil
	}
	t.decoded(reply)
	if t.chain.Status = reply.Status; reply.URL != t.task.URL {
		t.chain.Final, t.chain.Hops = reply.URL, 1
	}
	return reply, nil
}

// recall returns the prior response as if it had just been sent, or nil if the archive lacks it.
func (t *pageTask) recall(ctx context.Context, source outcome.Reason) (*polite.Reply, error) {
	prior := t.task.Prior
	if prior == nil {
		return nil, nil
	}
	stored, err := replay.Read(ctx, t.archive, prior.Response, t.hold)
	if errors.Is(err, replay.ErrGone) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	u, err := weburl.Parse(prior.FinalURL)
	download := stored.Header.Get(downloadMark) != ""
	if err != nil || download && !t.plan.Config.Documents && t.request.Render == nil {
		return nil, nil //nolint:nilerr // a copy that cannot be used is as good as none
	}
	t.source, t.download, t.rendered = source, download, outcome.Reason(stored.Header.Get(renderedMark))
	stored.Body = t.program.RevealBody(stored.Body, strings.Fields(stored.Header.Get(concealedMark)))
	t.kind = page.Sniff(stored.Header.Get("Content-Type"), stored.Body[:min(len(stored.Body), sniffBytes)])
	reply := &polite.Reply{URL: u, Status: stored.Status, Header: stored.Header, Body: stored.Body, At: prior.CheckedAt}
	if source == outcome.NotModified {
		reply.At = time.Now()
	}
	return reply, nil
}

// stored returns the result for a page that was obtained, with its response if that is new.
func (t *pageTask) stored(reply *polite.Reply) runner.Done {
	done := runner.Done{Result: frontier.Result{State: outcome.Stored, Reason: t.source, CheckedAt: reply.At, Recipe: t.request.Recipe}}
	if !t.program.hasSteps { // a step's yield says it
		done.Warning = t.program.once(t.program.Withheld(t.stepTask()))
	}
	if t.source == outcome.Fetched && t.rendered != "" {
		done.Reason = t.rendered
	} else if t.isShell() {
		done.Reason, done.Detail = outcome.ScriptShell, t.lacking
	}
	if t.source != outcome.Fetched {
		done.Response = &t.task.Prior.Response
		return done
	}
	done.Response = &frontier.Response{
		FetchedAt: reply.At, HTTPStatus: reply.Status, FinalURL: reply.URL.String(), ContentType: reply.Header.Get("Content-Type"),
		ETag: reply.Header.Get("ETag"), LastModified: reply.Header.Get("Last-Modified"),
	}
	if !t.isBlank() && !t.givesCookies(reply) {
		done.Response.Stamp = t.chain.Stamp(reply.Header)
	}
	if reply.Header.Del(downloadMark); t.download {
		reply.Header.Set(downloadMark, "stored apart")
	}
	if reply.Header.Del(renderedMark); t.rendered != "" {
		reply.Header.Set(renderedMark, string(t.rendered))
	}
	if t.plan.Config.Mode != config.ModePreview {
		t.frontier.Telemetry.Site(t.plan.TenantID, t.plan.WebsiteID).Record(telemetry.ContentSize, float64(len(reply.Body)))
		body, names := t.concealedBody(reply)
		if reply.Header.Del(concealedMark); names != nil {
			reply.Header.Set(concealedMark, strings.Join(names, " "))
		}
		done.Raw = warc.Encode(warc.Response{URL: reply.URL.String(), Date: reply.At, Status: reply.Status, Header: reply.Header, Body: body})
	}
	return done
}
