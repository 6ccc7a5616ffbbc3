package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/frontier/records"
)

// Expiry deletes the logs, tasks and records of jobs that ended long ago. They are first marked as
// expired in the job's row, so that the deletion can be cut short anywhere. An age of 0 days is never reached.
type Expiry struct{ pg.Deleter }

// EndedJob is the part of a job's row that an Expiry needs.
type EndedJob struct {
	Num                                       int32
	ID, Tenant, History                       uuid.UUID
	Website                                   *uuid.UUID
	LastTask, LastRecord, LastLog             int64
	LogsExpired, TasksExpired, RecordsExpired bool
	Deleted, Swept                            bool
}

// TaskIDs returns the id before the job's first task, and that of its last.
func (j EndedJob) TaskIDs() (before, last int64) {
	return int64(j.Num) << 32, int64(j.Num)<<32 + j.LastTask
}

// eachJob calls do with the ended jobs that a condition on j selects, whose arguments start at $2.
// A job that fails holds up no other, and the first failure is returned.
func (e *Expiry) eachJob(ctx context.Context, do func(context.Context, EndedJob) error, where string, args ...any) (failure error) {
	for after := int32(0); ; {
		jobs, err := pg.Collect(ctx, e.Conn, pgx.RowToStructByPos[EndedJob], `
			SELECT num, id, tenant_id, memory, website_id, last_task, last_record, last_log, logs_expired, tasks_expired, records_expired,
				mode = 'deleted', swept
			FROM jobs j WHERE num > $1 AND completed_at IS NOT NULL AND mode <> 'preview' AND `+where+` ORDER BY num LIMIT 100`,
			append([]any{after}, args...)...)
		if err != nil || len(jobs) == 0 {
			return cmp.Or(failure, err)
		}
		for _, j := range jobs {
			if err := do(ctx, j); err != nil && failure == nil {
				failure = fmt.Errorf("job %s: %w", j.ID, err)
			}
			after = j.Num
		}
	}
}

const endedDaysAgo = `completed_at < now() - make_interval(days => $2)`

// MarkLogs ends each old log with a line that tells every kind of reader why it has no others.
func (e *Expiry) MarkLogs(ctx context.Context, days int) error {
	if days == 0 {
		return nil
	}
	message := fmt.Sprintf("This job's log has expired (TRAWL_KEEP_LOGS_DAYS is %d)", days)
	return e.eachJob(ctx, func(ctx context.Context, j EndedJob) error {
		_, err := e.Conn.Exec(ctx, `
			WITH marked AS (UPDATE jobs SET logs_expired = true, expiring = true, last_log = last_log + 1 WHERE num = $1 RETURNING num, last_log)
			INSERT INTO logs (job, seq, level, message, context) SELECT num, last_log, 'WARNING', $2, '{}' FROM marked`, j.Num, message)
		return err
	}, `NOT logs_expired AND `+endedDaysAgo, days)
}

// familyIsDone is true of the first EndedJob j of a family whose members all ended $2 days ago, and have
// nobody still to read them. $3 says whether there is a warehouse.
const familyIsDone = `j.id = j.family AND j.` + endedDaysAgo + ` AND NOT EXISTS (
	SELECT FROM jobs m WHERE m.family = j.id AND (m.completed_at IS NULL OR NOT m.` + endedDaysAgo + `
		OR EXISTS (SELECT FROM comparisons WHERE job = m.num)
		OR EXISTS (SELECT FROM discoveries WHERE job = m.num AND NOT done)
		OR $3 AND EXISTS (SELECT FROM warehouse_cursors WHERE job = m.num)) OFFSET 0)`

// isLastCrawl is true of the job that the overview judges a website by, and that a user would retry; and of the
// last one that stored anything, which a user would re-extract.
const isLastCrawl = `EXISTS (SELECT FROM websites w WHERE w.id = j.website_id AND w.status <> 'deleted' AND j.num = ANY((
	SELECT ARRAY[max(num), coalesce(max(num) FILTER (WHERE status = 'completed' AND last_record > 0), 0)]
	FROM jobs WHERE website_id = w.id AND status IN ('completed', 'failed') AND parent_id IS NULL)::int[]))`

// MarkFamilies marks tasks and records. A family goes together, since a child reads its elders' tasks.
func (e *Expiry) MarkFamilies(ctx context.Context, recordDays, urlDays int, warehouse bool) error {
	if err := e.mark(ctx, recordDays, warehouse, `NOT records_expired`, `tasks_expired = true, records_expired = true`); err != nil {
		return err
	}
	return e.mark(ctx, urlDays, warehouse, `NOT tasks_expired AND NOT `+isLastCrawl, `tasks_expired = true`)
}

func (e *Expiry) mark(ctx context.Context, age int, warehouse bool, where, set string) error {
	if age == 0 {
		return nil
	}
	return e.eachJob(ctx, func(ctx context.Context, first EndedJob) error {
		// A child that was being made is seen by the second statement, and one made later sees the mark.
		var batch pgx.Batch // which is one transaction
		batch.Queue(`SELECT FROM jobs WHERE num = $1 FOR NO KEY UPDATE`, first.Num)
		batch.Queue(`UPDATE jobs SET expiring = true, `+set+` WHERE family = (SELECT id FROM jobs j WHERE num = $1 AND `+familyIsDone+`)`,
			first.Num, age, warehouse)
		return e.Conn.SendBatch(ctx, &batch).Close()
	}, where+` AND `+familyIsDone, age, warehouse)
}

// Delete deletes the rows that are marked as expired, and then what only they used.
func (e *Expiry) Delete(ctx context.Context) error {
	return errors.Join(e.eachJob(ctx, e.empty, `expiring`), records.SettleLooseEnds(ctx, &e.Deleter))
}

func (e *Expiry) empty(ctx context.Context, j EndedJob) (err error) {
	before, last := j.TaskIDs()
	switch {
	case j.Deleted:
		err = e.dropDeleted(ctx, j)
	case j.RecordsExpired:
		err = e.dropRecords(ctx, j)
	case j.TasksExpired:
		err = e.InSlices(ctx, before, last, `DELETE FROM tasks t WHERE id > $1 AND id <= $2 AND NOT `+records.NeedsTask)
	}
	if err == nil && j.LogsExpired {
		err = e.InSlices(ctx, 0, j.LastLog-1, `DELETE FROM logs WHERE job = $3 AND seq > $1 AND seq <= $2`, j.Num)
	}
	if err == nil {
		_, err = e.Conn.Exec(ctx, `
			WITH unretried AS (DELETE FROM cookies WHERE job = $1 AND $2) UPDATE jobs SET expiring = false WHERE num = $1`, j.Num, j.TasksExpired)
	}
	return err
}

// dropRecords deletes a job's records and tasks.
func (e *Expiry) dropRecords(ctx context.Context, j EndedJob) error {
	if err := records.Expire(ctx, &e.Deleter, j.Num, j.History, j.LastRecord); err != nil {
		return err
	}
	before, last := j.TaskIDs()
	if err := e.InSlices(ctx, before, last, records.ReleaseResponses+` DELETE FROM tasks WHERE id > $1 AND id <= $2`, j.History); err != nil {
		return err
	}
	// A warehouse that is set up later has nothing to read here.
	_, err := e.Conn.Exec(ctx, `DELETE FROM warehouse_cursors WHERE job = $1`, j.Num)
	return err
}

// EachUnswept calls sweep for each job after the given number, well after its end, until that has once succeeded.
func (e *Expiry) EachUnswept(ctx context.Context, after int32, sweep func(context.Context, EndedJob) error) error {
	return e.eachJob(ctx, func(ctx context.Context, j EndedJob) error { return e.Sweep(ctx, j, sweep) },
		`num > $2 AND NOT swept AND completed_at < now() - `+records.Grace, after)
}

// Sweep calls sweep for one job, and notes its success.
func (e *Expiry) Sweep(ctx context.Context, j EndedJob, sweep func(context.Context, EndedJob) error) (err error) {
	if err = sweep(ctx, j); err == nil {
		_, err = e.Conn.Exec(ctx, `UPDATE jobs SET swept = true WHERE num = $1`, j.Num)
	}
	return err
}

// ExpiredError says that what was asked for has been deleted for its age.
type ExpiredError struct{ message string }

func (e *ExpiredError) Error() string { return e.message }

// CheckTasks reports whether the job still knows what became of each of its URLs.
func (j *Job) CheckTasks() error {
	if err := j.CheckRecords(); err != nil || !j.TasksExpired {
		return err
	}
	return &ExpiredError{fmt.Sprintf("the URLs of job %s have expired (TRAWL_KEEP_URLS_DAYS), so they cannot be listed, explained, "+
		"retried or re-extracted; its records and counts remain", j.ID)}
}

// CheckRecords reports whether the job still has its records.
func (j *Job) CheckRecords() error {
	if !j.RecordsExpired {
		return nil
	}
	return &ExpiredError{fmt.Sprintf("the records and URLs of job %s have expired (TRAWL_KEEP_RECORDS_DAYS); its counts remain", j.ID)}
}

// holdFamily keeps a family's tasks from expiring, and the parent from being deleted, while a child is made of them. Once the child is
// there, they are as young as it is.
func (c *change) holdFamily(ctx context.Context, parent Job) error {
	if _, err := c.tx.Exec(ctx, `SELECT FROM jobs WHERE id = $1 FOR SHARE`, parent.Family); err != nil {
		return err
	}
	parent, err := readJob(ctx, c.tx, `num = $1`, parent.Num)
	if err != nil {
		return err
	}
	return parent.CheckTasks()
}
