package webhook

import (
	"context"
	"sync"
	"time"

	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/outbox"
)

// retryPause is the wait after a round that failed.
const retryPause = time.Second

// Run delivers events, and raises those of changes and of the daily report, until ctx ends.
func (s *Service) Run(ctx context.Context) {
	var duties sync.WaitGroup
	defer duties.Wait()
	send, compare := &sender{Service: s, wake: database.NewBell()}, database.NewBell()
	duties.Go(func() { database.Listen(ctx, s.DB, outbox.Channel, send.wake, compare) })
	duties.Go(func() { s.repeat(ctx, "count a job's changes", compare, s.compare) })
	duties.Go(func() { s.repeat(ctx, "make the daily reports", nil, s.closeDay) })
	s.repeat(ctx, "send webhooks", send.wake, send.round)
	send.posts.Wait()
}

// repeat runs round again when it is woken, or after the time that round returned unless that is 0.
func (s *Service) repeat(ctx context.Context, duty string, wake database.Bell, round func(context.Context) (time.Duration, error)) {
	for {
		sleep, err := round(ctx)
		if err != nil && ctx.Err() == nil {
			s.Log.Warn("could not "+duty+"; trying again", "error", err)
			sleep = retryPause
		}
		var alarm <-chan time.Time
		if sleep > 0 {
			alarm = time.After(sleep)
		}
		select {
		case <-alarm:
		case <-wake:
		case <-ctx.Done():
			return
		}
	}
}
