package polite

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/taskerr"
	"github.com/trawl/trawl/shared/netguard"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/telemetry"
	"github.com/trawl/trawl/shared/weburl"
)

// inflight is a request that has its host's permit.
type inflight struct {
	chain  *Chain
	url    weburl.URL
	permit *frontier.Permit
	began  time.Time
	// named is set if the address guard is lifted for the host.
	named bool
}

// acquire waits for the permit to request u. The caller must end the request.
func (c *Chain) acquire(ctx context.Context, u weburl.URL, crawlDelay time.Duration) (*inflight, error) {
	host, err := c.session.Host(ctx, u)
	if err != nil {
		return nil, err
	}
	req := host.PermitRequest(c.session.plan, u.Host(), crawlDelay)
	req.Busy, req.Deadline = host.busy, c.permitDeadline(max(req.Limits.Interval, req.TenantInterval))
	permit, err := c.session.permit(ctx, req, host.Rest)
	if err != nil {
		return nil, err
	}
	if c.started != nil {
		c.started()
	}
	for chain := c; chain != nil; chain = chain.parent {
		if u.Host() == chain.task.Via.Host() {
			chain.Requests++
		}
	}
	return &inflight{chain: c, url: u, permit: permit, began: time.Now(), named: host.Named}, nil
}

// end hands the permit back, and notes for the frontier how the host is doing. err is how the
// request ended.
func (f *inflight) end(ctx context.Context, err error) {
	if netguard.IsShortage(err) { // the host was never asked
		f.permit.Release(frontier.Verdict{})
		return
	}
	c, verdict, took := f.chain, judge(err), time.Since(f.began)
	if c.probing { // that robots.txt answers must not close the breaker on pages that keep failing
		verdict.Health = frontier.Unknown
	}
	verdict.ForCredential = c.restsCredential(f.url, c.Status, verdict.RetryAfter)
	s, breaker := c.session, f.permit.Release(verdict)
	f.noteContact(verdict, err)
	f.observe(ctx, took)
	s.Learn(f.url.Host(), func(news *frontier.HostNews) {
		news.Latency = (cmp.Or(news.Latency, took)*3 + took) / 4
	})
	if breaker.Rest > 0 {
		rest := frontier.Rest{Until: time.Now().Add(breaker.Rest), Cause: "it keeps failing"}
		if verdict.RetryAfter > 0 && !verdict.ForCredential {
			rest.Cause = "it sent Retry-After"
		}
		s.rest(f.url.Host(), rest)
	}
	if verdict.ForCredential {
		s.rest(f.url.Host(), frontier.Rest{Until: time.Now().Add(verdict.RetryAfter), Cause: "it sent Retry-After for these credentials", ForCredential: true})
	}
	c.Outage = breaker.Open && verdict.Health == frontier.Troubled
	// A run of 500s may be one broken section of a site that is otherwise well.
	if c.Outage && breaker.Down && c.Status != http.StatusInternalServerError && !c.forRobots {
		s.giveUp(ctx, f.url)
	}
}

// observe counts a request for anything but robots.txt, which is often missing, unless Trawl cut it short.
func (f *inflight) observe(ctx context.Context, took time.Duration) {
	c, s := f.chain, f.chain.session
	if c.Answered = f.began.Add(took); !c.forRobots && ctx.Err() == nil {
		s.telemetry.Record(telemetry.Responses, 1, telemetry.StatusClass(c.Status))
		s.telemetry.Site(s.plan.TenantID, s.plan.WebsiteID).Record(telemetry.PageLoad, took.Seconds())
	}
}

// judge says what a request's end shows of its host.
func judge(err error) frontier.Verdict {
	stop, stopped := errors.AsType[*taskerr.Error](err)
	switch {
	case err != nil && !stopped, stopped && (stop.Reason == outcome.Challenged || stop.Reason == outcome.ProviderError):
		return frontier.Verdict{}
	case err == nil || !stop.Retry && stop.NotBefore.IsZero() && !stop.Reason.Passing():
		return frontier.Verdict{Health: frontier.Well}
	}
	return frontier.Verdict{Health: frontier.Troubled, RetryAfter: max(time.Until(stop.NotBefore), 0)}
}

// noteContact reports whether the request was answered, from which the frontier tells an outage.
func (f *inflight) noteContact(verdict frontier.Verdict, err error) {
	c, s := f.chain, f.chain.session
	stop, stopped := errors.AsType[*taskerr.Error](err)
	switch {
	case verdict.Health == frontier.Well && (err == nil || c.Status != 0):
		s.mu.Lock()
		defer s.mu.Unlock()
		s.contact.Answer(f.url.Origin(), time.Now())
	case !stopped || verdict.Health == frontier.Unknown:
	case c.Status == 0 && (stop.Retry || stop.Reason == outcome.DNSError), c.forRobots && stop.Retry && stop.NotBefore.IsZero():
		s.noteMiss(frontier.Miss{
			Origin: f.url.Origin(), Cause: stop.Detail, Began: f.began,
			Unreached: stop.OriginDown || stop.Reason == outcome.DNSError, First: stop.Retry && c.task.Attempts == 0,
		})
	}
}

func (s *Session) noteMiss(miss frontier.Miss) {
	miss.Cause = s.program.Scrub(miss.Cause)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.contact.Misses = append(s.contact.Misses, miss)
}
