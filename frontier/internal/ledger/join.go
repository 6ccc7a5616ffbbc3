package ledger

// A page that is one click from another joins that one's batch, whose browser still shows it.

import (
	"context"
	"slices"

	"github.com/trawl/trawl/shared/outcome"
)

// Joined returns the tasks that commits have added to the batch (Link.Keep) since the last call.
// They are in its lease, and are to be committed like the others.
func (b *Batch) Joined() (tasks []Task) {
	tasks, b.joined = b.joined, nil
	return tasks
}

// join returns the ids of the kept tasks that the batch may have, and queues the others.
func (c *commit) join(batch *Batch) (ids []int64) {
	for _, t := range c.admission.kept {
		if c.job.Status != outcome.StatusRunning || c.quota.room() <= 0 || c.plan.forFleet(t) != batch.browser {
			c.lanes.enqueue(t)
			continue
		}
		lane := c.lanes.laneOf(t)
		lane.leased++
		lane.spent++
		c.job.LeasedTasks++
		c.quota.charge(1)
		ids = append(ids, t.ID)
	}
	c.admission.kept = nil
	return ids
}

// newcomers returns the tasks of a lease that its batch has yet to hear of.
func (c *commit) newcomers(ctx context.Context, batch *Batch, leased []int64) ([]Task, error) {
	ids := slices.DeleteFunc(slices.Clone(leased), func(id int64) bool { return id <= batch.lastTask })
	tasks, err := c.tasks.get(ctx, ids)
	if err != nil || len(tasks) == 0 {
		return nil, err
	}
	return describe(ctx, c.tx, &c.job, c.plan, tasks)
}
