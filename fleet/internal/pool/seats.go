package pool

import (
	"context"
	"errors"
	"time"

	"github.com/trawl/trawl/frontier"
)

const (
	// settleEvery is how soon other processes' needs are heard of, and this one's tabs reported.
	settleEvery  = time.Second
	settleWithin = 5 * time.Second
)

var (
	errNoSeat   = errors.New("every browser that MAX_BROWSERS allows is in another process")
	errNoMemory = errors.New("too little memory is free for another batch")
)

// seats is the pool's share of the cap, and its side of the exchange that settles it.
type seats struct {
	frontier.SeatGrant
	expectUntil time.Time

	asked   frontier.SeatDemand
	askedAt time.Time
	// refused is set if the last request for a seat got none, and failing if it got no answer.
	refused, failing bool
	// changed wakes keepSeats. answered is closed, and made anew, after each exchange.
	changed, answered chan struct{}
}

// leaving reports whether the pool is to finish the work in hand and then give up its last seat.
func (s *seats) leaving() bool { return s.Seats > 0 && s.Keep == 0 }

// usable returns how many browsers may give tabs.
func (s *seats) usable() int { return max(s.Keep, min(s.Seats, 1)) }

func (p *Pool) expectWork() { p.seats.expectUntil = time.Now().Add(p.Limits.SeatIdle) }

// Admit returns an error if the pool has no seat and can get none, or is short of memory. Otherwise
// it keeps a seat for the batch.
func (p *Pool) Admit(ctx context.Context) error {
	if p.Check(ctx) != nil {
		return nil // The batch's tasks are to hear why.
	}
	for {
		p.mu.Lock()
		p.expectWork()
		p.arrange()
		seats, pressed := p.seats, p.plan.Shed && p.busy()+len(p.waiters) > 0
		p.mu.Unlock()
		switch {
		case pressed:
			return errNoMemory
		case seats.Keep > 0:
			return nil
		case seats.leaving() || seats.refused:
			return errNoSeat
		}
		select {
		case <-seats.answered:
		case <-ctx.Done():
			return ctx.Err()
		case <-p.life.Done():
			return errClosed
		}
	}
}

func (p *Pool) demand(now time.Time) frontier.SeatDemand {
	d := frontier.SeatDemand{Limit: p.MaxBrowsers, Want: len(p.browsers), Running: len(p.browsers), Blocked: len(p.waiters) > 0}
	for _, b := range p.browsers {
		d.Contexts += len(b.slots)
	}
	if p.short && p.seats.Keep == p.seats.Seats {
		d.Want++
	}
	if d.Blocked || now.Before(p.seats.expectUntil) && !p.seats.leaving() {
		d.Want = max(d.Want, 1)
	}
	return d
}

// reviewSeats has the seats settled if that is due. It returns false once there is nothing to settle.
func (p *Pool) reviewSeats(now time.Time) bool {
	s, want := &p.seats, p.demand(now).Want
	active := want > 0 || s.asked.Want > 0 || s.failing
	if want != s.asked.Want || active && now.Sub(s.askedAt) >= settleEvery {
		select {
		case s.changed <- struct{}{}:
		default:
		}
	}
	return active
}

// keepSeats is the only caller of Settle until the pool closes. While Postgres is out of reach, the
// pool goes on with the seats that it has.
func (p *Pool) keepSeats() {
	s := &p.seats
	for {
		select {
		case <-s.changed:
		case <-p.life.Done():
			return
		}
		p.mu.Lock()
		demand := p.demand(time.Now())
		s.asked, s.askedAt = demand, time.Now()
		// No browser may start on a seat that is being given back.
		s.Seats, s.Keep = min(s.Seats, demand.Want), min(s.Keep, demand.Want)
		p.mu.Unlock()

		grant, err := p.settle(p.life, demand)
		p.change(func() {
			if err == nil {
				s.SeatGrant = grant
			} else if !s.failing && p.life.Err() == nil {
				p.Log.Warn("cannot learn how many browsers this process may run", "error", err)
			}
			s.failing, s.refused = err != nil, demand.Want > 0 && s.Seats == 0
			close(s.answered)
			s.answered = make(chan struct{})
		})
	}
}

func (p *Pool) settle(ctx context.Context, demand frontier.SeatDemand) (frontier.SeatGrant, error) {
	ctx, cancel := context.WithTimeout(ctx, settleWithin)
	defer cancel()
	return p.Settle(ctx, demand)
}

func (p *Pool) freeSeats() {
	if p.seats.asked.Want > 0 || p.seats.failing {
		_, _ = p.settle(context.Background(), frontier.SeatDemand{Limit: p.MaxBrowsers}) // They also end with the process.
	}
}
