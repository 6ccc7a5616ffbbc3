package ledger

import (
	"context"

	"github.com/trawl/trawl/frontier/internal/pg"
)

// jobRows is a locked job with the tasks, lanes and log lines that a change has touched. It writes them
// in a single round trip, unless there are very many.
type jobRows struct {
	lockedJob
	tasks    taskSet
	lanes    laneSet
	outcomes outcomeLog
}

func (jr *jobRows) traps() trapGuard { return trapGuard{jr} }

// write sends what has changed so far, so that later queries see it.
func (jr *jobRows) write(ctx context.Context) error {
	if err := jr.stage(ctx); err != nil {
		return err
	}
	return jr.send(ctx)
}

// flush is write for a change that goes through more tasks than it should hold: it forgets them.
func (jr *jobRows) flush(ctx context.Context) error {
	defer clear(jr.tasks.byID)
	defer clear(jr.tasks.byKey)
	return jr.write(ctx)
}

func (jr *jobRows) stage(ctx context.Context) error {
	if err := jr.copyMany(ctx); err != nil {
		return err
	}
	jr.tasks.stageTasks()
	jr.lanes.stageQueue()
	jr.announce = jr.announce || len(jr.log.lines) > 0
	insertLogLines.Queue(&jr.statements, jr.log.lines, jr.job.Num)
	jr.log.lines = nil
	jr.outcomes.stageFailures()
	return jr.lanes.stageLanes(ctx)
}

// manyRows is where COPY, which takes round trips of its own, becomes cheaper than INSERT.
const manyRows = 500

// copyMany writes the new tasks and queue rows at once if there are many, as from a list or a sitemap.
func (jr *jobRows) copyMany(ctx context.Context) error {
	if len(jr.tasks.added) < manyRows {
		return nil
	}
	added, queued := jr.tasks.added, jr.lanes.queued
	jr.tasks.added, jr.lanes.queued = nil, nil
	jr.tasks.stageLinks(added)
	if err := insertTasks.Copy(ctx, jr.tx, added, jr.job.Num); err != nil {
		return err
	}
	return insertQueue.Copy(ctx, jr.tx, queued, jr.job.Num)
}

// eachTask goes through those of a job's tasks that meet a condition, a chunk at a time, with any of
// this job's that have the same keys in byKey.
func (jr *jobRows) eachTask(ctx context.Context, other Job, where string, each func(*task)) error {
	for first, last := other.taskIDs(); first <= last; first += chunk {
		tasks, err := readTasks(ctx, jr.tx, `tasks WHERE id BETWEEN $1 AND $2 AND `+where+` ORDER BY id`, first, min(first+chunk-1, last))
		if err != nil {
			return err
		}
		if err := jr.tasks.loadKeys(ctx, pg.Column(tasks, func(t *task) key { return t.Key })); err != nil {
			return err
		}
		for _, t := range tasks {
			other.see(t)
			each(t)
		}
		if err := jr.flush(ctx); err != nil {
			return err
		}
	}
	return nil
}
