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

// queuedTask gives a row of the queue table.
type queuedTask struct {
	*task
	plan *Plan
}

var insertQueue = pg.NewInsert("queue", []string{"job"},
	pg.Col("host", "text", queuedTask.laneHost),
	pg.Col("rank", "real", func(t queuedTask) float32 { return t.Rank }),
	pg.Col("task", "bigint", func(t queuedTask) int64 { return t.ID }),
	pg.Col("alone", "boolean", func(t queuedTask) bool { return t.Losses > 0 }),
	pg.Col("browser", "boolean", func(t queuedTask) bool { return t.plan.forFleet(t.task) }),
)

// enqueue puts an open task in line for its host.
func (ls *laneSet) enqueue(t *task) {
	ls.queued = append(ls.queued, queuedTask{t, ls.plan})
	ls.laneOf(t).waiting++
}

// postpone keeps an open task out of the queue until the given time.
func (ls *laneSet) postpone(t *task, until time.Time) {
	ls.delayed = append(ls.delayed, delay{t.ID, &until})
}

func (ls *laneSet) stageQueue() {
	insertQueue.Queue(&ls.statements, ls.queued, ls.job.Num)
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
