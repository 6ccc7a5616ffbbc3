// Package tab drives one page of Chromium, in a context of its own, as render.Tab describes.
//
// Playwright makes the context, and the rest is said over a DevTools session. Its events only note
// what happened; the goroutine of the running method acts on them whenever it waits, which is why
// calls to the Pilot never overlap and have that method's context. The scripts in page/ run in an
// isolated world, which shares the page's DOM but none of its globals.
//
// A Tab is made of parts, each of which knows only those before it: the connection to the browser,
// the monitor of its events, the navigator, the scripts, the mouse and the actor.
package tab

import (
	"context"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/trawl/trawl/fleet/internal/egress"
	"github.com/trawl/trawl/functions/render"
)

const (
	// freezeLimit is how long a page may give no answer before it counts as crashed.
	freezeLimit = 60 * time.Second
	// partingLimit bounds Rest and Close, which have no context.
	partingLimit = 4 * time.Second
)

// Tab is a page for one goroutine at a time. Only Lose may be called from another.
type Tab struct {
	conn    *connection
	monitor *monitor
	nav     *navigator
	scripts *scripts
	mouse   *mouse
	actor   *actor
}

// New opens a tab. The proxy is nil for a remote browser.
func New(ctx context.Context, browser playwright.Browser, profile render.Profile, proxy *egress.Proxy) (*Tab, error) {
	t := &Tab{conn: &connection{changed: make(chan struct{}, 1)}}
	t.monitor = &monitor{conn: t.conn, images: profile.Images}
	t.nav = &navigator{conn: t.conn, monitor: t.monitor, proxy: proxy, freezeLimit: freezeLimit}
	t.scripts = &scripts{nav: t.nav}
	t.mouse = &mouse{nav: t.nav, scripts: t.scripts}
	t.actor = &actor{nav: t.nav, scripts: t.scripts, mouse: t.mouse}
	t.conn.life, t.conn.end = context.WithCancelCause(context.Background())

	opened := make(chan struct{})
	go func() {
		if err := t.open(browser, profile); err != nil {
			t.conn.end(openError(err))
		} else {
			select {
			case opened <- struct{}{}:
				return
			case <-t.conn.life.Done():
			}
		}
		if t.conn.browserContext != nil {
			_ = t.Close() // New has returned another error
		}
	}()

	select {
	case <-opened:
		return t, nil
	case <-t.conn.life.Done():
	case <-time.After(freezeLimit):
		t.Lose(render.BrowserDied)
	case <-ctx.Done():
		t.conn.end(ctx.Err())
	}
	return nil, context.Cause(t.conn.life)
}

// Steer sets who is asked about the tab's navigations. With no Pilot they are refused.
func (t *Tab) Steer(pilot render.Pilot) { t.nav.pilot = pilot }

// Rest forgets the Pilot and leaves the page, and reports whether the tab may be used again.
func (t *Tab) Rest() (reusable bool) {
	t.nav.pilot = nil
	if t.nav.spoiled {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), partingLimit)
	defer cancel()
	return t.nav.run(ctx, t.nav.leave) == nil
}

// Lose makes the running method, and all later ones, return an *render.Error with this loss.
func (t *Tab) Lose(loss render.Loss) { t.conn.lose(loss) }

// Close closes the tab's context. It returns an error if the browser does not answer, and the tab's
// goroutines then end with the browser.
func (t *Tab) Close() error { return t.conn.close() }
