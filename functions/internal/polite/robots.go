package polite

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/fetch"
	"github.com/trawl/trawl/functions/internal/robots"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

const (
	robotsCached = 1 << 14
	// robotsTTL is the longest that RFC 9309 lets a robots.txt be trusted.
	robotsTTL = 24 * time.Hour
	// unreachableFor is how long an origin's URLs fail with no request, once its robots.txt has
	// used up its attempts. It is what lets a job on a dead host end quickly.
	unreachableFor = time.Minute
)

type robotsKey struct {
	job    int32
	origin string
}

// robotsEntry is a process's copy of one job's reading of one robots.txt.
type robotsEntry struct {
	// turn is held to use the fields below, also while the file is fetched.
	turn  chan struct{}
	last  frontier.Robots
	rules *robots.Rules

	doubted atomic.Bool
}

// checkRobots refuses u if robots.txt does, and returns its Crawl-delay.
func (c *Chain) checkRobots(ctx context.Context, u weburl.URL) (time.Duration, error) {
	if c.forRobots {
		return 0, nil
	}
	rules, err := c.Robots(ctx, u)
	if err != nil {
		return 0, err
	}
	if delay := rules.CrawlDelay(); delay > 0 {
		c.session.learn(u.Host(), func(news *frontier.HostNews) { news.CrawlDelay = delay })
	}
	if allowed, rule := rules.Allows(u.Target()); !allowed {
		detail := fmt.Sprintf("robots.txt says %q", rule)
		if c.hops > 0 {
			detail = "it redirects to " + u.String() + ", where " + detail
		}
		return 0, Skip(outcome.RobotsDisallowed, detail)
	}
	return rules.CrawlDelay(), nil
}

// Robots returns the rules for u's origin, from this process, from Postgres or from the site.
func (c *Chain) Robots(ctx context.Context, u weburl.URL) (*robots.Rules, error) {
	s := c.session
	if !s.plan.Config.Global.RespectRobots {
		return &robots.Rules{}, nil
	}
	entry := s.robotsEntry(u)
	select {
	case entry.turn <- struct{}{}:
		defer func() { <-entry.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if doubted := entry.doubted.Load(); doubted || time.Now().After(entry.last.Expires) {
		if err := c.refreshRobots(ctx, u, entry, doubted); err != nil {
			return nil, err
		}
	}
	switch last := entry.last; {
	case last.Failures == 0:
		return entry.rules, nil
	case last.Failures < s.plan.Config.Global.Retry.MaxAttempts:
		return nil, s.later(u.Host(), last.Expires)
	default:
		return nil, Fail(last.Reason, last.Detail)
	}
}

func (s *Session) robotsEntry(u weburl.URL) *robotsEntry {
	key := robotsKey{s.plan.Num, u.Origin()}
	entry, ok := s.robots.Get(key)
	if !ok {
		entry = &robotsEntry{turn: make(chan struct{}, 1)}
		if other, raced, _ := s.robots.PeekOrAdd(key, entry); raced {
			return other
		}
	}
	return entry
}

// doubtRobots has robots.txt read again, as a test of whether a failing host is there at all.
func (s *Session) doubtRobots(u weburl.URL) {
	s.robotsEntry(u).doubted.Store(true)
}

func (c *Chain) refreshRobots(ctx context.Context, u weburl.URL, entry *robotsEntry, doubted bool) error {
	s := c.session
	last, err := s.frontier.Robots(ctx, s.plan, u.Origin())
	if err != nil {
		return err
	}
	if doubted || time.Now().After(last.Expires) {
		if last, err = c.fetchRobots(ctx, u, last.Failures); err != nil {
			return err
		}
		entry.doubted.Store(false)
		if err := s.frontier.SaveRobots(ctx, s.plan, u.Origin(), last); err != nil {
			return err
		}
	}
	entry.rules, last.Body = robots.Parse(last.Body, Agent), nil
	entry.last = last
	return nil
}

// fetchRobots makes one attempt. As RFC 9309 has it, a file that is not there allows everything,
// and one that cannot be reached allows nothing.
func (c *Chain) fetchRobots(ctx context.Context, u weburl.URL, failures int) (frontier.Robots, error) {
	chain := c.session.Chain(frontier.Task{URL: weburl.MustParse(u.Origin() + "/robots.txt")})
	chain.forRobots, chain.hops = true, min(c.hops, 1) // on a hop, it waits as long as the hop would
	chain.Read = func(_ weburl.URL, response *fetch.Response) ([]byte, error) {
		return response.ReadPrefix(robots.MaxSize + 1)
	}
	reply, err := chain.Get(ctx)
	if u.Host() == c.task.URL.Host() {
		c.Requests += chain.Requests
	}
	stop, stopped := errors.AsType[*StopError](err)
	switch {
	case err == nil:
		return frontier.Robots{Body: reply.Body, Expires: time.Now().Add(robotsTTL)}, nil
	case !stopped:
		return frontier.Robots{}, err
	case isAbsence(stop):
		return frontier.Robots{Expires: time.Now().Add(robotsTTL)}, nil
	}
	failed := frontier.Robots{Failures: failures + 1, Reason: stop.Reason, Detail: stop.Detail}
	if chain.Status != 0 {
		failed.Reason = outcome.RobotsUnreachable
		failed.Detail = fmt.Sprintf("%s/robots.txt could not be read, so nothing there may be crawled: %s", u.Origin(), stop.Detail)
	}
	retry := c.session.plan.Config.Global.Retry
	failed.Expires = time.Now().Add(retry.Delay(failed.Failures, rand.Float64()))
	if !stop.Retry || failed.Failures >= retry.MaxAttempts {
		failed.Failures, failed.Expires = retry.MaxAttempts, time.Now().Add(unreachableFor)
	}
	return failed, nil
}

// isAbsence reports whether a failed request for robots.txt means that there is none.
func isAbsence(stop *StopError) bool {
	switch stop.Reason {
	case outcome.BadRedirect, outcome.RedirectLoop, outcome.TooManyRedirects:
		return true
	}
	return strings.HasPrefix(string(stop.Reason), "http_") && !stop.Retry && stop.NotBefore.IsZero()
}
