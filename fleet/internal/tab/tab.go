// Package tab drives one page of Chromium, in a context of its own, as render.Tab describes.
//
// Playwright makes the context, and the rest is said over a DevTools session. Its events only note
// what happened; the goroutine of the running method acts on them whenever it waits, which is why
// calls to the Pilot never overlap and have that method's context. The scripts in page/ run in an
// isolated world, which shares the page's DOM but none of its globals.
package tab

import (
	"context"
	"fmt"
	"net/http"
	"sync"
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
	browserContext playwright.BrowserContext
	page           playwright.Page
	session        playwright.CDPSession
	proxy          *egress.Proxy
	images         bool
	freezeLimit    time.Duration

	// life ends, with an *render.Error as its cause, when the tab is lost or closed.
	life context.Context
	end  context.CancelCauseFunc
	// calls counts the goroutines inside Playwright, which all return once the context is closed.
	calls sync.WaitGroup
	// changed wakes the running method after an event.
	changed chan struct{}

	mu      sync.Mutex
	frame   frame
	traffic traffic
	private privateHeaders

	// The rest belongs to the running method.
	pilot  render.Pilot
	visit  render.Visit
	header http.Header // what the browser now adds to every request
	course course
	world  world
	// settled is the last document that was waited for.
	settled string
	// before identifies the items that were there before the last Turn.
	before []string
	// used says that the tab may show something other than a blank page.
	used bool
	// spoiled says that a method was cut short, and the browser may still be at its work.
	spoiled bool
}

// New opens a tab. The proxy is nil for a remote browser.
func New(ctx context.Context, browser playwright.Browser, profile render.Profile, proxy *egress.Proxy) (*Tab, error) {
	t := &Tab{proxy: proxy, images: profile.Images, freezeLimit: freezeLimit, changed: make(chan struct{}, 1)}
	t.life, t.end = context.WithCancelCause(context.Background())

	opened := make(chan struct{})
	go func() {
		if err := t.open(browser, profile); err != nil {
			t.end(openError(err))
		} else {
			select {
			case opened <- struct{}{}:
				return
			case <-t.life.Done():
			}
		}
		if t.browserContext != nil {
			_ = t.Close() // New has returned another error
		}
	}()

	select {
	case <-opened:
		return t, nil
	case <-t.life.Done():
	case <-time.After(freezeLimit):
		t.Lose(render.BrowserDied)
	case <-ctx.Done():
		t.end(ctx.Err())
	}
	return nil, context.Cause(t.life)
}

// Steer sets who is asked about the tab's navigations. With no Pilot they are refused.
func (t *Tab) Steer(pilot render.Pilot) { t.pilot = pilot }

// Rest forgets the Pilot and leaves the page, and reports whether the tab may be used again.
func (t *Tab) Rest() (reusable bool) {
	t.pilot = nil
	if t.spoiled {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), partingLimit)
	defer cancel()
	return t.run(ctx, t.leave) == nil
}

// Lose makes the running method, and all later ones, return an *render.Error with this loss.
func (t *Tab) Lose(loss render.Loss) { t.end(lossError(loss)) }

// Close closes the tab's context. It returns an error if the browser does not answer, and the tab's
// goroutines then end with the browser.
func (t *Tab) Close() error {
	t.mu.Lock() // so that spawn adds no call from here on
	t.end(errClosed)
	t.mu.Unlock()

	closed := make(chan error, 1)
	go func() {
		err := t.browserContext.Close()
		t.calls.Wait()
		closed <- err
	}()
	select {
	case err := <-closed:
		if err != nil && !disconnected(err) {
			return fmt.Errorf("closing a tab: %w", err)
		}
		return nil
	case <-time.After(partingLimit):
		return fmt.Errorf("the browser did not close a tab within %s", partingLimit)
	}
}
