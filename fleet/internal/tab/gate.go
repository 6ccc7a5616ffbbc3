package tab

import (
	"context"
	"time"
)

const (
	// enableWait is how long a gate's button is given to notice that its form is filled in.
	enableWait = 2 * time.Second
	// liftWait is how long a gate is given to go, and then the page behind it to fall idle.
	liftWait = 5 * time.Second
)

// PassGate confirms an age or consent gate, giving birth if it is asked for, and waits for what
// follows. It returns false if it found nothing to confirm.
func (t *Tab) PassGate(ctx context.Context, birth time.Time) (confirmed bool, err error) {
	err = t.nav.onPage(ctx, func(ctx context.Context) error {
		var found bool
		if err := t.scripts.evaluate(ctx, &found, "answerGate", birth.Year(), birth.Month(), birth.Day()); err != nil || !found {
			return err
		}
		ready, err := t.nav.poll(ctx, enableWait, func() (enabled bool, err error) {
			err = t.scripts.evaluate(ctx, &enabled, "chooseConfirmation")
			return enabled, err
		})
		if err != nil || !ready {
			return err
		}
		from := t.monitor.document()
		if err := t.mouse.point(ctx, true); err != nil {
			return err
		}
		confirmed = true
		return t.awaitLifting(ctx, from)
	})
	return confirmed && err == nil, err
}

// awaitLifting waits for a gate to go, and for the page that it reloads, leads to or fetches.
func (t *Tab) awaitLifting(ctx context.Context, from string) error {
	_, err := t.nav.poll(ctx, liftWait, func() (gone bool, err error) {
		err = t.scripts.evaluate(ctx, &gone, "chosenIsGone")
		return gone, err
	})
	if err != nil {
		return err
	}
	lifted := time.Now()
	if _, err := t.nav.await(ctx, liftWait, func() bool { return t.monitor.traffic.untilIdle(lifted) <= 0 }); err != nil {
		return err
	}
	return t.nav.follow(ctx, from)
}
