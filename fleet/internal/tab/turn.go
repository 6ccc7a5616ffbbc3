package tab

import (
	"context"
	"time"

	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// steadyFor is how long a list must stay the same to count as settled.
const steadyFor = 250 * time.Millisecond

// listing is the state of a list since the last Turn.
type listing struct {
	// Fresh says that there are new items or, with no selector for them, that the page has changed.
	Fresh  bool
	Digest string
}

// Turn clicks the next button, and waits for the items to change and settle, and for at least wait.
// If the click brings nothing within the visit's SelectorWait, the next View has no items.
func (t *Tab) Turn(ctx context.Context, wait time.Duration) (clicked bool, err error) {
	if t.nav.visit.Next == "" {
		return false, nil
	}
	err = t.nav.onPage(ctx, func(ctx context.Context) error {
		var turn struct {
			Possible bool
			Before   []string
		}
		possible, err := t.nav.poll(ctx, t.nav.visit.SelectorWait, func() (bool, error) {
			err := t.scripts.evaluate(ctx, &turn, "beginTurn")
			return turn.Possible, err
		})
		if err != nil || !possible {
			return err
		}
		clicked, t.scripts.before = true, turn.Before
		from := t.monitor.document()
		at, err := t.mouse.aim(ctx)
		if err != nil {
			return err
		}
		click := time.Now()
		if err := t.mouse.strike(ctx, at, true); err != nil {
			return err
		}
		return t.awaitItems(ctx, from, click, wait)
	})
	return clicked && err == nil, err
}

// AwaitNext returns once the next button can be clicked, or limit has passed.
func (t *Tab) AwaitNext(ctx context.Context, limit time.Duration) error {
	return t.nav.onPage(ctx, func(ctx context.Context) error {
		_, err := t.nav.poll(ctx, limit, func() (bool, error) {
			var obstacle string
			err := t.scripts.evaluate(ctx, &obstacle, "choose", t.nav.visit.Next, true)
			return obstacle == "", err
		})
		return err
	})
}

func (t *Tab) awaitItems(ctx context.Context, from string, click time.Time, wait time.Duration) error {
	var last listing
	began, changed := t.nav.now(), t.nav.now()
	for {
		if err := t.nav.react(ctx, from); err != nil {
			return err
		}
		if shown := t.monitor.document(); shown != from {
			from, began = shown, t.nav.now().Add(-min(t.nav.now().Sub(began), wait))
		}
		var now listing
		if err := t.scripts.evaluate(ctx, &now, "listing"); err != nil {
			return err
		}
		var answering bool
		var trouble openRequest
		t.conn.locked(func() { answering, trouble = t.monitor.traffic.answering(click), t.monitor.traffic.trouble })
		if now != last {
			last, changed = now, t.nav.now()
		}

		waited, steady := t.nav.now().Sub(began), t.nav.now().Sub(changed) >= steadyFor
		patient := waited < t.nav.visit.SelectorWait
		switch {
		case waited < wait:
		case now.Fresh && (steady && !answering || !patient):
			return nil
		case answering && waited >= t.nav.visit.Timeout:
			return transient(outcome.Timeout, "the next page did not come within %s of the click", t.nav.visit.Timeout)
		case answering:
			changed = t.nav.now()
		case !patient && steady, waited >= t.nav.visit.SelectorWait+t.nav.visit.Timeout:
			return t.blame(trouble, click)
		}
	}
}

// blame tells a list that has ended from one whose next page the site failed to send.
func (t *Tab) blame(trouble openRequest, click time.Time) error {
	u, err := weburl.Parse(trouble.url)
	if ours := err == nil && u.Site() == t.nav.course.url.Site(); !ours || !trouble.causedBy(click) {
		return nil
	}
	if trouble.status == 0 {
		return transient(outcome.ConnectionError, "the request to %s for the next page failed", u.Host())
	}
	return transient(outcome.HTTPStatus(trouble.status), "%s answered the request for the next page with %d", u.Host(), trouble.status)
}
