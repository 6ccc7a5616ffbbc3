package pool

import (
	"context"
	"slices"
	"time"

	"github.com/trawl/trawl/functions/render"
)

// waiter is a task in line for a tab.
type waiter struct {
	profile render.Profile
	// done is closed once slot or err is set.
	done chan struct{}
	slot *slot
	err  error
}

// await waits in line for a slot, which then is the caller's to fill or give back.
func (p *Pool) await(ctx context.Context, profile render.Profile) (*slot, error) {
	w := &waiter{profile: profile, done: make(chan struct{})}
	p.change(func() {
		if len(p.waiters) == 0 {
			p.servedAt = time.Now()
		}
		turn := slices.IndexFunc(p.waiters, func(other *waiter) bool { return other.profile.Priority < profile.Priority })
		if turn < 0 {
			turn = len(p.waiters)
		}
		p.waiters = slices.Insert(p.waiters, turn, w)
	})
	err := errClosed
	select {
	case <-w.done:
		return w.slot, w.err
	case <-ctx.Done():
		err = ctx.Err()
	case <-p.life.Done():
	}
	p.change(func() {
		p.waiters = slices.DeleteFunc(p.waiters, func(other *waiter) bool { return other == w })
		if w.slot != nil {
			p.discard(w.slot)
		}
	})
	return nil, err
}

// serve gives each waiter in turn an idle tab of its own profile, or else room for a new one. If
// there is none it makes some, by closing another profile's idle tab or asking for a browser.
func (p *Pool) serve(now time.Time) {
	allowed, coming := p.plan.Tabs-p.busy(), 0
	for _, b := range p.browsers {
		switch b.state {
		case starting:
			coming += p.ContextsPerBrowser
		case ready:
			coming += b.count(closing)
		}
	}
	p.short = false
	p.waiters = slices.DeleteFunc(p.waiters, func(w *waiter) bool {
		if allowed--; allowed < 0 || p.short {
			return false
		}
		if w.slot = p.place(keyOf(w.profile)); w.slot != nil {
			w.slot.state, w.slot.priority, w.slot.takenAt, p.servedAt = busy, w.profile.Priority, now, now
			close(w.done)
			return true
		}
		if coming > 0 {
			coming--
		} else if s := p.findIdle(func(*slot) bool { return true }); s != nil {
			p.discard(s)
		} else {
			p.short = p.plan.Grow || !p.has(ready)
		}
		return false
	})
	if len(p.waiters) > 0 && now.Sub(p.servedAt) >= p.Limits.Starved {
		p.Log.Warn("no tab could be had", "for", p.Limits.Starved, "waiting", len(p.waiters),
			"seats", p.seats.Seats, "max_browsers", p.MaxBrowsers, "memory", p.plan.Level)
		p.servedAt = now
	}
}

// place prefers the oldest browser, so that the others fall idle when there is less to do.
func (p *Pool) place(key key) *slot {
	if s := p.findIdle(func(s *slot) bool { return s.key == key }); s != nil {
		return s
	}
	for _, b := range p.browsers {
		if b.state == ready && len(b.slots) < p.ContextsPerBrowser {
			s := &slot{key: key, browser: b}
			b.slots = append(b.slots, s)
			return s
		}
	}
	return nil
}

func (p *Pool) findIdle(suits func(*slot) bool) *slot {
	for _, b := range p.browsers {
		for _, s := range b.slots {
			if b.state == ready && s.state == idle && suits(s) {
				return s
			}
		}
	}
	return nil
}

// refuse ends every wait with err.
func (p *Pool) refuse(err error) {
	for _, w := range p.waiters {
		w.err = err
		close(w.done)
	}
	p.waiters = nil
}

func (p *Pool) busy() (tabs int) {
	for _, b := range p.browsers {
		tabs += b.count(busy)
	}
	return tabs
}
