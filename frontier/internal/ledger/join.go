package ledger

// A page that is one click from another joins that one's batch, whose browser still shows it.

import (
	"context"
	"slices"
	"sync"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/outcome"
)

// joiners holds the tasks that have joined a batch, until its worker takes them.
type joiners struct {
	mu    sync.Mutex
	tasks []Task
	// last is the highest id that the batch knows of. A task joins as it is made, so any in the
	// lease with a higher id is news, even if it joined in a commit whose answer was lost.
	last int64
}

// Joined returns the tasks that commits have added to the batch (Link.Keep) since the last call.
// They are in its lease, and are to be committed like the others.
func (b *Batch) Joined() (tasks []Task) {
	b.joiners.mu.Lock()
	defer b.joiners.mu.Unlock()
	tasks, b.joiners.tasks = b.joiners.tasks, nil
	return tasks
}

// unknown returns the ids that the batch has yet to hear of.
func (j *joiners) unknown(ids []int64) []int64 {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(ids), func(id int64) bool { return id <= j.last })
}

// add takes tasks in the order of their ids.
func (j *joiners) add(tasks []Task) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, t := range tasks {
		if t.ID > j.last {
			j.tasks, j.last = append(j.tasks, t), t.ID
		}
	}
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
	ids := batch.joiners.unknown(leased)
	if len(ids) == 0 {
		return nil, nil
	}
	if err := c.tasks.load(ctx, ids); err != nil {
		return nil, err
	}
	return describe(ctx, c.tx, &c.job, c.plan, pg.Column(ids, func(id int64) *task { return c.tasks.byID[id] }))
}
