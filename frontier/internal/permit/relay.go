package permit

import (
	"time"

	"github.com/trawl/trawl/frontier/internal/pace"
)

// relayFor is how long Redis's word that a host is easy is taken to stand. Meanwhile a place whose
// request went well is relayed to the next request, which at hundreds a second spares most round
// trips. It is also how late a process may learn of another's Retry-After or stricter job, which the
// host cannot tell from that much delay on the way to it. A host that has a rate is never easy.
const relayFor = 20 * time.Millisecond

// startRelay opens a gate for a moment, unless it is open. The relay counts as one who waits, so
// returned places stay at the gate until it ends.
func (i *Issuer) startRelay(g *gate, limits pace.Limits) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if g.relaying != nil {
		return
	}
	g.relaying = &limits
	g.waiting++
	time.AfterFunc(i.relayFor, func() {
		i.stopRelay(g)
		i.leave(g)
	})
}

func (i *Issuer) stopRelay(g *gate) {
	i.mu.Lock()
	defer i.mu.Unlock()
	g.relaying = nil
}

// takeRelayed returns a place that may be used without asking Redis. It must be young enough to
// last until its new permit's first renewal.
func (i *Issuer) takeRelayed(g *gate, limits pace.Limits) (place, bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if g.relaying == nil || *g.relaying != limits || len(g.returned) == 0 || time.Since(g.returned[0].since) > hold/3 {
		return place{}, false
	}
	p := g.returned[0]
	g.returned = g.returned[1:]
	return p, true
}
