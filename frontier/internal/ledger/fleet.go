package ledger

// A task waits either for the functions or for the browser fleet. This file says which, and what a
// job does while there is no fleet.

import (
	"context"
	"time"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
)

// maxProbeWithin keeps a long wait from filling the queue with dead messages.
const maxProbeWithin = 30 * time.Second

// probeWithin is claimWithin for a probe. It doubles from one probe to the next, and starts low
// because a queue may hand a few messages to a fleet that has just died, though another is there.
func (le *leaser) probeWithin() time.Duration {
	waited := le.now().Sub(time.UnixMilli(le.ledger.fleetMissed.Load()))
	return claimWithin + min(max(waited, 0), maxProbeWithin-claimWithin)
}

// fetcher returns how the job comes by a step's pages. A re-extraction never needs a browser.
func (p *Plan) fetcher(step int) string {
	if p.Config.Mode == config.ModeReextract {
		return config.MethodHTTP
	}
	return p.Config.Fetcher(step)
}

func (p *Plan) forFleet(t *task) bool {
	return t.Escalated != "" || t.Kind == KindPage && p.fetcher(t.Step) == config.MethodBrowser
}

// missFleet settles, after a message went unanswered, whether the fleet is absent or only busy.
func (le *leaser) missFleet(ctx context.Context) error {
	if le.job.Status != outcome.StatusRunning || le.job.closing() {
		return nil
	}
	// The condition on job gives the planner an index to use.
	busy, err := pg.Value[bool](ctx, le.tx, `SELECT EXISTS (SELECT FROM leases WHERE job > 0 AND browser AND token IS NOT NULL AND expires_at > $1)`, le.now())
	if busy {
		le.stopWaitingFor(aFleet)
	} else if le.job.WaitingReason != aFleet {
		le.ledger.fleetMissed.Store(le.now().UnixMilli())
		le.waitFor(aFleet, "")
	}
	return err
}

// probing reports whether the job waits for a fleet, and has a lease out for it.
func (le *leaser) probing(ctx context.Context) (out bool, err error) {
	if le.job.WaitingReason == aFleet {
		err = le.tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM leases WHERE job = $1 AND browser)`, le.job.Num).Scan(&out)
	}
	return out, err
}
