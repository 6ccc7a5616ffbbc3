// Package duty repeats a control plane's background work, when it is woken or its time has come.
package duty

import (
	"context"
	"log/slog"
	"time"

	"github.com/trawl/trawl/shared/database"
)

const (
	// retryPause is the wait after a round that failed.
	retryPause = time.Second
	// clockCheck bounds how late a round is after the machine has been suspended.
	clockCheck = time.Minute
)

// Repeat runs round again when it is woken, or after the time that round returned unless that is 0.
// duty ends the sentence "Could not". It returns when ctx ends.
func Repeat(ctx context.Context, log *slog.Logger, duty string, wake database.Bell, round func(context.Context) (time.Duration, error)) {
	for {
		sleep, err := round(ctx)
		if err != nil && ctx.Err() == nil {
			log.Warn("could not "+duty+"; trying again", "error", err)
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
