package polite

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/taskerr"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/pause"
	"github.com/trawl/trawl/shared/weburl"
)

// Host is a session's knowledge of one host. Session.mu guards it.
type Host struct {
	frontier.Host
	// busy is set if the host is known to have been asked lately, by this batch or another.
	busy bool
}

// load reads the standing and cookies of those of the URLs' hosts that the session does not know.
func (s *Session) load(ctx context.Context, urls []weburl.URL) error {
	var (
		unknown []weburl.URL
		sites   []string
		ours    = map[string]int{}
	)
	s.mu.Lock()
	for _, u := range urls {
		if ours[u.Host()]++; ours[u.Host()] == 1 && s.hosts[u.Host()] == nil {
			unknown, sites = append(unknown, u), append(sites, u.Site())
		}
	}
	s.mu.Unlock()
	if len(unknown) == 0 {
		return nil
	}
	hosts, err := s.frontier.Hosts(ctx, s.plan, unknown)
	if err != nil {
		return err
	}
	cookies, err := s.frontier.Cookies(ctx, s.plan.Num, sites)
	if err != nil {
		return err
	}
	won, err := s.frontier.GateCookies(ctx, s.plan, sites)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.jar.restore(sites, append(won, cookies...))
	for i, u := range unknown {
		if s.hosts[u.Host()] == nil {
			s.hosts[u.Host()] = &Host{Host: hosts[i], busy: hosts[i].Leased > ours[u.Host()]}
		}
	}
	return nil
}

// Host returns a copy of what is known of u's host. Its standing is as it was when the batch first met it.
func (s *Session) Host(ctx context.Context, u weburl.URL) (Host, error) {
	if err := s.load(ctx, []weburl.URL{u}); err != nil {
		return Host{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return *s.hosts[u.Host()], nil
}

// Learn updates what is to be reported of a host.
func (s *Session) Learn(name string, update func(*frontier.HostNews)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	news := s.news[name]
	update(&news)
	s.news[name] = news
}

// holdOff reports that the job is not to ask a host before the given time.
func (s *Session) holdOff(name string, until time.Time) {
	s.Learn(name, func(news *frontier.HostNews) {
		if until.After(news.NotBefore) {
			news.NotBefore = until
		}
	})
}

// rest leaves a host alone, in this batch at once and in every job that it binds after the next commit.
func (s *Session) rest(name string, rest frontier.Rest) {
	s.Learn(name, func(news *frontier.HostNews) {
		if host := s.hosts[name]; !rest.Until.Before(host.Rest.Until) {
			host.Rest, news.Rest = rest, rest
		}
	})
}

// permit waits until req.Deadline for leave to make one request. The rest that the session knows
// of holds even if Redis has forgotten it.
func (s *Session) permit(ctx context.Context, req frontier.PermitRequest, rest frontier.Rest) (*frontier.Permit, error) {
	if rest.Until.After(req.Deadline) {
		s.rest(req.Host, rest) // so that this job's log says why it waits
		return nil, s.later(req.Host, rest.Until, rest.Cause+"; see `trawl rests`")
	}
	if wait := time.Until(rest.Until); wait > 0 {
		if err := pause.For(ctx, wait); err != nil {
			return nil, err
		}
	}
	permit, err := s.frontier.Acquire(ctx, req)
	if wait, ok := errors.AsType[*frontier.WaitError](err); ok {
		cause := "it sent Retry-After"
		if req.Limits.Interval > frontier.MaxWait {
			cause = "that is the Crawl-delay in its robots.txt"
		} else if req.TenantInterval > frontier.MaxWait {
			cause = "that is the rate of this job, or of another at work there"
		}
		return nil, s.later(req.Host, wait.Until, cause)
	} else if err != nil {
		return nil, err
	}
	s.holdOff(req.Host, permit.NextAt)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hosts[req.Host].busy = true
	return permit, nil
}

// later gives a task back until its host is ready, or fails it with the cause if that is too far off.
func (s *Session) later(name string, until time.Time, cause string) error {
	s.holdOff(name, until)
	if wait := time.Until(until); wait > frontier.MaxWait {
		return taskerr.Fail(outcome.HostUnavailable, fmt.Sprintf("%s asks not to be crawled for another %s: %s", name, wait.Round(time.Minute), cause))
	}
	return LaterError{until}
}
