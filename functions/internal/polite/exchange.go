package polite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/fetch"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// maxRetryAfter bounds how long one response can close a host to every job.
const maxRetryAfter = 24 * time.Hour

// attempt makes the request for u, if robots.txt allows it, signing in first if need be.
func (c *Chain) attempt(ctx context.Context, u weburl.URL) (*Reply, error) {
	crawlDelay, err := c.checkRobots(ctx, u)
	if err != nil {
		return nil, err
	}
	if c.request.Auth != nil && c.grant == nil && c.session.program.Configured(u) {
		if c.grant, err = c.renew(ctx, nil); err != nil {
			return nil, err
		}
	}
	return c.exchange(ctx, u, crawlDelay)
}

// exchange makes one request under a permit, and returns a success, a redirect, or the 304 that it asked for.
func (c *Chain) exchange(ctx context.Context, u weburl.URL, crawlDelay time.Duration) (*Reply, error) {
	s := c.session
	host, err := s.host(ctx, u)
	if err != nil {
		return nil, err
	}
	proxy, err := c.proxy(ctx)
	if err != nil {
		return nil, err
	}
	req := frontier.PermitRequest{Host: u.Host(), Limits: host.Limits.WithCrawlDelay(crawlDelay), Busy: host.busy}
	req.Deadline = c.permitDeadline(req.Limits.Interval)
	permit, err := s.permit(ctx, req, host.Rest)
	if err != nil {
		return nil, err
	}
	var verdict frontier.Verdict
	defer func(start time.Time) { c.release(ctx, u, permit, verdict, time.Since(start)) }(time.Now())
	if c.Started != nil {
		c.Started()
	}
	for chain := c; chain != nil; chain = chain.parent {
		if u.Host() == chain.task.Via.Host() {
			chain.Requests++
		}
	}

	reply, err := c.send(ctx, u, fetch.Request{
		URL: s.program.Reveal(u), Method: c.method(), Body: c.body(), Header: c.header(u),
		Timeout: c.request.Timeout, Trusted: host.Named, TLS: fetch.TLS(s.plan.Config.Global.TLS), Proxy: proxy,
	})
	if failure, ok := errors.AsType[*fetch.Error](err); ok {
		err = &StopError{State: outcome.Failed, Reason: failure.Reason, Detail: failure.Error(), Retry: failure.Retry}
	}
	verdict = judge(err)
	return reply, err
}

// proxy is trusted, as any host is, if the local user named it.
func (c *Chain) proxy(ctx context.Context) (fetch.Proxy, error) {
	proxy := c.request.Proxy
	if proxy == nil {
		return fetch.Proxy{}, nil
	}
	u, err := weburl.Parse("http://" + proxy.Host)
	if err != nil {
		return fetch.Proxy{}, Fail(outcome.InvalidURL, "global_config.proxy.config.url names no host")
	}
	host, err := c.session.host(ctx, u)
	return fetch.Proxy{URL: proxy, Trusted: host.Named}, err
}

func (c *Chain) send(ctx context.Context, u weburl.URL, request fetch.Request) (*Reply, error) {
	c.Status = 0
	response, err := c.session.http.Do(ctx, request)
	if err != nil {
		return nil, err
	}
	defer response.Close()
	c.Status = response.Status
	c.jar().accept(u, response.Header)

	reply := &Reply{URL: u, Status: response.Status, Header: response.Header, At: time.Now()}
	switch {
	case slices.Contains(c.request.RetryOn, response.Status):
		return nil, c.statusError(response)
	case isRedirect(response.Status), response.Status == http.StatusNotModified && c.conditional(u):
		return reply, nil
	case response.Status/100 != 2 || response.Status == http.StatusPartialContent:
		return nil, c.statusError(response)
	}
	c.scrub(response.Header)
	reply.Body, err = c.Read(ctx, u, response)
	return reply, err
}

func (c *Chain) statusError(response *fetch.Response) *StopError {
	status, header := response.Status, response.Header
	stop := Fail(outcome.HTTPStatus(status), strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status))))
	troubled := status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status/100 == 5
	if stop.Retry = troubled; c.request.RetryOn != nil {
		stop.Retry = slices.Contains(c.request.RetryOn, status)
	}
	if own := header.Get(c.request.RetryAfterHeader); own != "" {
		header.Set("Retry-After", own)
	}
	// The host is given its rest even if this step does not try again.
	if wait, ok := fetch.RetryAfter(header, time.Now()); ok && (troubled || stop.Retry) {
		stop.NotBefore = time.Now().Add(min(wait, maxRetryAfter))
		if wait > frontier.MaxWait {
			stop.Retry = false
			stop.Detail += fmt.Sprintf(", with a Retry-After of %s, which is too long to wait", wait.Round(time.Minute))
		}
	}
	return stop
}

// judge says what a request's end shows of its host.
func judge(err error) frontier.Verdict {
	stop, stopped := errors.AsType[*StopError](err)
	switch {
	case err != nil && !stopped:
		return frontier.Verdict{}
	case err == nil || !stop.Retry && stop.NotBefore.IsZero() && !stop.Reason.Passing():
		return frontier.Verdict{Health: frontier.Well}
	}
	return frontier.Verdict{Health: frontier.Troubled, RetryAfter: max(time.Until(stop.NotBefore), 0)}
}

// release hands a permit back, and notes for the frontier how the host is doing.
func (c *Chain) release(ctx context.Context, u weburl.URL, permit *frontier.Permit, verdict frontier.Verdict, took time.Duration) {
	s, breaker := c.session, permit.Release(verdict)
	s.learn(u.Host(), func(news *frontier.HostNews) {
		news.Latency = (cmp.Or(news.Latency, took)*3 + took) / 4
	})
	if breaker.Rest > 0 {
		rest := frontier.Rest{Until: time.Now().Add(breaker.Rest), Cause: "it keeps failing"}
		if verdict.RetryAfter > 0 {
			rest.Cause = "it sent Retry-After"
		}
		s.rest(u.Host(), rest)
	}
	c.Outage = breaker.Open && verdict.Health == frontier.Troubled
	// A run of 500s may be one broken section of a site that is otherwise well.
	if c.Outage && breaker.Down && c.Status != http.StatusInternalServerError && !c.forRobots {
		s.giveUp(ctx, u)
	}
}
