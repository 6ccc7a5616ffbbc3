package pool

import (
	"context"
	"errors"
	"time"

	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/outcome"
)

// openTries allows for a browser that is found dead, and for its successor's bad luck.
const openTries = 3

// Open waits for a tab. Tasks are served by priority, and then in the order that they came.
func (p *Pool) Open(ctx context.Context, profile render.Profile) (render.Tab, error) {
	if err := p.Check(ctx); err != nil {
		return nil, err
	}
	if !p.enter() {
		return nil, errClosed
	}
	defer p.work.Done()
	for try := 1; ; try++ {
		s, err := p.await(ctx, profile)
		if err != nil {
			return nil, err
		}
		if s.tab != nil && !s.tab.Rest() { // Its page went bad while it was idle.
			p.change(func() { p.discard(s) })
			try--
			continue
		}
		if s.tab == nil {
			err = p.fill(ctx, s, profile)
		}
		if err == nil {
			return &loan{pool: p, slot: s}, nil
		}
		died := p.hasDied(ctx, s.browser)
		p.change(func() { p.discard(s) })
		if !died {
			return nil, err
		} else if try == openTries {
			return nil, browserDied()
		}
	}
}

// enter counts the caller among those whom Close waits for, unless it is too late.
func (p *Pool) enter() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.life.Err() != nil {
		return false
	}
	p.work.Add(1)
	return true
}

// giveBack keeps a tab for the next task of its profile, if it is sound and not worn.
func (p *Pool) giveBack(s *slot, pages int, sound bool) {
	if !p.enter() {
		return
	}
	defer p.work.Done()
	p.change(func() {
		s.pages += pages
		s.browser.pages += pages
		if sound && s.state == busy && s.pages < p.Limits.TabPages {
			s.state, s.idleAt = idle, time.Now()
		} else {
			p.discard(s)
		}
		// A task's next tab must not find the seat gone because this was its browser's last.
		p.expectWork()
	})
}

// blame tells the death of a browser from a fault of the page, which it may reach a tab as.
func (p *Pool) blame(ctx context.Context, b *browser, err error) error {
	if failure, ok := errors.AsType[*render.Error](err); ok && failure.Loss != render.Evicted && p.hasDied(ctx, b) {
		return browserDied()
	}
	return err
}

func browserDied() error {
	return &render.Error{Reason: outcome.BrowserCrashed, Detail: "the browser crashed", Retry: true, Loss: render.BrowserDied}
}
