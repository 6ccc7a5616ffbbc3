package ledger

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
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
func (le *leaser) reclaim(ctx context.Context) error {
	if le.job.LeasedTasks == 0 {
		return nil
	}
	type lease struct {
		Tasks   []int64
		Claimed bool
		// Ignored is set if it was for the fleet, and no worker came for it in time.
		Ignored bool
	}
	// CASE keeps the lock from being tried for another job's rows, or for this process's own.
	leases, err := pg.Collect(ctx, le.tx, pgx.RowToStructByPos[lease], `
		DELETE FROM leases WHERE job = $1 AND CASE
			WHEN expires_at < $2 OR $5 OR (token IS NULL AND NOT $3) THEN true
			WHEN job = $1 AND holder <> $4 THEN pg_try_advisory_xact_lock(holder)
		END
		RETURNING tasks, token IS NOT NULL, browser AND token IS NULL AND expires_at < $2`,
		le.job.Num, le.now(), le.job.Status.Active(), le.ledger.process, le.job.failing())
	if err != nil {
		return err
	}
	lost, ignored := 0, false
	for _, l := range leases {
		ignored = ignored || l.Ignored
		tasks, err := le.tasks.get(ctx, l.Tasks)
		if err != nil {
			return err
		}
		for _, t := range tasks {
			le.unlease(t)
			if l.Claimed && !le.job.failing() {
				lost++
				t.Detail = "the worker that last held it was lost"
				le.lose(t, outcome.WorkerLost, fmt.Sprintf("%d workers were lost while fetching it", maxLosses))
			} else {
				le.lanes.laneOf(t).spent--
				le.lanes.requeue(t)
			}
		}
	}
	if lost > 0 {
		le.log.warnf("A worker was lost while it held %s, to be tried again", plural(lost, "URL"))
	}
	if ignored {
		return le.missFleet(ctx)
	}
	return nil
}

// lose counts a loss against a task, which fails with the reason if that is its last.
func (le *leaser) lose(t *task, reason outcome.Reason, detail string) {
	t.Losses++
	le.tasks.touch(t)
	if t.Losses < maxLosses {
		le.lanes.requeue(t)
		return
	}
	le.tasks.setState(t, outcome.Failed, reason, detail)
	le.outcomes.logOutcome(t)
	le.outcomes.noteFailure(t, errorlog.Scene{})
}

// trySuspect queues the least suspect of those waiting, unless one is out.
func (le *leaser) trySuspect(ctx context.Context) error {
	if le.job.Suspect != 0 {
		return nil
	}
	next, err := le.tasks.take(ctx, `
		DELETE FROM delays WHERE ctid = (
			SELECT ctid FROM delays WHERE job = $1 AND due_at = 'infinity' ORDER BY (SELECT losses FROM tasks WHERE id = task) LIMIT 1)
		RETURNING task`, le.job.Num)
	for _, t := range next {
		le.job.Suspect, le.dirty = t.ID, true
		le.lanes.enqueue(t)
	}
	return err
}
