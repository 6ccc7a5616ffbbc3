package limit

import (
	"context"

	"github.com/google/uuid"
)

// turnsAtOnce is how many costly calls of one tenant a process serves at a time.
const turnsAtOnce = 4

// Turn waits until the tenant may begin a call that holds much memory. The caller releases it.
func (l *Limiter) Turn(ctx context.Context, tenant uuid.UUID) (release func(), err error) {
	stored, _ := l.turns.LoadOrStore(tenant, make(chan struct{}, turnsAtOnce))
	turns, _ := stored.(chan struct{})
	select {
	case turns <- struct{}{}:
		return func() { <-turns }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
