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
	// hopPatience is the least that a redirect waits for its permit. Giving the task back would
	// mean making its earlier requests again.
	hopPatience = time.Minute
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
	if c.hops > 0 {
		req.Deadline = time.Now().Add(min(hopPatience+2*req.Limits.Interval, frontier.MaxWait))
	}
	permit, err := s.permit(ctx, req, host.NotBefore)
	if err != nil {
		return nil, err
	}
	var verdict frontier.Verdict
	defer func(start time.Time) { s.release(u, permit, verdict, time.Since(start)) }(time.Now())
	if c.Started != nil {
		c.Started()
	}
	if u.Host() == c.task.URL.Host() {
		c.Requests++
	}

	reply, err := c.request(ctx, u, host.Named)
	if failure, ok := errors.AsType[*fetch.Error](err); ok {
		err = &StopError{State: outcome.Failed, Reason: failure.Reason, Detail: failure.Error(), Retry: failure.Retry}
	}
	verdict = c.judge(err)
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
	reply.Body, err = c.Read(u, response)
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

// judge says what a request's end shows of its host. A URL that fails again says nothing new, so a
// few broken pages do not open the breaker on a healthy site; a 429 always counts.
func (c *Chain) judge(err error) frontier.Verdict {
	stop, stopped := errors.AsType[*StopError](err)
	switch {
	case err != nil && !stopped:
		return frontier.Verdict{}
	case err == nil || !stop.Retry && stop.NotBefore.IsZero():
		return frontier.Verdict{Health: frontier.Well}
	}
	verdict := frontier.Verdict{RetryAfter: max(time.Until(stop.NotBefore), 0)}
	if c.task.Attempts == 0 || c.Status == http.StatusTooManyRequests {
		verdict.Health = frontier.Troubled
	}
	return verdict
}

// release hands a permit back, and notes for the frontier how the host is doing.
func (s *Session) release(u weburl.URL, permit *frontier.Permit, verdict frontier.Verdict, took time.Duration) {
	rest := permit.Release(verdict)
	s.learn(u.Host(), func(news *frontier.HostNews) {
		news.Latency = (cmp.Or(news.Latency, took)*3 + took) / 4
	})
	if rest.For > 0 {
		why := "it keeps failing"
		if verdict.RetryAfter > 0 {
			why = "it sent Retry-After"
		}
		s.holdOff(u.Host(), time.Now().Add(rest.For), why)
	}
	if rest.Down && rest.For > 0 {
		s.doubtRobots(u)
	}
}
