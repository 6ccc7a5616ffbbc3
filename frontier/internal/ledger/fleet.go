package ledger

// A task waits either for the functions or for the browser fleet. This file says which, and what a
// job does while there is no fleet.

import (
	"context"
	"time"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// maxProbeWithin keeps a long wait from filling the queue with dead tickets.
const maxProbeWithin = 30 * time.Second

// probeWithin is claimWithin for a probe. It doubles from one probe to the next, and starts low
// because a queue may hand a few tickets to a fleet that has just died, though another is there.
func (c *change) probeWithin() time.Duration {
	waited := c.now().Sub(time.UnixMilli(c.ledger.fleetMissed.Load()))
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

// escalate makes a task the fleet's, to be started afresh. One that is not for any browser fails,
// since it would only be given back again.
func (c *change) escalate(t *task, r *Result) {
	lane := c.laneOf(t)
	lane.spent += r.Requests - 1
	if t.Kind != KindPage || c.job.Mode == config.ModeReextract {
		c.setState(t, outcome.Failed, r.Escalate, r.Detail)
		return
	}
	if !c.plan.forFleet(t) {
		t.Losses = 0 // it has been shown to kill no function
	}
	u, _ := weburl.Parse(t.URL) // it was admitted
	t.Escalated, t.Via, t.Hops, t.Host = r.Escalate, "", 0, u.Host()
	lane.left = true
	c.touch(t)
}

// missFleet settles, after a ticket went unanswered, whether the fleet is absent or only busy.
func (c *change) missFleet(ctx context.Context) error {
	if c.job.Status != outcome.StatusRunning || c.job.closing() {
		return nil
	}
	var busy bool
	// The condition on job gives the planner an index to use.
	err := c.tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM leases WHERE job > 0 AND browser AND token IS NOT NULL AND expires_at > $1)`, c.now()).Scan(&busy)
	if busy {
		c.stopWaitingFor(aFleet)
	} else if c.job.WaitingReason != aFleet {
		c.ledger.fleetMissed.Store(c.now().UnixMilli())
		c.waitFor(aFleet, "")
	}
	return err
}

// probing reports whether the job waits for a fleet, and has a lease out for it.
func (c *change) probing(ctx context.Context) (out bool, err error) {
	if c.job.WaitingReason == aFleet {
		err = c.tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM leases WHERE job = $1 AND browser)`, c.job.Num).Scan(&out)
	}
	return out, err
}
