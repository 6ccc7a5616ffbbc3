// Package share divides something that a process has only so much of among its jobs.
//
// A job that is alone may take all of a pool. What is then given back goes to the job that holds least
// for its priority. Nothing is ever taken from a job, and a slow host can keep a place for minutes. So
// a pool has a reserve beyond its size, from which a job that holds little is served at once.
package share

import (
	"container/list"
	"context"
	"sync"

	"github.com/google/uuid"
)

// Job is who takes from a pool.
type Job struct {
	Num      int32
	Tenant   uuid.UUID
	Priority int
}

// Pool is a weighted semaphore that is fair to jobs. It is safe for concurrent use.
type Pool struct {
	size, reserve int64

	mu      sync.Mutex
	used    int64
	members map[Job]*member
	// waiting holds the members whose lines are not empty.
	waiting map[*member]struct{}
	weights weights
	tickets uint64
}

// member is a job that holds or waits.
type member struct {
	job  Job
	held int64
	line list.List // of *waiter
}

type waiter struct {
	units   int64
	ticket  uint64
	granted chan struct{}
}

func (m *member) first() *waiter { return m.line.Front().Value.(*waiter) }

// NewPool returns a pool of which never more than size and reserve together is held.
func NewPool(size, reserve int64) *Pool {
	return &Pool{size: size, reserve: reserve, members: map[Job]*member{}, waiting: map[*member]struct{}{}}
}

// Used returns how much is held now.
func (p *Pool) Used() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.used
}

// Acquire waits for units, which must be at most the pool's size. One job's callers are served in the
// order that they came. If ctx ends first, nothing is taken.
func (p *Pool) Acquire(ctx context.Context, job Job, units int64) error {
	if err := ctx.Err(); err != nil || units == 0 {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	m, place := p.ask(job, units)
	if place == nil {
		return nil
	}
	w := place.Value.(*waiter)
	p.mu.Unlock()
	select {
	case <-w.granted:
	case <-ctx.Done():
	}
	p.mu.Lock()
	if w.isGranted() {
		return nil
	}
	p.withdraw(m, place)
	return ctx.Err()
}

// TryAcquire is Acquire with no wait.
func (p *Pool) TryAcquire(job Job, units int64) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	m, place := p.ask(job, units)
	if place != nil {
		p.withdraw(m, place)
	}
	return place == nil
}

// Release gives back units that the job holds.
func (p *Pool) Release(job Job, units int64) {
	if units == 0 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	m := p.members[job]
	p.add(m, -units)
	p.dropIfIdle(m)
	p.serve()
}

// ask takes the units, or else returns the caller's place in its job's line.
func (p *Pool) ask(job Job, units int64) (*member, *list.Element) {
	m := p.members[job]
	if m == nil {
		m = &member{job: job}
		p.members[job] = m
		p.weights.count(job, 1)
	}
	if len(p.waiting) == 0 && p.used+units <= p.size {
		p.add(m, units)
		return m, nil
	}
	p.tickets++
	w := &waiter{units: units, ticket: p.tickets, granted: make(chan struct{})}
	place := m.line.PushBack(w)
	p.waiting[m] = struct{}{}
	if p.serve(); w.isGranted() {
		return m, nil
	}
	return m, place
}

func (w *waiter) isGranted() bool {
	select {
	case <-w.granted:
		return true
	default:
		return false
	}
}

// serve grants all that can be. The neediest job goes first, and while its next caller does not fit,
// others are served only as the reserve allows.
func (p *Pool) serve() {
	for len(p.waiting) > 0 {
		m := p.neediest(func(*member) bool { return true })
		if p.used+m.first().units > p.size {
			if m = p.neediest(p.mayBorrow); m == nil {
				return
			}
		}
		w := m.first()
		p.add(m, w.units)
		p.leaveLine(m, m.line.Front())
		close(w.granted)
	}
}

// neediest returns the eligible job that holds least for its weight, or of equals the one that has waited longest.
func (p *Pool) neediest(eligible func(*member) bool) (best *member) {
	var least float64
	for m := range p.waiting {
		load := float64(m.held) / p.weights.of(m.job)
		if (best == nil || load < least || load == least && m.first().ticket < best.first().ticket) && eligible(m) {
			best, least = m, load
		}
	}
	return best
}

// mayBorrow holds a job to its part of what is left of the reserve, so some remains for the next to come.
func (p *Pool) mayBorrow(m *member) bool {
	left := p.size + p.reserve - p.used
	return len(p.members) > 1 && m.first().units <= left && float64(m.held) < p.weights.of(m.job)*float64(min(left, p.reserve))
}

func (p *Pool) add(m *member, units int64) {
	m.held += units
	p.used += units
}

// withdraw ends a wait that was not granted, which may have held back others.
func (p *Pool) withdraw(m *member, place *list.Element) {
	p.leaveLine(m, place)
	p.dropIfIdle(m)
	p.serve()
}

func (p *Pool) leaveLine(m *member, place *list.Element) {
	if m.line.Remove(place); m.line.Len() == 0 {
		delete(p.waiting, m)
	}
}

func (p *Pool) dropIfIdle(m *member) {
	if m.held == 0 && m.line.Len() == 0 {
		delete(p.members, m.job)
		p.weights.count(m.job, -1)
	}
}
