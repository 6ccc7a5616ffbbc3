package webhook

import (
	"context"
	"sync"
	"time"

	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/outbox"
)

const (
	// retryPause is the wait after a round that failed.
	retryPause = time.Second
	// clockCheck bounds how late a round is after the machine has been suspended.
	clockCheck = time.Minute
)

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
		if rest(ctx, sleep, wake); ctx.Err() != nil {
			return
		}
	}
}

// rest waits by the wall clock, since a timer stands still while the machine is suspended.
func rest(ctx context.Context, sleep time.Duration, wake database.Bell) {
	for end := time.Now().Round(0).Add(sleep); sleep == 0 || time.Now().Before(end); {
		var alarm <-chan time.Time
		if sleep > 0 {
			alarm = time.After(min(time.Until(end), clockCheck))
		}
		select {
		case <-alarm:
		case <-wake:
			return
		case <-ctx.Done():
			return
		}
	}
}
