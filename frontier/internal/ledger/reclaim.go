package ledger

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/errorlog"
	"github.com/trawl/trawl/shared/outcome"
)

// A task that was with a lost worker or browser is next leased alone. After suspectLosses it also waits until
// no other such task of the job is out, so that one which kills workers takes no others with it.
// At maxLosses it fails.
const (
	suspectLosses = 2
	maxLosses     = 4
)

// reclaim takes back the leases that have expired or whose holder is gone, the unclaimed leases
// of a job that has stopped, and all those of one that is failing.
func (c *change) reclaim(ctx context.Context) error {
	if c.job.LeasedTasks == 0 {
		return nil
	}
	type lease struct {
		Tasks   []int64
		Claimed bool
		// Ignored is set if it was for the fleet, and no worker came for it in time.
		Ignored bool
	}
	// CASE keeps the lock from being tried for another job's rows, or for this process's own.
	leases, err := collect(ctx, c.tx, pgx.RowToStructByPos[lease], `
		DELETE FROM leases WHERE job = $1 AND CASE
			WHEN expires_at < $2 OR $5 OR (token IS NULL AND NOT $3) THEN true
			WHEN job = $1 AND holder <> $4 THEN pg_try_advisory_xact_lock(holder)
		END
		RETURNING tasks, token IS NOT NULL, browser AND token IS NULL AND expires_at < $2`,
		c.job.Num, c.now(), c.job.Status.Active(), c.ledger.process, c.job.failing())
	if err != nil {
		return err
	}
	lost, ignored := 0, false
	for _, l := range leases {
		ignored = ignored || l.Ignored
		if err := c.load(ctx, l.Tasks); err != nil {
			return err
		}
		for _, id := range l.Tasks {
			t := c.byID[id]
			c.unlease(t)
			if l.Claimed && !c.job.failing() {
				lost++
				t.Detail = "the worker that last held it was lost"
				c.lose(t, outcome.WorkerLost, fmt.Sprintf("%d workers were lost while fetching it", maxLosses))
			} else {
				c.laneOf(t).spent--
				c.requeue(t)
			}
		}
	}
	if lost > 0 {
		c.log(levelWarning, "A worker was lost while it held %d URLs; they will be tried again", lost)
	}
	if ignored {
		return c.missFleet(ctx)
	}
	return nil
}

// lose counts a loss against a task, which fails with the reason if that is its last.
func (c *change) lose(t *task, reason outcome.Reason, detail string) {
	t.Losses++
	c.touch(t)
	if t.Losses < maxLosses {
		c.requeue(t)
		return
	}
	c.setState(t, outcome.Failed, reason, detail)
	c.logOutcome(t)
	c.noteFailure(t, errorlog.Scene{})
}

// requeue puts a task back in line: for its host or, if it is a suspect, for its trial.
func (c *change) requeue(t *task) {
	if t.Losses >= suspectLosses {
		c.delayed = append(c.delayed, delay{task: t.ID})
	} else {
		c.enqueue(t)
	}
}

// trySuspect queues the least suspect of those waiting, unless one is out.
func (c *change) trySuspect(ctx context.Context) error {
	if c.job.Suspect != 0 {
		return nil
	}
	next, err := c.take(ctx, `
		DELETE FROM delays WHERE ctid = (
			SELECT ctid FROM delays WHERE job = $1 AND due_at = 'infinity' ORDER BY (SELECT losses FROM tasks WHERE id = task) LIMIT 1)
		RETURNING task`, c.job.Num)
	for _, t := range next {
		c.job.Suspect, c.dirty = t.ID, true
		c.enqueue(t)
	}
	return err
}
