package polite

import (
	"context"
	"errors"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/taskerr"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/pause"
	"github.com/trawl/trawl/shared/weburl"
)

// longPatience is the least that a patient chain waits for a permit.
const longPatience = time.Minute

// LaterError says that a host allows no request yet, so the task is to be given back. until is zero if it is not known.
type LaterError struct{ until time.Time }

func (LaterError) Error() string { return "the host allows no request yet" }

// permitDeadline returns how long the next request may wait for its permit.
func (c *Chain) permitDeadline(interval time.Duration) time.Time {
	switch {
	case c.patient || c.forRobots && c.Hops > 0:
		return time.Now().Add(min(longPatience+2*interval, frontier.MaxWait))
	case c.forRobots || c.rendering || c.Hops > c.task.Hops: // a tab has had a wait of its own
		return time.Now().Add(patience)
	}
	return c.session.startBy
}

// acquireFor waits until robots.txt and the host allow a request for u that another will make.
func (c *Chain) acquireFor(ctx context.Context, u weburl.URL) (*inflight, error) {
	return patiently(ctx, c, func() (*inflight, error) {
		crawlDelay, err := c.checkRobots(ctx, u)
		if err != nil {
			return nil, err
		}
		return c.acquire(ctx, u, crawlDelay)
	})
}

// patiently tries again after a short wait for a host, if the chain is patient. For a long one it
// gives the task back until then, since the frontier knows only of the task's own host.
func patiently[T any](ctx context.Context, c *Chain, try func() (*T, error)) (*T, error) {
	for {
		got, err := try()
		later, ok := errors.AsType[LaterError](err)
		if !ok || !c.patient {
			return got, err
		}
		if wait := time.Until(later.until); later.until.IsZero() || wait > longPatience {
			return nil, &taskerr.Error{State: outcome.Open, NotBefore: later.until}
		} else if err := pause.For(ctx, wait); err != nil {
			return nil, err
		}
	}
}
