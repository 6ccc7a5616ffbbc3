package tab

import (
	"context"
	"errors"
	"time"

	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/outcome"
)

// tick is how often a wait looks again at what sends no event.
const tick = 50 * time.Millisecond

// run is the frame of every method. It ends the method's context when the tab is lost, and gives
// errors the form that render.Tab promises.
func (n *navigator) run(ctx context.Context, method func(context.Context) error) error {
	inner, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(n.conn.life, cancel)()

	n.course.departures, n.course.began = 0, n.now()
	err := n.conn.interrupted(inner)
	if err == nil {
		err = method(inner)
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		n.spoiled = true
		return ctx.Err()
	case n.conn.life.Err() != nil:
		return context.Cause(n.conn.life)
	}
	if refused, ok := errors.AsType[*refusalError](err); ok {
		return &render.Error{Reason: outcome.InternalError, Detail: refused.Error(), Retry: true}
	}
	return err
}

func (c *connection) interrupted(ctx context.Context) error {
	if c.life.Err() != nil {
		return context.Cause(c.life)
	}
	return ctx.Err()
}

// now is the time on a clock that stands still while the Pilot is asked.
func (n *navigator) now() time.Time { return time.Now().Add(-n.course.piloted) }

// await waits up to limit for a condition, which it checks with the connection's mu held. Meanwhile it steers the
// page's navigations, and returns the error of any that fails.
func (n *navigator) await(ctx context.Context, limit time.Duration, condition func() bool) (met bool, err error) {
	deadline := n.now().Add(limit)
	for {
		if err := n.conn.interrupted(ctx); err != nil {
			return false, err
		}
		if err := n.steer(ctx); err != nil {
			return false, err
		}
		n.conn.locked(func() { met = condition() })
		left := deadline.Sub(n.now())
		if met || left <= 0 {
			return met, nil
		}
		select {
		case <-n.conn.changed:
		case <-ctx.Done():
		case <-time.After(min(left, tick)):
		}
	}
}

func (n *navigator) pause(ctx context.Context, d time.Duration) error {
	_, err := n.await(ctx, d, func() bool { return false })
	return err
}

// poll asks a question of the page until the answer is yes or limit has passed.
func (n *navigator) poll(ctx context.Context, limit time.Duration, ask func() (bool, error)) (bool, error) {
	deadline := n.now().Add(limit)
	for {
		yes, err := ask()
		if err != nil || yes || !n.now().Before(deadline) {
			return yes, err
		}
		if err := n.pause(ctx, tick); err != nil {
			return false, err
		}
	}
}

// call makes a call into Playwright that can be left behind. What f writes may be read only if
// call returns nil. A page that does not answer in time is lost.
func (n *navigator) call(ctx context.Context, f func() error) error {
	var failure error
	returned := n.conn.start(f, &failure)
	for {
		ok, err := n.await(ctx, n.freezeLimit, returned)
		switch {
		case err != nil:
			return err
		case ok:
			return n.conn.callError(failure)
		case n.course.ruling || !n.monitor.navigating():
			// Chromium holds commands back during a navigation, which has a timeout of its own.
			n.conn.end(frozenError(n.freezeLimit))
		}
	}
}

func (n *navigator) send(ctx context.Context, method string, p params, result any) error {
	return n.call(ctx, func() error { return exchange(n.conn.session, method, p, result) })
}

// ping returns once the page's thread has answered, and so has sent its earlier events.
func (n *navigator) ping(ctx context.Context) error {
	if err := n.send(ctx, "Runtime.evaluate", params{"expression": "0"}, nil); !isRefusal(err) {
		return err
	}
	return nil // the page has been replaced by another
}
