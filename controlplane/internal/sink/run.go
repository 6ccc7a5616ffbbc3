package sink

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/trawl/trawl/controlplane/internal/background"
	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/shared/database"
)

const (
	// maxFeeds is how many sinks a process feeds at once, and tenantFeeds how many of one tenant's are
	// fed. Each holds a batch of rows; with fewer, slow sinks would keep others waiting.
	maxFeeds    = 128
	tenantFeeds = 32
	// shortestSleep lets another process finish claiming what is due.
	shortestSleep = 200 * time.Millisecond
)

// Run feeds the sinks that are due, until ctx ends. Any number of processes may run it.
func (s *Service) Run(ctx context.Context) {
	var (
		running sync.WaitGroup
		feeding atomic.Int32
		wake    = database.NewBell()
	)
	defer running.Wait()
	running.Go(func() { database.Listen(ctx, s.DB, website.SinkChannel, wake) })
	background.Repeat(ctx, s.Log, "look for sinks to feed", wake, func(ctx context.Context) (time.Duration, error) {
		for feeding.Load() < maxFeeds {
			t, err := s.claim(ctx, `fed < asked AND next_attempt_at <= now()
				AND (SELECT count(*) FROM sinks busy WHERE tenant_id = sinks.tenant_id AND busy_until > now()) < $2`, tenantFeeds)
			if err != nil {
				return 0, err
			} else if t == nil {
				return s.untilDue(ctx)
			}
			feeding.Add(1)
			running.Go(func() {
				defer wake.Ring()
				defer feeding.Add(-1)
				if failure, err := s.take(ctx, t); err != nil && ctx.Err() == nil {
					s.Log.Warn("could not keep track of a sink; it will be fed again", "website", t.Website, "error", err)
				} else if failure != "" {
					s.Log.Warn("could not feed a sink; trying again later", "website", t.Website, "error", failure)
				}
			})
		}
		return 0, nil
	})
}

// untilDue returns 0 if no sink is behind.
func (s *Service) untilDue(ctx context.Context) (time.Duration, error) {
	var sleep *time.Duration
	err := s.DB.QueryRow(ctx, `SELECT min(greatest(next_attempt_at, busy_until, now())) - now() FROM sinks WHERE fed < asked`).Scan(&sleep)
	if err != nil || sleep == nil {
		return 0, err
	}
	return max(*sleep, shortestSleep), nil
}

// Feed makes an attempt at one sink now, after any that is under way. The state says how it went.
func (s *Service) Feed(ctx context.Context, tenant, site uuid.UUID) (*State, error) {
	if _, err := s.DB.Exec(ctx, `UPDATE sinks SET asked = asked + 1 WHERE tenant_id = $1 AND website_id = $2`, tenant, site); err != nil {
		return nil, err
	}
	for attempted := false; ; {
		states, err := s.States(ctx, tenant, site)
		switch {
		case err != nil:
			return nil, err
		case states[site] == nil:
			return nil, ErrNoSink
		case attempted || !states[site].Behind:
			return states[site], nil
		}
		t, err := s.claim(ctx, `website_id = $2`, site)
		if attempted = t != nil; attempted {
			_, err = s.take(ctx, t)
		} else if err == nil {
			select {
			case <-time.After(shortestSleep):
			case <-ctx.Done():
			}
		}
		if err != nil {
			return nil, err
		}
	}
}
