// Package background repeats a control plane's background work, when it is woken or its time has come.
package background

import (
	"context"
	"log/slog"
	"time"
)

const (
	// retryPause is the wait after a round that failed.
	retryPause = time.Second
	// clockCheck bounds how late a round is after the machine has been suspended.
	clockCheck = time.Minute
)

// Repeat runs round again when it is woken, or after the time that round returned unless that is 0.
// duty ends the sentence "Could not". It returns when ctx ends.
func Repeat(ctx context.Context, log *slog.Logger, duty string, wake <-chan struct{}, round func(context.Context) (time.Duration, error)) {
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

// rest ends by whichever clock is first: a timer stands still while the machine is suspended, and the wall clock may be set back.
func rest(ctx context.Context, sleep time.Duration, wake <-chan struct{}) {
	for end := time.Now().Add(sleep); sleep == 0 || time.Now().Before(end) && time.Now().Before(end.Round(0)); {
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
