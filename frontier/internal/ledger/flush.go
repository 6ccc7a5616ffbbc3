package ledger

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
)

// flusher writes a change's tasks, lanes and log lines, in a single round trip unless there are very many.
type flusher struct {
	*lockedJob
	tasks    *taskSet
	lanes    *laneSet
	outcomes *outcomeLog
}

// write sends what has changed so far, so that later queries see it.
func (f *flusher) write(ctx context.Context) error {
	if err := f.stage(ctx); err != nil {
		return err
	}
	return f.send(ctx)
}

// flush is write for a change that goes through more tasks than it should hold: it forgets them.
func (f *flusher) flush(ctx context.Context) error {
	defer clear(f.tasks.byID)
	defer clear(f.tasks.byKey)
	return f.write(ctx)
}

func (f *flusher) stage(ctx context.Context) error {
	if err := f.copyMany(ctx); err != nil {
		return err
	}
	f.tasks.stageTasks()
	f.lanes.stageQueue()
	f.announce = f.announce || len(f.log.lines) > 0
	f.log.stage(&f.statements)
	f.outcomes.stageFailures()
	return f.lanes.stageLanes(ctx)
}

// manyRows is where COPY, which takes round trips of its own, becomes cheaper than INSERT.
const manyRows = 500

var copiedColumns = strings.Fields(strings.ReplaceAll("job, "+taskColumns+", links", ",", ""))

// copyMany writes the new tasks and queue rows at once if there are many, as from a list or a sitemap.
func (f *flusher) copyMany(ctx context.Context) error {
	if len(f.tasks.added) < manyRows {
		return nil
	}
	added, queued := f.tasks.added, f.lanes.queued
	f.tasks.added, f.lanes.queued = nil, nil
	_, err := f.tx.CopyFrom(ctx, pgx.Identifier{"tasks"}, copiedColumns, pgx.CopyFromSlice(len(added), func(i int) ([]any, error) {
		t := added[i]
		t.staged = false
		return []any{
			f.job.Num, t.ID, t.Key, string(t.Kind), t.Step, t.URL, t.Via, t.Hops, t.Host, t.ParentURL, t.Depth, t.Rank, string(t.State), string(t.Reason), t.Detail,
			t.HTTPStatus, t.Attempts, t.Losses, string(t.Escalated), t.Input, t.Response, t.Record, t.Target, t.Line, t.Metadata, t.Reusable, t.Links,
		}, nil
	}))
	if err != nil {
		return err
	}
	_, err = f.tx.CopyFrom(ctx, pgx.Identifier{"queue"}, []string{"job", "host", "rank", "task", "alone", "browser"},
		pgx.CopyFromSlice(len(queued), func(i int) ([]any, error) {
			t := queued[i]
			return []any{f.job.Num, t.laneHost(), t.Rank, t.ID, t.Losses > 0, f.plan.forFleet(t)}, nil
		}))
	return err
}

// eachTask goes through those of a job's tasks that meet a condition, a chunk at a time, with any of
// this job's that have the same keys in byKey.
func (f *flusher) eachTask(ctx context.Context, other Job, where string, each func(*task)) error {
	for first, last := other.taskIDs(); first <= last; first += chunk {
		tasks, err := readTasks(ctx, f.tx, `tasks WHERE id BETWEEN $1 AND $2 AND `+where+` ORDER BY id`, first, min(first+chunk-1, last))
		if err != nil {
			return err
		}
		if err := f.tasks.loadKeys(ctx, pg.Column(tasks, func(t *task) key { return t.Key })); err != nil {
			return err
		}
		for _, t := range tasks {
			each(t)
		}
		if err := f.flush(ctx); err != nil {
			return err
		}
	}
	return nil
}
