package pool

import (
	"context"
	"time"

	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/config"
)

// loan is one task's use of a tab. Its methods are those of render.Tab.
type loan struct {
	pool  *Pool
	slot  *slot
	pages int
	// cancelled is set if a method was cut short, after which the page must not go on by itself.
	cancelled, closed bool
}

func (l *loan) judge(ctx context.Context, err error) error {
	l.cancelled = l.cancelled || ctx.Err() != nil
	return l.pool.blame(ctx, l.slot.browser, err)
}

func (l *loan) Close() {
	if !l.closed {
		l.closed = true
		l.pool.giveBack(l.slot, l.pages, !l.cancelled && l.slot.tab.Rest())
	}
}

func (l *loan) Steer(pilot render.Pilot) { l.slot.tab.Steer(pilot) }

func (l *loan) Load(ctx context.Context, visit render.Visit) error {
	l.pages++
	return l.judge(ctx, l.slot.tab.Load(ctx, visit))
}

func (l *loan) Act(ctx context.Context, action config.Action) error {
	return l.judge(ctx, l.slot.tab.Act(ctx, action))
}

func (l *loan) Scroll(ctx context.Context, scroll config.InfiniteScroll) (bool, error) {
	more, err := l.slot.tab.Scroll(ctx, scroll)
	return more, l.judge(ctx, err)
}

func (l *loan) Turn(ctx context.Context, wait time.Duration) (bool, error) {
	l.pages++
	clicked, err := l.slot.tab.Turn(ctx, wait)
	return clicked, l.judge(ctx, err)
}

func (l *loan) AwaitNext(ctx context.Context, limit time.Duration) error {
	return l.judge(ctx, l.slot.tab.AwaitNext(ctx, limit))
}

func (l *loan) PassGate(ctx context.Context, birth time.Time) (bool, error) {
	confirmed, err := l.slot.tab.PassGate(ctx, birth)
	return confirmed, l.judge(ctx, err)
}

func (l *loan) AwaitNavigation(ctx context.Context, limit time.Duration) (bool, error) {
	moved, err := l.slot.tab.AwaitNavigation(ctx, limit)
	return moved, l.judge(ctx, err)
}

func (l *loan) View(ctx context.Context) (render.View, error) {
	view, err := l.slot.tab.View(ctx)
	return view, l.judge(ctx, err)
}

func (l *loan) Screenshot(ctx context.Context, fullPage bool) ([]byte, error) {
	png, err := l.slot.tab.Screenshot(ctx, fullPage)
	return png, l.judge(ctx, err)
}

func (l *loan) Cookies(ctx context.Context) ([]render.Cookie, error) {
	cookies, err := l.slot.tab.Cookies(ctx)
	return cookies, l.judge(ctx, err)
}

func (l *loan) SetCookies(ctx context.Context, cookies []render.Cookie) error {
	return l.judge(ctx, l.slot.tab.SetCookies(ctx, cookies))
}
