package tab

import (
	"context"
	"time"

	"github.com/trawl/trawl/shared/outcome"
)

// settle waits until no navigation is under way and the page has come as far as the visit asks.
func (n *navigator) settle(ctx context.Context) error {
	defer func() { n.settled = n.monitor.document() }()
	for {
		settled, err := n.await(ctx, n.nextLook(), func() bool { return !n.monitor.frame.moving() && n.monitor.frame.failure == "" && n.reached() })
		if err != nil || settled && n.world.document == n.monitor.document() {
			return err
		}
		if settled {
			// This round trip also brings word of a refresh, which is announced just after the load.
			if err := n.makeWorld(ctx); err != nil {
				return err
			}
			continue
		}
		if n.now().Sub(n.course.began) <= n.visit.Timeout {
			continue
		}
		var readable bool
		n.conn.locked(func() { readable = !n.monitor.frame.moving() && !n.monitor.frame.parsed.IsZero() })
		if readable && n.visit.Until == "networkidle" {
			return nil
		}
		return n.late(ctx)
	}
}

// nextLook is a tick, or less if the network will be idle before that.
func (n *navigator) nextLook() time.Duration {
	var left time.Duration
	n.conn.locked(func() { left = n.monitor.traffic.untilIdle(n.monitor.frame.parsed) })
	if left <= 0 {
		return tick
	}
	return min(left, tick)
}

func (n *navigator) reached() bool {
	f := &n.monitor.frame
	switch n.visit.Until {
	case "domcontentloaded":
		return !f.parsed.IsZero()
	case "networkidle":
		// The end of the document's own request is not followed, so its parsing stands for that.
		neverIdle := !f.parsed.IsZero() && time.Since(f.parsed) > n.visit.Timeout/2
		return neverIdle || !f.loaded.IsZero() && n.monitor.traffic.untilIdle(f.parsed) <= 0
	}
	return !f.loaded.IsZero()
}

// late stops a navigation that has had its time, and tells a slow page from a frozen one.
func (n *navigator) late(ctx context.Context) error {
	n.conn.locked(func() { n.monitor.frame.request = "" })
	if err := n.send(ctx, "Page.stopLoading", nil, nil); err != nil && !isRefusal(err) {
		return err
	}
	if err := n.ping(ctx); err != nil {
		return err
	}
	return transient(outcome.Timeout, "the page on %s did not load within %s", n.course.url.Host(), n.visit.Timeout)
}

// follow waits for the navigation, if any, that has begun since the given document was shown.
func (n *navigator) follow(ctx context.Context, from string) error {
	var moved bool
	n.conn.locked(func() { moved = n.monitor.frame.moving() || n.monitor.frame.document != from })
	if !moved {
		return nil
	}
	n.course.began = n.now()
	return n.settle(ctx)
}

// onPage runs a method once any navigation that the page began by itself has ended.
func (n *navigator) onPage(ctx context.Context, method func(context.Context) error) error {
	return n.run(ctx, func(ctx context.Context) error {
		if err := n.follow(ctx, n.settled); err != nil {
			return err
		}
		return method(ctx)
	})
}

// AwaitNavigation gives a page up to limit to move on by itself, and waits for the next to load.
func (t *Tab) AwaitNavigation(ctx context.Context, limit time.Duration) (moved bool, err error) {
	err = t.nav.run(ctx, func(ctx context.Context) error {
		from := t.nav.settled
		if _, err := t.nav.await(ctx, limit, func() bool { return t.monitor.frame.request != "" || t.monitor.frame.document != from }); err != nil {
			return err
		}
		err := t.nav.follow(ctx, from)
		moved = err == nil && t.monitor.document() != from
		return err
	})
	return moved, err
}
