package polite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/fetch"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

const (
	// robotsHopPatience is the least that a redirect of robots.txt waits for its permit. Unlike a
	// task, it cannot be given back to go on from there.
	robotsHopPatience = time.Minute
	// maxRetryAfter bounds how long one response can close a host to every job.
	maxRetryAfter = 24 * time.Hour
)

// exchange makes one request under a permit, and returns a success or a redirect.
func (c *Chain) exchange(ctx context.Context, u weburl.URL, crawlDelay time.Duration) (*Reply, error) {
	s := c.session
	host, err := s.host(ctx, u)
	if err != nil {
		return nil, err
	}
	req := frontier.PermitRequest{Host: u.Host(), Limits: host.Limits.WithCrawlDelay(crawlDelay), Busy: host.busy, Deadline: s.startBy}
	switch {
	case c.forRobots && c.Hops > 0:
		req.Deadline = time.Now().Add(min(robotsHopPatience+2*req.Limits.Interval, frontier.MaxWait))
	case c.forRobots || c.Hops > c.task.Hops:
		req.Deadline = time.Now().Add(patience)
	}
	permit, err := s.permit(ctx, req, host.Rest)
	if err != nil {
		return nil, err
	}
	var verdict frontier.Verdict
	defer func(start time.Time) { c.release(ctx, u, permit, verdict, time.Since(start)) }(time.Now())
	if c.Started != nil {
		c.Started()
	}
	if u.Host() == c.task.Via.Host() {
		c.Requests++
	}

	reply, err := c.request(ctx, u, host.Named)
	if failure, ok := errors.AsType[*fetch.Error](err); ok {
		err = &StopError{State: outcome.Failed, Reason: failure.Reason, Detail: failure.Error(), Retry: failure.Retry}
	}
	verdict = judge(err)
	return reply, err
}

func (c *Chain) request(ctx context.Context, u weburl.URL, named bool) (*Reply, error) {
	s, global := c.session, &c.session.plan.Config.Global
	header := http.Header{"User-Agent": {s.userAgent}}
	s.mu.Lock()
	if cookies := s.jar.header(u); cookies != "" {
		header.Set("Cookie", cookies)
	}
	s.mu.Unlock()

	c.Status = 0
	response, err := s.http.Do(ctx, fetch.Request{
		URL: u, Header: header, Timeout: global.Timeout.HTTPRequest.Duration(), Trusted: named, TLS: fetch.TLS(global.TLS),
	})
	if err != nil {
		return nil, err
	}
	defer response.Close()
	c.Status = response.Status
	s.mu.Lock()
	s.jar.accept(u, response.Header)
	s.mu.Unlock()

	reply := &Reply{URL: u, Status: response.Status, Header: response.Header, At: time.Now()}
	switch {
	case isRedirect(response.Status):
		return reply, nil
	case response.Status/100 != 2 || response.Status == http.StatusPartialContent:
		return nil, statusError(response)
	}
	reply.Body, err = c.Read(ctx, u, response)
	return reply, err
}

func statusError(response *fetch.Response) *StopError {
	status := response.Status
	stop := Fail(outcome.HTTPStatus(status), strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status))))
	stop.Retry = status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status/100 == 5
	if wait, ok := fetch.RetryAfter(response.Header, time.Now()); ok && stop.Retry {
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
	case err == nil || !stop.Retry && stop.NotBefore.IsZero():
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
