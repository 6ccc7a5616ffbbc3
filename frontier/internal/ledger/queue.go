package ledger

import (
	"time"

	"github.com/trawl/trawl/frontier/internal/pg"
)

// delay is a row of the delays table. A nil due time is 'infinity'.
type delay struct {
	task  int64
	dueAt *time.Time
}

// enqueue puts an open task in line for its host.
func (ls *laneSet) enqueue(t *task) {
	ls.queued = append(ls.queued, t)
	ls.laneOf(t).waiting++
}

// postpone keeps an open task out of the queue until the given time.
func (ls *laneSet) postpone(t *task, until time.Time) {
	ls.delayed = append(ls.delayed, delay{t.ID, &until})
}

func (ls *laneSet) stageQueue() {
	if len(ls.queued) > 0 {
		ls.statements.Queue(`
			INSERT INTO queue (job, host, rank, task, alone, browser)
			SELECT $1, * FROM unnest($2::text[], $3::real[], $4::bigint[], $5::boolean[], $6::boolean[])`,
			ls.job.Num,
			pg.Column(ls.queued, (*task).laneHost),
			pg.Column(ls.queued, func(t *task) float32 { return t.Rank }),
			pg.Column(ls.queued, func(t *task) int64 { return t.ID }),
			pg.Column(ls.queued, func(t *task) bool { return t.Losses > 0 }),
			pg.Column(ls.queued, ls.plan.forFleet))
	}
	if len(ls.delayed) > 0 {
		ls.statements.Queue(`
			INSERT INTO delays (job, task, due_at)
			SELECT $1, task, coalesce(due_at, 'infinity') FROM unnest($2::bigint[], $3::timestamptz[]) AS d (task, due_at)`,
			ls.job.Num,
			pg.Column(ls.delayed, func(d delay) int64 { return d.task }),
			pg.Column(ls.delayed, func(d delay) *time.Time { return d.dueAt }))
	}
	ls.queued, ls.delayed = nil, nil
}

// chunk bounds the tasks that one transaction moves, and so how long it holds the job's lock.
const chunk = 5000

// requeue puts a task back in line: for its host or, if it is a suspect, for its trial.
func (ls *laneSet) requeue(t *task) {
	if t.Losses >= suspectLosses {
		ls.delayed = append(ls.delayed, delay{task: t.ID})
	} else {
		ls.enqueue(t)
	}
}
