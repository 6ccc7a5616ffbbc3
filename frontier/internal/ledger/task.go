package ledger

import (
	"context"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/barren"
	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/outcome"
)

// Kind says what a task does with its URL.
type Kind string

// Only pages count towards a job's counters and max_pages.
const (
	KindPage    Kind = "page"
	KindSitemap Kind = "sitemap"
)

// key is a task's identity within its job.
type key = [16]byte

// key tells a link's task from all others of its job. A first step's plain GET has the key of its
// URL, as in a spider.
func (l *Link) key() key {
	if l.Step == 0 && l.Identity == "" {
		return pg.Key(l.Kind, l.URL.Canonical())
	}
	return pg.Key(l.Kind, l.URL.Canonical()+"\x00"+strconv.Itoa(l.Step)+"\x00"+l.Identity)
}

// task is a row of the tasks table, which describes each column.
type task struct {
	ID         int64
	Key        key
	Kind       Kind
	Step       int
	URL        string
	Via        string
	Hops       int
	Host       string
	ParentURL  string
	Depth      int
	Rank       float32
	State      outcome.State
	Reason     outcome.Reason
	Detail     string
	HTTPStatus int
	Attempts   int
	Losses     int
	Escalated  outcome.Reason
	Input      []byte
	Response   *key
	Record     int64
	Target     int64
	Line       int64
	Metadata   string
	Reusable   bool
	Lead       barren.Lead
	HeldAs     int64
	Links      []int64

	staged bool
}

const taskColumns = `id, key, kind, step, url, via, hops, host, parent_url, depth, rank,
	state, reason, detail, http_status, attempts, losses, escalated, input, response, record, target, line, metadata, reusable, lead, held_as`

// submitted reports whether the user gave this URL, as a seed or in a list.
func (t *task) submitted() bool {
	return t.ParentURL == ""
}

// taskSet holds the tasks that a change has read or made, and keeps the job's counters in step with them.
type taskSet struct {
	*lockedJob

	byID  map[int64]*task
	byKey map[key]*task
	// added and modified are yet to be written.
	added, modified []*task
	activity        activity
}

// get returns the tasks with these ids, and reads those that are not yet in byID.
func (ts *taskSet) get(ctx context.Context, ids []int64) ([]*task, error) {
	if unread := slices.DeleteFunc(slices.Clone(ids), func(id int64) bool { return ts.byID[id] != nil }); len(unread) > 0 {
		if _, err := ts.read(ctx, `tasks WHERE id = ANY($1)`, unread); err != nil {
			return nil, err
		}
	}
	return pg.Column(ids, func(id int64) *task { return ts.byID[id] }), nil
}

// loadKeys puts in byKey whichever of these tasks exist.
func (ts *taskSet) loadKeys(ctx context.Context, keys []key) error {
	if len(keys) == 0 {
		return nil
	}
	// LIMIT keeps this a look-up for each key, however few rows the planner expects of the job.
	_, err := ts.read(ctx, `unnest($2::uuid[]) AS wanted, LATERAL (SELECT * FROM tasks WHERE job = $1 AND key = wanted LIMIT 1) t`,
		ts.job.Num, keys)
	return err
}

// read keeps the copy of a task that is already in memory, which may be newer than the table's.
func (ts *taskSet) read(ctx context.Context, from string, args ...any) ([]*task, error) {
	tasks, err := readTasks(ctx, ts.tx, from, args...)
	for i, t := range tasks {
		if ts.byID[t.ID] == nil {
			ts.byID[t.ID], ts.byKey[t.Key] = t, t
		}
		tasks[i] = ts.byID[t.ID]
	}
	return tasks, err
}

func readTasks(ctx context.Context, q pg.Querier, from string, args ...any) ([]*task, error) {
	return pg.Collect(ctx, q, pgx.RowToAddrOfStructByPos[task], `SELECT `+taskColumns+`, links FROM `+from, args...)
}

// add gives a new task its id. It has no state until setState is called.
func (ts *taskSet) add(t *task) *task {
	ts.job.LastTask++
	_, t.ID = ts.job.taskIDs()
	t.staged = true
	ts.byID[t.ID], ts.byKey[t.Key] = t, t
	ts.added = append(ts.added, t)
	return t
}

// touch marks a task to be written.
func (ts *taskSet) touch(t *task) {
	if !t.staged {
		t.staged = true
		ts.modified = append(ts.modified, t)
	}
}

// setState is the only way that a task's state changes, so the job's counters follow it.
func (ts *taskSet) setState(t *task, state outcome.State, reason outcome.Reason, detail string) {
	ts.count(t, -1)
	t.State, t.Reason, t.Detail, t.HeldAs = state, reason, pg.Clip(detail), 0
	ts.count(t, +1)
	if step := &ts.job.Steps[t.Step]; state == outcome.Open && step.StartedAt == nil {
		step.StartedAt = new(ts.now())
	}
	ts.touch(t)
	ts.announce = true
}

func (ts *taskSet) count(t *task, n int64) {
	line := outcome.Count{Step: t.Step, State: t.State, Reason: t.Reason, N: n}
	if t.State == outcome.Open {
		ts.job.OpenTasks += n
		line.Reason = "" // an open task's reason is that of its last attempt
	}
	if t.Kind == KindPage && t.State != "" && t.State != outcome.Alias {
		ts.job.Tally.Add(line)
		ts.countActivity(t, n)
	}
}

var insertTasks = pg.NewInsert("tasks", []string{"job"},
	pg.Col("id", "bigint", func(t *task) int64 { return t.ID }),
	pg.Col("key", "uuid", func(t *task) key { return t.Key }),
	pg.Col("kind", "text", func(t *task) string { return string(t.Kind) }),
	pg.Col("step", "smallint", func(t *task) int { return t.Step }),
	pg.Col("url", "text", func(t *task) string { return t.URL }),
	pg.Col("via", "text", func(t *task) string { return t.Via }),
	pg.Col("hops", "smallint", func(t *task) int { return t.Hops }),
	pg.Col("host", "text", func(t *task) string { return t.Host }),
	pg.Col("parent_url", "text", func(t *task) string { return t.ParentURL }),
	pg.Col("depth", "integer", func(t *task) int { return t.Depth }),
	pg.Col("rank", "real", func(t *task) float32 { return t.Rank }),
	pg.Col("state", "text", func(t *task) string { return string(t.State) }),
	pg.Col("reason", "text", func(t *task) string { return string(t.Reason) }),
	pg.Col("detail", "text", func(t *task) string { return t.Detail }),
	pg.Col("http_status", "smallint", func(t *task) int { return t.HTTPStatus }),
	pg.Col("attempts", "smallint", func(t *task) int { return t.Attempts }),
	pg.Col("losses", "smallint", func(t *task) int { return t.Losses }),
	pg.Col("escalated", "text", func(t *task) string { return string(t.Escalated) }),
	pg.Col("input", "bytea", func(t *task) []byte { return t.Input }),
	pg.Col("response", "uuid", func(t *task) *key { return t.Response }),
	pg.Col("record", "bigint", func(t *task) int64 { return t.Record }),
	pg.Col("target", "bigint", func(t *task) int64 { return t.Target }),
	pg.Col("line", "bigint", func(t *task) int64 { return t.Line }),
	pg.Col("metadata", "text", func(t *task) string { return t.Metadata }),
	pg.Col("reusable", "boolean", func(t *task) bool { return t.Reusable }),
	pg.Col("lead", "smallint", func(t *task) int16 { return int16(t.Lead) }),
	pg.Col("held_as", "bigint", func(t *task) int64 { return t.HeldAs }),
)

// updateTasks is an upsert because, unlike an UPDATE with a join, it has only one possible plan.
var updateTasks = insertTasks.OnConflict(`(id) DO UPDATE SET
	step = excluded.step, url = excluded.url, via = excluded.via, hops = excluded.hops, host = excluded.host,
	parent_url = excluded.parent_url, depth = excluded.depth, rank = excluded.rank,
	state = excluded.state, reason = excluded.reason, detail = excluded.detail, http_status = excluded.http_status,
	attempts = excluded.attempts, losses = excluded.losses, escalated = excluded.escalated,
	input = excluded.input, response = excluded.response, record = excluded.record, target = excluded.target, reusable = excluded.reusable,
	lead = excluded.lead, held_as = excluded.held_as`)

func (ts *taskSet) stageTasks() {
	insertTasks.Queue(&ts.statements, ts.added, ts.job.Num)
	updateTasks.Queue(&ts.statements, ts.modified, ts.job.Num)
	ts.stageLinks(append(ts.added, ts.modified...))
	ts.added, ts.modified = nil, nil
}

// stageLinks ends the writing of tasks whose rows have been staged.
func (ts *taskSet) stageLinks(tasks []*task) {
	for _, t := range tasks {
		t.staged = false
		if len(t.Links) > 0 { // unnest cannot carry a column of arrays
			ts.statements.Queue(`UPDATE tasks SET links = $2 WHERE id = $1`, t.ID, t.Links)
		}
	}
}

// take runs a statement that deletes from queue or delays and returns task ids, and loads those.
func (ts *taskSet) take(ctx context.Context, sql string, args ...any) ([]*task, error) {
	ids, err := pg.Collect(ctx, ts.tx, pgx.RowTo[int64], sql, args...)
	if err != nil {
		return nil, err
	}
	return ts.get(ctx, ids)
}
