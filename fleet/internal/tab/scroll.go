package tab

import (
	"cmp"
	"context"
	"time"

	"github.com/trawl/trawl/shared/config"
)

// The settings of an InfiniteScroll that gives none.
const (
	defaultMaxScrolls    = 10
	defaultScrollDelay   = 1000
	defaultNoChangeLimit = 3
)

const (
	// maxStrides ends one scroll through a list that is as good as endless.
	maxStrides = 500
	// redrawWait is how long a virtual list is given to fill the window.
	redrawWait = 500 * time.Millisecond
)

// extent is how much a page holds.
type extent struct {
	// Items counts all that have been seen. With no selector for them it is the text's length.
	Items  int
	Height float64
	// Filled says that the items reach the window's lower edge.
	Filled bool
}

// Scroll scrolls until the page stops growing. more reports that it still grew at the last scroll
// that was allowed. Each scroll goes to what is then the bottom.
func (t *Tab) Scroll(ctx context.Context, scroll config.InfiniteScroll) (more bool, err error) {
	err = t.nav.onPage(ctx, func(ctx context.Context) error {
		var most extent
		if err := t.scripts.evaluate(ctx, &most, "survey"); err != nil {
			return err
		}
		vain := 0
		for range cmp.Or(scroll.MaxScrolls, defaultMaxScrolls) {
			now, err := t.descend(ctx, milliseconds(cmp.Or(scroll.ScrollDelay, defaultScrollDelay)))
			if err != nil {
				return err
			}
			if more = now.Items > most.Items || now.Height > most.Height; more {
				most, vain = extent{Items: max(now.Items, most.Items), Height: max(now.Height, most.Height)}, 0
			} else if vain++; vain >= cmp.Or(scroll.NoChangeLimit, defaultNoChangeLimit) {
				break
			}
		}
		return nil
	})
	return more && err == nil, err
}

// descend goes to the bottom in strides that pass over no item, and waits for what that loads.
func (t *Tab) descend(ctx context.Context, delay time.Duration) (now extent, err error) {
	survey := func() (bool, error) {
		err := t.scripts.evaluate(ctx, &now, "survey")
		return now.Filled, err
	}
	for n := range maxStrides {
		var arrived bool
		strode := time.Now()
		if err := t.scripts.evaluate(ctx, &arrived, "stride", n == 0); err != nil {
			return now, err
		}
		wait := tick
		if arrived {
			wait = delay
		}
		if err := t.nav.pause(ctx, wait); err != nil {
			return now, err
		}
		if _, err := t.nav.await(ctx, t.nav.visit.SelectorWait, func() bool { return !t.monitor.traffic.answering(strode) }); err != nil {
			return now, err
		}
		if arrived {
			break
		}
		if _, err := t.nav.poll(ctx, redrawWait, survey); err != nil {
			return now, err
		}
	}
	if err := t.nav.pause(ctx, tick); err != nil {
		return now, err
	}
	_, err = survey()
	return now, err
}

// scrollBy is the action "scroll".
func (a *actor) scrollBy(ctx context.Context, action config.Action) error {
	for range max(action.Count, 1) {
		if err := a.scripts.evaluate(ctx, nil, "move", cmp.Or(action.Direction, "down")); err != nil {
			return err
		}
		if err := a.nav.pause(ctx, max(milliseconds(action.Delay), tick)); err != nil {
			return err
		}
	}
	return nil
}
