package guard

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
)

// watch returns a context that ends, with the reason as its cause, once the caller has been shut out.
func (g *Guard) watch(ctx context.Context, caller auth.Caller) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		for tick := time.Tick(g.Recheck); ; {
			select {
			case <-ctx.Done():
				return
			case <-tick:
			}
			// An outage is for the call itself to meet.
			if refused, ok := errors.AsType[*auth.CredentialError](g.Auth.Recheck(ctx, caller)); ok {
				cancel(refused)
			}
		}
	})
	return ctx, func() { cancel(nil); watching.Wait() }
}
