package ledger

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// recentRuns is how many earlier runs make up what is usual. Their median is taken, so one bad run
// neither raises an alarm later nor hides one.
const recentRuns = 9

// runsBefore selects the completed jobs of a job's series that show the site as it was before that
// job did. A re-extraction shows it as of the first job of its family, whose number is crawl.
const runsBefore = `(
	SELECT j.*, first.num AS crawl FROM jobs j, LATERAL (SELECT num FROM jobs WHERE id = j.family LIMIT 1) first
	WHERE j.series = $1 AND j.status = 'completed' AND (first.num, j.num) < ((SELECT num FROM jobs WHERE id = $2), $3)) runs`

// earlierRuns returns the latest reading of each of the crawls before a job's own, newest first.
func earlierRuns(ctx context.Context, q querier, job Job) ([]Job, error) {
	return collect(ctx, q, pgx.RowToStructByPos[Job],
		`SELECT DISTINCT ON (crawl) `+jobColumns+` FROM `+runsBefore+` WHERE family <> $2 ORDER BY crawl DESC, num DESC LIMIT $4`,
		job.Series, job.Family, job.Num, recentRuns)
}

// PreviousRun returns the run to compare a job with: the last complete one of its series, or else
// the last that completed at all. One whose records have expired comes last. The error is ErrNoJob if there is none.
func (l *Ledger) PreviousRun(ctx context.Context, job Job) (Job, error) {
	runs, err := collect(ctx, l.db, pgx.RowToStructByPos[Job],
		`SELECT `+jobColumns+` FROM `+runsBefore+` ORDER BY records_expired, incomplete, crawl DESC, num DESC LIMIT 1`, job.Series, job.Family, job.Num)
	if err == nil && len(runs) == 0 {
		err = ErrNoJob
	}
	if err != nil {
		return Job{}, err
	}
	return runs[0], nil
}
