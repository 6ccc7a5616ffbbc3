package tab

import (
	"context"
	"time"

	"github.com/trawl/trawl/shared/outcome"
)

// settle waits until no navigation is under way and the page has come as far as the visit asks.
func (t *Tab) settle(ctx context.Context) error {
	defer func() { t.settled = t.document() }()
	for {
		settled, err := t.await(ctx, t.nextLook(), func() bool { return !t.frame.moving() && t.frame.failure == "" && t.reached() })
		if err != nil || settled && t.world.document == t.document() {
			return err
		}
		if settled {
			// This round trip also brings word of a refresh, which is announced just after the load.
			if err := t.makeWorld(ctx); err != nil {
				return err
			}
			continue
		}
		if t.now().Sub(t.course.began) <= t.visit.Timeout {
			continue
		}
		var readable bool
		t.locked(func() { readable = !t.frame.moving() && !t.frame.parsed.IsZero() })
		if readable && t.visit.Until == "networkidle" {
			return nil
		}
		return t.late(ctx)
	}
}

// nextLook is a tick, or less if the network will be idle before that.
func (t *Tab) nextLook() time.Duration {
	var left time.Duration
	t.locked(func() { left = t.traffic.untilIdle(t.frame.parsed) })
	if left <= 0 {
		return tick
	}
	return min(left, tick)
}

func (t *Tab) reached() bool {
	f := &t.frame
	switch t.visit.Until {
	case "domcontentloaded":
		return !f.parsed.IsZero()
	case "networkidle":
		// The end of the document's own request is not followed, so its parsing stands for that.
		neverIdle := !f.parsed.IsZero() && time.Since(f.parsed) > t.visit.Timeout/2
		return neverIdle || !f.loaded.IsZero() && t.traffic.untilIdle(f.parsed) <= 0
	}
	return !f.loaded.IsZero()
}

// late stops a navigation that has had its time, and tells a slow page from a frozen one.
func (t *Tab) late(ctx context.Context) error {
	t.locked(func() { t.frame.request = "" })
	if err := t.send(ctx, "Page.stopLoading", nil, nil); err != nil && !isRefusal(err) {
		return err
	}
	if err := t.ping(ctx); err != nil {
		return err
	}
	return transient(outcome.Timeout, "the page on %s did not load within %s", t.course.url.Host(), t.visit.Timeout)
}

// follow waits for the navigation, if any, that has begun since the given document was shown.
func (t *Tab) follow(ctx context.Context, from string) error {
	var moved bool
	t.locked(func() { moved = t.frame.moving() || t.frame.document != from })
	if !moved {
		return nil
	}
	t.course.began = t.now()
	return t.settle(ctx)
}

// onPage runs a method once any navigation that the page began by itself has ended.
func (t *Tab) onPage(ctx context.Context, method func(context.Context) error) error {
	return t.run(ctx, func(ctx context.Context) error {
		if err := t.follow(ctx, t.settled); err != nil {
			return err
		}
		return method(ctx)
	})
}

// AwaitNavigation gives a page up to limit to move on by itself, and waits for the next to load.
func (t *Tab) AwaitNavigation(ctx context.Context, limit time.Duration) (moved bool, err error) {
	err = t.run(ctx, func(ctx context.Context) error {
		from := t.settled
		if _, err := t.await(ctx, limit, func() bool { return t.frame.request != "" || t.frame.document != from }); err != nil {
			return err
		}
		err := t.follow(ctx, from)
		moved = err == nil && t.document() != from
		return err
	})
	return moved, err
}
