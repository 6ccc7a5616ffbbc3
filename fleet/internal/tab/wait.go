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
func (t *Tab) run(ctx context.Context, method func(context.Context) error) error {
	inner, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.life, cancel)()

	t.course.departures, t.course.began = 0, t.now()
	err := t.interrupted(inner)
	if err == nil {
		err = method(inner)
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		t.spoiled = true
		return ctx.Err()
	case t.life.Err() != nil:
		return context.Cause(t.life)
	}
	if refused, ok := errors.AsType[*refusalError](err); ok {
		return &render.Error{Reason: outcome.InternalError, Detail: refused.Error(), Retry: true}
	}
	return err
}

func (t *Tab) interrupted(ctx context.Context) error {
	if t.life.Err() != nil {
		return context.Cause(t.life)
	}
	return ctx.Err()
}

// now is the time on a clock that stands still while the Pilot is asked.
func (t *Tab) now() time.Time { return time.Now().Add(-t.course.piloted) }

// await waits up to limit for a condition, which it checks with t.mu held. Meanwhile it steers the
// page's navigations, and returns the error of any that fails.
func (t *Tab) await(ctx context.Context, limit time.Duration, condition func() bool) (met bool, err error) {
	deadline := t.now().Add(limit)
	for {
		if err := t.interrupted(ctx); err != nil {
			return false, err
		}
		if err := t.steer(ctx); err != nil {
			return false, err
		}
		t.locked(func() { met = condition() })
		left := deadline.Sub(t.now())
		if met || left <= 0 {
			return met, nil
		}
		select {
		case <-t.changed:
		case <-ctx.Done():
		case <-time.After(min(left, tick)):
		}
	}
}

func (t *Tab) pause(ctx context.Context, d time.Duration) error {
	_, err := t.await(ctx, d, func() bool { return false })
	return err
}

// poll asks a question of the page until the answer is yes or limit has passed.
func (t *Tab) poll(ctx context.Context, limit time.Duration, ask func() (bool, error)) (bool, error) {
	deadline := t.now().Add(limit)
	for {
		yes, err := ask()
		if err != nil || yes || !t.now().Before(deadline) {
			return yes, err
		}
		if err := t.pause(ctx, tick); err != nil {
			return false, err
		}
	}
}
