package ledger

// A cancelled job with many waiting tasks ends without rewriting them. Its counters move at once, and
// readers take an open task of a cancelled job for a cancelled one. Its queue is deleted afterwards.

import (
	"context"
	"slices"
	"time"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/outcome"
)

const (
	cancelledFirst = "the job was cancelled first"
	// checkChunk and discardChunk each take some tens of milliseconds of the dispatcher's time.
	checkChunk   = 100_000
	discardChunk = 10_000
)

// canAbandon reports whether the job is cancelled, its workers have let go, and one sweep would not end it.
func (j *Job) canAbandon() bool {
	return j.Status == outcome.StatusCancelling && j.LeasedTasks == 0 && j.OpenTasks > sweepChunk
}

// abandon counts all open tasks as cancelled, once none is left whose page a redirect has stored.
func (u *upkeep) abandon(ctx context.Context) error {
	if all, err := u.closeRedirected(ctx); err != nil || !all {
		return err
	}
	j := &u.job
	for _, line := range slices.Clone(j.Tally) {
		if line.State == outcome.Open {
			j.Tally.Add(outcome.Count{Step: line.Step, State: outcome.Open, N: -line.N})
			j.Tally.Add(outcome.Count{Step: line.Step, State: outcome.Cancelled, Reason: outcome.JobCancelled, N: line.N})
		}
	}
	j.OpenTasks, u.abandoned = 0, true
	return nil
}

// closeRedirected searches the next chunk of tasks, and reports whether that was the last.
func (u *upkeep) closeRedirected(ctx context.Context) (all bool, err error) {
	checked, err := pg.Value[int64](ctx, u.tx, `
		INSERT INTO cancellations AS c VALUES ($1, $2) ON CONFLICT (job) DO UPDATE SET checked = c.checked + $2 RETURNING checked`,
		u.job.Num, checkChunk)
	if err != nil || u.job.LastRecord == 0 {
		return true, err
	}
	first, last := u.job.taskIDs()
	stored, err := u.tasks.read(ctx, `tasks WHERE id BETWEEN $1 AND $2 AND state = 'open' AND record <> 0`,
		first+checked-checkChunk, min(first+checked-1, last))
	for _, t := range stored {
		u.tasks.setState(t, outcome.Duplicate, outcome.SameFinalURL, storedByRedirect)
	}
	return checked >= u.job.LastTask, err
}

// discard deletes a chunk of what an ended job has abandoned, and asks for another visit until all is gone.
func (u *upkeep) discard(ctx context.Context, visit *Visit) error {
	if u.job.Status != outcome.StatusCancelled {
		return nil
	}
	if due, err := pg.Value[bool](ctx, u.tx, `SELECT EXISTS (SELECT FROM cancellations WHERE job = $1)`, u.job.Num); err != nil || !due {
		return err
	}
	deleted, err := pg.Value[int64](ctx, u.tx, `
		WITH queued AS (DELETE FROM queue WHERE ctid = ANY(ARRAY(SELECT ctid FROM queue WHERE job = $1 LIMIT $2)) RETURNING host),
		delayed AS (DELETE FROM delays WHERE ctid = ANY(ARRAY(SELECT ctid FROM delays WHERE job = $1 LIMIT $2)) RETURNING task),
		closed AS (DELETE FROM lanes WHERE ctid = ANY(ARRAY(
			SELECT l.ctid FROM (SELECT DISTINCT host FROM queued) q, LATERAL (SELECT ctid FROM lanes WHERE host = q.host AND job = $1 LIMIT 2) l)))
		SELECT (SELECT count(*) FROM queued) + (SELECT count(*) FROM delayed)`, u.job.Num, discardChunk)
	if deleted > 0 {
		visit.Sweeping, visit.Again = true, time.Now()
	} else {
		u.lanes.dropLanes()
		u.statements.Queue(`DELETE FROM cancellations WHERE job = $1`, u.job.Num)
	}
	return err
}

// seenTasks is the tasks of the job $1, with those that it abandoned as the cancelled ones that they are.
const seenTasks = `(
	SELECT id, job, key, kind, url, step, host, http_status, attempts, depth, parent_url, line, record, target,
		CASE WHEN abandoned THEN 'cancelled' ELSE state END AS state,
		CASE WHEN abandoned THEN '` + string(outcome.JobCancelled) + `' ELSE reason END AS reason,
		CASE WHEN abandoned THEN '` + cancelledFirst + `' ELSE detail END AS detail
	FROM tasks, LATERAL (SELECT state = 'open' AND (SELECT status = 'cancelled' FROM jobs WHERE num = $1) AS abandoned) a) tasks`

// see is seenTasks for one of the job's tasks that has been read.
func (j *Job) see(t *task) {
	if j.Status == outcome.StatusCancelled && t.State == outcome.Open {
		t.State, t.Reason, t.Detail = outcome.Cancelled, outcome.JobCancelled, cancelledFirst
	}
}
