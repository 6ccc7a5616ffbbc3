package ledger

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// delay is a row of the delays table. A nil due time is 'infinity'.
type delay struct {
	task  int64
	dueAt *time.Time
}

// enqueue puts an open task in line for its host.
func (c *change) enqueue(t *task) {
	c.queued = append(c.queued, t)
	c.laneOf(t).waiting++
}

// postpone keeps an open task out of the queue until the given time.
func (c *change) postpone(t *task, until time.Time) {
	c.delayed = append(c.delayed, delay{t.ID, &until})
}

func (c *change) stageQueue() {
	if len(c.queued) > 0 {
		c.statements.Queue(`
			INSERT INTO queue (job, host, rank, task, alone, browser)
			SELECT $1, * FROM unnest($2::text[], $3::real[], $4::bigint[], $5::boolean[], $6::boolean[])`,
			c.job.Num,
			column(c.queued, (*task).laneHost),
			column(c.queued, func(t *task) float32 { return t.Rank }),
			column(c.queued, func(t *task) int64 { return t.ID }),
			column(c.queued, func(t *task) bool { return t.Losses > 0 }),
			column(c.queued, c.plan.forFleet))
	}
	if len(c.delayed) > 0 {
		c.statements.Queue(`
			INSERT INTO delays (job, task, due_at)
			SELECT $1, task, coalesce(due_at, 'infinity') FROM unnest($2::bigint[], $3::timestamptz[]) AS d (task, due_at)`,
			c.job.Num,
			column(c.delayed, func(d delay) int64 { return d.task }),
			column(c.delayed, func(d delay) *time.Time { return d.dueAt }))
	}
	c.queued, c.delayed = nil, nil
}

// take runs a statement that deletes from queue or delays and returns task ids, and loads those.
func (c *change) take(ctx context.Context, sql string, args ...any) ([]*task, error) {
	ids, err := collect(ctx, c.tx, pgx.RowTo[int64], sql, args...)
	if err != nil {
		return nil, err
	}
	if err := c.load(ctx, ids); err != nil {
		return nil, err
	}
	return column(ids, func(id int64) *task { return c.byID[id] }), nil
}

// chunk bounds the tasks that one transaction moves, and so how long it holds the job's lock.
const chunk = 5000

// promote queues the delayed tasks whose time has come.
func (c *change) promote(ctx context.Context) error {
	due, err := c.take(ctx, `
		DELETE FROM delays WHERE ctid = ANY(ARRAY(SELECT ctid FROM delays WHERE job = $1 AND due_at <= $2 LIMIT $3))
		RETURNING task`, c.job.Num, c.now(), chunk)
	for _, t := range due {
		c.requeue(t)
	}
	return err
}
