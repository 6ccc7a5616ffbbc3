package tab

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/outcome"
)

// connection is a tab's hold on the browser, and the goroutines that are inside Playwright for it.
type connection struct {
	browserContext playwright.BrowserContext
	page           playwright.Page
	session        playwright.CDPSession

	// life ends, with an *render.Error as its cause, when the tab is lost or closed.
	life context.Context
	end  context.CancelCauseFunc
	// calls counts the goroutines inside Playwright, which all return once the context is closed.
	calls sync.WaitGroup
	// changed wakes the running method after an event.
	changed chan struct{}
	// mu guards what event handlers write.
	mu sync.Mutex
}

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

// on subscribes to an event. The handler runs with the connection's mu held, on the goroutine that serves every
// tab of the driver, so it must not block.
func on[Event any](c *connection, name string, handle func(Event)) {
	c.session.On(name, func(payload any) {
		var event Event
		if err := decode(payload, &event); err != nil {
			c.end(&render.Error{Reason: outcome.InternalError, Detail: fmt.Sprintf("the browser's event %s cannot be read: %v", name, err)})
			return
		}
		c.locked(func() { handle(event) })
		c.wake()
	})
}

func (c *connection) locked(f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f()
}

func (c *connection) wake() {
	select {
	case c.changed <- struct{}{}:
	default:
	}
}

// spawn runs a call into Playwright on a goroutine that Close waits for.
func (c *connection) spawn(f func()) {
	c.locked(func() { c.spawnLocked(f) })
}

func (c *connection) spawnLocked(f func()) {
	if c.life.Err() == nil {
		c.calls.Go(f)
	}
}

// start begins a call into Playwright. The function that it returns is a condition for await,
// after which *err holds the call's error.
func (c *connection) start(f func() error, err *error) (returned func() bool) {
	done := false
	c.spawn(func() {
		failure := f()
		c.locked(func() { *err, done = failure, true })
		c.wake()
	})
	return func() bool { return done }
}

func (c *connection) lose(loss render.Loss) { c.end(lossError(loss)) }

func (c *connection) close() error {
	c.mu.Lock() // so that spawn adds no call from here on
	c.end(errClosed)
	c.mu.Unlock()

	closed := make(chan error, 1)
	go func() {
		err := c.browserContext.Close()
		c.calls.Wait()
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
