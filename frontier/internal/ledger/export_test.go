package ledger

import "time"

// Twin returns a batch with the same lease, whose commits b does not hear of.
func (b *Batch) Twin() *Batch {
	return &Batch{Plan: b.Plan, lease: b.lease, token: b.token, browser: b.browser, lastTask: b.lastTask}
}

// MissFleetAt backdates the wait for a fleet.
func (l Leasing) MissFleetAt(at time.Time) { l.fleetMissed.Store(at.UnixMilli()) }

// SeenTasks is the tasks of the job $1, as readers see them.
const SeenTasks = seenTasks
