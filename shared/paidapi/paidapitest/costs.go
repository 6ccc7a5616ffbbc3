// Package paidapitest lets a provider's client be tested with no database.
package paidapitest

import (
	"context"
	"slices"
	"sync"

	"github.com/google/uuid"

	"github.com/trawl/trawl/shared/spend"
)

// Costs is a paidapi.Costs for one call at a time: each correction is of the last reservation.
type Costs struct {
	// Refusal, if set, is the answer to every reservation.
	Refusal error

	mu      sync.Mutex
	charged []spend.Amount
}

// Charged returns the amount of each row that a real store would have.
func (l *Costs) Charged() []spend.Amount {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.charged)
}

// Reserve implements paidapi.Costs.
func (l *Costs) Reserve(_ context.Context, _ uuid.UUID, _ spend.Service, most spend.Amount) (spend.Reservation, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.Refusal == nil {
		l.charged = append(l.charged, most)
	}
	return spend.Reservation{}, l.Refusal
}

// Settle implements paidapi.Costs.
func (l *Costs) Settle(_ context.Context, _ spend.Reservation, cost spend.Amount) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.charged[len(l.charged)-1] = cost
	return nil
}

// Refund implements paidapi.Costs.
func (l *Costs) Refund(context.Context, spend.Reservation) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.charged = l.charged[:len(l.charged)-1]
	return nil
}
