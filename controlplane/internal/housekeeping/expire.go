package housekeeping

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// job is the part of an ended job's row that housekeeping needs.
type job struct {
	Num                                       int32
	ID, Tenant, Memory                        uuid.UUID
	Website                                   *uuid.UUID
	LastTask, LastRecord, LastLog             int64
	LogsExpired, TasksExpired, RecordsExpired bool
}

// taskIDs returns the id before the job's first task, and that of its last.
func (j job) taskIDs() (before, last int64) {
	return int64(j.Num) << 32, int64(j.Num)<<32 + j.LastTask
}

// eachJob calls do with the ended jobs that a condition on j selects, whose arguments start at $2.
// A job that fails holds up no other, and the first failure is returned.
func (r *round) eachJob(ctx context.Context, do func(context.Context, job) error, where string, args ...any) (failure error) {
	for after := int32(0); ; {
		rows, _ := r.conn.Query(ctx, `
			SELECT num, id, tenant_id, memory, website_id, last_task, last_record, last_log, logs_expired, tasks_expired, records_expired
			FROM jobs j WHERE num > $1 AND completed_at IS NOT NULL AND mode <> 'preview' AND `+where+` ORDER BY num LIMIT 100`,
			append([]any{after}, args...)...)
		jobs, err := pgx.CollectRows(rows, pgx.RowToStructByPos[job])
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

// expireLogs ends each old log with a line that tells every kind of reader why it has no others.
func (r *round) expireLogs(ctx context.Context) error {
	if r.Retention.Logs == 0 {
		return nil
	}
	message := fmt.Sprintf("This job's log has expired (TRAWL_KEEP_LOGS_DAYS is %d)", r.Retention.Logs)
	return r.eachJob(ctx, func(ctx context.Context, j job) error {
		_, err := r.conn.Exec(ctx, `
			WITH marked AS (UPDATE jobs SET logs_expired = true, expiring = true, last_log = last_log + 1 WHERE num = $1 RETURNING num, last_log)
			INSERT INTO logs (job, seq, level, message, context) SELECT num, last_log, 'WARNING', $2, '{}' FROM marked`, j.Num, message)
		return err
	}, `NOT logs_expired AND `+endedDaysAgo, r.Retention.Logs)
}

// familyIsDone is true of the first job j of a family whose members all ended $2 days ago, and have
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

// expireFamilies marks tasks and records. A family goes together, since a child reads its elders' tasks.
func (r *round) expireFamilies(ctx context.Context) error {
	if err := r.mark(ctx, r.Retention.Records, `NOT records_expired`, `tasks_expired = true, records_expired = true`); err != nil {
		return err
	}
	return r.mark(ctx, r.Retention.URLs, `NOT tasks_expired AND NOT `+isLastCrawl, `tasks_expired = true`)
}

func (r *round) mark(ctx context.Context, age Days, where, set string) error {
	if age == 0 {
		return nil
	}
	return r.eachJob(ctx, func(ctx context.Context, first job) error {
		// A child that was being made is seen by the second statement, and one made later sees the mark.
		var batch pgx.Batch // which is one transaction
		batch.Queue(`SELECT FROM jobs WHERE num = $1 FOR NO KEY UPDATE`, first.Num)
		batch.Queue(`UPDATE jobs SET expiring = true, `+set+` WHERE family = (SELECT id FROM jobs j WHERE num = $1 AND `+familyIsDone+`)`,
			first.Num, age, r.Warehouse)
		return r.conn.SendBatch(ctx, &batch).Close()
	}, where+` AND `+familyIsDone, age, r.Warehouse)
}
