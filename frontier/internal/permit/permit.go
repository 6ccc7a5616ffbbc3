package permit

import (
	"sync"
	"time"

	"github.com/trawl/trawl/frontier/internal/share"
)

// Permit allows one request, to be started at once. It must be released.
type Permit struct {
	// NextAt is the earliest that the host's rate allows another.
	NextAt time.Time

	issuer *Issuer
	gate   *gate
	job    share.Job
	place

	mu      sync.Mutex
	renewal *time.Timer // nil once released
}

// place is one of the requests that a host may have in flight, as Redis knows it.
type place struct {
	id string
	// since is when Redis was asked for it.
	since time.Time
}

// Health is what a request showed of its host.
type Health string

// A Well answer closes the host's breaker, a Troubled one counts towards opening it, and
// Unknown does neither.
const (
	Unknown  Health = ""
	Well     Health = "well"
	Troubled Health = "troubled"
)

// Verdict tells how a request went.
type Verdict struct {
	Health     Health
	RetryAfter time.Duration
	// ForCredential makes RetryAfter bind only the client that was sent it.
	ForCredential bool
}

// Breaker is how a host stands after a request that did not go well.
type Breaker struct {
	// Rest is the pause that every client gives it, after Retry-After or a run of failures.
	Rest time.Duration
	// Open is set from the first such run until it answers well; Down, once that has lasted minutes.
	Open, Down bool
}

func (i *Issuer) grant(g *gate, job share.Job, at place, next time.Duration) *Permit {
	g.inFlight.Add(1)
	p := &Permit{NextAt: time.Now().Add(next), issuer: i, gate: g, job: job, place: at}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.renewal = time.AfterFunc(hold/3, p.renew)
	return p
}

func (p *Permit) renew() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.renewal != nil {
		p.issuer.renew(p.gate.client, p.id)
		p.renewal.Reset(hold / 3)
	}
}

// Release ends the request. Any rest that it reports binds every worker within relayFor.
func (p *Permit) Release(verdict Verdict) Breaker {
	p.mu.Lock()
	p.renewal.Stop()
	p.renewal = nil
	p.mu.Unlock()
	p.issuer.requests.Release(p.job, 1)

	if verdict == (Verdict{Health: Well}) {
		if !p.issuer.vacate(p.gate, p.place, true) {
			p.issuer.release(p.gate.client, verdict, p.place)
		}
		return Breaker{}
	}
	// Redis must know of the trouble before the next in line is woken.
	p.issuer.stopRelay(p.gate)
	defer p.issuer.vacate(p.gate, p.place, false)
	return p.issuer.release(p.gate.client, verdict, p.place)
}
