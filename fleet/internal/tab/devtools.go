package tab

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/mxschmitt/playwright-go"

	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/outcome"
)

// params are a DevTools command's, in the form that Playwright takes.
type params = map[string]any

// exchange sends a command and decodes its result, if one is wanted. Nothing can interrupt it.
func exchange(session playwright.CDPSession, method string, p params, result any) error {
	if p == nil {
		p = params{}
	}
	reply, err := session.Send(method, p)
	if err != nil || result == nil {
		return err
	}
	return decode(reply, result)
}

func decode(loose, typed any) error {
	text, err := json.Marshal(loose)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, typed)
}

// on subscribes to an event. The handler runs with t.mu held, on the goroutine that serves every
// tab of the driver, so it must not block.
func on[Event any](t *Tab, name string, handle func(Event)) {
	t.session.On(name, func(payload any) {
		var event Event
		if err := decode(payload, &event); err != nil {
			t.end(&render.Error{Reason: outcome.InternalError, Detail: fmt.Sprintf("the browser's event %s cannot be read: %v", name, err)})
			return
		}
		t.locked(func() { handle(event) })
		t.wake()
	})
}

func (t *Tab) locked(f func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	f()
}

func (t *Tab) wake() {
	select {
	case t.changed <- struct{}{}:
	default:
	}
}

// spawn runs a call into Playwright on a goroutine that Close waits for.
func (t *Tab) spawn(f func()) {
	t.locked(func() { t.spawnLocked(f) })
}

func (t *Tab) spawnLocked(f func()) {
	if t.life.Err() == nil {
		t.calls.Go(f)
	}
}

// start begins a call into Playwright. The function that it returns is a condition for await,
// after which *err holds the call's error.
func (t *Tab) start(f func() error, err *error) (returned func() bool) {
	done := false
	t.spawn(func() {
		failure := f()
		t.locked(func() { *err, done = failure, true })
		t.wake()
	})
	return func() bool { return done }
}

// call makes a call into Playwright that can be left behind. What f writes may be read only if
// call returns nil. A page that does not answer in time is lost.
func (t *Tab) call(ctx context.Context, f func() error) error {
	var failure error
	returned := t.start(f, &failure)
	for {
		ok, err := t.await(ctx, t.freezeLimit, returned)
		switch {
		case err != nil:
			return err
		case ok:
			return t.callError(failure)
		case t.course.ruling || !t.navigating():
			// Chromium holds commands back during a navigation, which has a timeout of its own.
			t.end(frozenError(t.freezeLimit))
		}
	}
}

func (t *Tab) send(ctx context.Context, method string, p params, result any) error {
	return t.call(ctx, func() error { return exchange(t.session, method, p, result) })
}

// ping returns once the page's thread has answered, and so has sent its earlier events.
func (t *Tab) ping(ctx context.Context) error {
	if err := t.send(ctx, "Runtime.evaluate", params{"expression": "0"}, nil); !isRefusal(err) {
		return err
	}
	return nil // the page has been replaced by another
}
