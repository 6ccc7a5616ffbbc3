package pool

import (
	"slices"
	"time"
)

// Why a browser is stopped, for the log.
const (
	whyIdle    = "idle"
	whyWorn    = "recycled"
	whyStuck   = "a tab would not close"
	whyMemory  = "memory is short"
	whySeat    = "another process needs its seat"
	whyClosing = "the fleet is stopping"
)

func (b *browser) retire(why string) {
	if b.running() {
		if b.state == ready {
			b.state, b.retiredAt = retiring, time.Now()
		}
		b.why = why
	}
}

// retireBrowsers retires those that are worn, and those beyond the seats that may be kept. No task
// loses its tab by it.
func (p *Pool) retireBrowsers(now time.Time) {
	serving := 0
	for _, b := range p.browsers {
		switch {
		case b.state == retiring && p.holdsUpWork(b, now):
			b.state, b.why, b.pages, b.startedAt = ready, "", 0, now
		case b.state == ready && (b.pages >= p.Limits.BrowserPages || len(b.slots) > 0 && now.Sub(b.startedAt) >= p.Limits.BrowserAge):
			b.retire(whyWorn)
		}
		if b.state == ready {
			if serving++; serving > p.seats.usable() {
				b.retire(whySeat)
			}
		}
	}
}

// holdsUpWork reports whether tasks have waited too long for b's last tab, such as that of a long
// click-through, because there is no seat for a successor. b must then serve another term.
func (p *Pool) holdsUpWork(b *browser, now time.Time) bool {
	return p.short && b.count(busy) > 0 && now.Sub(b.retiredAt) >= p.Limits.Linger && now.Sub(p.servedAt) >= p.Limits.Linger &&
		len(p.browsers) >= p.seats.usable() && !slices.ContainsFunc(p.browsers, func(other *browser) bool { return other.state != retiring })
}
