package ledger

import (
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/trawl/trawl/frontier/internal/pg"
)

// delay is a row of the delays table.
type delay struct {
	task  int64
	dueAt pgtype.Timestamptz
}

var insertDelays = pg.NewInsert("delays", []string{"job"},
	pg.Col("task", "bigint", func(d delay) int64 { return d.task }),
	pg.Col("due_at", "timestamptz", func(d delay) pgtype.Timestamptz { return d.dueAt }),
)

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
	ls.delayed = append(ls.delayed, delay{t.ID, pgtype.Timestamptz{Time: until, Valid: true}})
}

func (ls *laneSet) stageQueue() {
	insertQueue.Queue(&ls.statements, ls.queued, ls.job.Num)
	insertDelays.Queue(&ls.statements, ls.delayed, ls.job.Num)
	ls.queued, ls.delayed = nil, nil
}

// chunk bounds the tasks that one transaction moves, and so how long it holds the job's lock.
const chunk = 5000

// requeue puts a task back in line: for its host or, if it is a suspect, for its trial.
func (ls *laneSet) requeue(t *task) {
	if t.Losses >= suspectLosses {
		ls.delayed = append(ls.delayed, delay{t.ID, pgtype.Timestamptz{InfinityModifier: pgtype.Infinity, Valid: true}})
	} else {
		ls.enqueue(t)
	}
}
