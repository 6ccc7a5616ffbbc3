package pool

import (
	"context"
	"errors"
	"time"

	"github.com/trawl/trawl/fleet/internal/chromium"
	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/outcome"
)

const (
	// relaunchAfter is the pause after a launch that failed, times the failures in a row.
	relaunchAfter = time.Second
	// After hopeless failures in a row, tasks fail at once for unfitFor, until a launch is tried again.
	hopeless = 3
	unfitFor = 10 * time.Second
)

// launches is what has gone wrong since a browser last started.
type launches struct {
	failures int
	retryAt  time.Time
	// unfit, until retryAt, is why this machine is taken to have no browser.
	unfit error
}

// Check returns a *render.Error if no browser is installed, or the one that is cannot start.
func (p *Pool) Check(context.Context) error {
	p.mu.Lock()
	running, last := p.has(ready), p.launches
	p.mu.Unlock()
	if running {
		return nil
	}
	err := p.Chromium.Check()
	if err == nil && time.Now().Before(last.retryAt) {
		err = last.unfit
	}
	if err != nil {
		return &render.Error{Reason: outcome.NoBrowser, Detail: err.Error()}
	}
	return nil
}

// launch starts a browser if one is needed and has a seat.
func (p *Pool) launch(now time.Time) {
	if p.short && len(p.browsers) < p.seats.usable() && !p.has(starting) && !now.Before(p.launches.retryAt) {
		b := &browser{}
		b.life, b.end = context.WithCancelCause(p.life)
		p.browsers, p.short = append(p.browsers, b), false
		p.work.Go(func() { p.run(b) })
	}
}

// launchFailed fails the waiters too, unless there is another browser for them to wait for.
func (p *Pool) launchFailed(err error) {
	if p.life.Err() != nil {
		return
	}
	p.Log.Error("browser did not start", "error", err)
	l := &p.launches
	l.failures++
	l.retryAt = time.Now().Add(time.Duration(min(l.failures, hopeless)) * relaunchAfter)
	// A remote browser may be back at any time.
	if errors.Is(err, chromium.ErrNoSandbox) || l.failures >= hopeless && p.Chromium.CDPURL == "" {
		l.unfit, l.retryAt = err, time.Now().Add(unfitFor)
	}
	if !p.has(ready) {
		p.refuse(&render.Error{Reason: outcome.NoBrowser, Detail: err.Error(), Retry: l.unfit == nil})
	}
}
