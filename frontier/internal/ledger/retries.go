package ledger

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/outcome"
)

// retryLock is the first half of the advisory lock under which a family gets a retry.
const retryLock = 0x72747279

// ErrRetryUnderWay refuses a second retry, which would request the same URLs as the first.
var ErrRetryUnderWay = errors.New("a retry of this crawl is under way")

// checkOnlyRetry refuses the retry that is being made, if its family has another that has not ended.
func (c *change) checkOnlyRetry(ctx context.Context) error {
	if _, err := c.tx.Exec(ctx, `SELECT pg_advisory_xact_lock($1, hashtext($2))`, retryLock, c.job.Family.String()); err != nil {
		return err
	}
	others, err := pg.Collect(ctx, c.tx, pgx.RowTo[uuid.UUID],
		`SELECT id FROM jobs WHERE family = $1 AND mode = 'retry' AND completed_at IS NULL AND num <> $2`, c.job.Family, c.job.Num)
	if err == nil && len(others) > 0 {
		return fmt.Errorf("%w; wait for the job %s to end, or cancel it", ErrRetryUnderWay, others[0])
	}
	return err
}

// RetryOf is a retry whose results join a job's.
type RetryOf struct {
	Job    uuid.UUID
	ID     uuid.UUID
	Status outcome.Status
}

// Retries returns the retries of some jobs, and the retries of those, oldest first.
func (l Control) Retries(ctx context.Context, jobs []Job) ([]RetryOf, error) {
	ended := slices.DeleteFunc(slices.Clone(jobs), func(j Job) bool { return !j.Status.Final() })
	if len(ended) == 0 {
		return nil, nil
	}
	return pg.Collect(ctx, l.db, pgx.RowToStructByPos[RetryOf], `
		WITH RECURSIVE line AS (
			SELECT id AS job, id, family, num, status FROM jobs WHERE num = ANY($1)
			UNION ALL
			SELECT line.job, j.id, j.family, j.num, j.status FROM line,
				LATERAL (SELECT * FROM jobs WHERE family = line.family AND parent_id = line.id AND mode = 'retry' OFFSET 0) j)
		SELECT job, id, status FROM line WHERE id <> job ORDER BY num`, pg.Column(ended, func(j Job) int32 { return j.Num }))
}

// RetryableReasons returns the reasons of those failed URLs that a retry would now request. A list's
// bad rows are no URLs.
func (j *Job) RetryableReasons() (reasons []outcome.Reason) {
	if !j.Status.Final() || j.Coverage.Misread || j.CheckTasks() != nil {
		return nil
	}
	for _, line := range j.Tally {
		onlyRows := line.Reason == outcome.InvalidURL && j.Tally.For(outcome.InvalidURL) <= j.Rows.Rejected
		if line.State == outcome.Failed && line.N > 0 && !onlyRows && !slices.Contains(reasons, line.Reason) {
			reasons = append(reasons, line.Reason)
		}
	}
	return reasons
}
