package ledger

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
)

const (
	// usualRuns is how many earlier runs make up what is usual. Their median is taken, so one bad run
	// neither raises an alarm later nor hides one.
	usualRuns = 9
	// maxRuns is how far back whole runs are looked for.
	maxRuns = 60
)

// runsBefore selects the completed jobs of a job's series that show the site as it was before that
// job did. A re-extraction shows it as of the first job of its family, whose number is crawl.
const runsBefore = `(
	SELECT j.*, first.num AS crawl FROM jobs j, LATERAL (SELECT num FROM jobs WHERE id = j.family LIMIT 1) first
	WHERE j.series = $1 AND j.status = 'completed' AND (first.num, j.num) < ((SELECT num FROM jobs WHERE id = $2), $3)) runs`

// run is an earlier job of a series.
type run struct {
	Job
	config *config.Job
	// sameScope is set if it set out to find the same pages as the job that looks back on it.
	sameScope bool
}

// runs are newest first.
type runs []run

// earlierRuns returns the latest reading of each of the crawls before a job's own.
func (l *core) earlierRuns(ctx context.Context, q pg.Querier, job Job) (runs, error) {
	if job.Series == nil {
		return nil, nil
	}
	jobs, err := pg.Collect(ctx, q, pgx.RowToStructByPos[Job],
		`SELECT DISTINCT ON (crawl) `+jobColumns+` FROM `+runsBefore+` WHERE family <> $2 ORDER BY crawl DESC, num DESC LIMIT $4`,
		job.Series, job.Family, job.Num, maxRuns)
	if err != nil || len(jobs) == 0 {
		return nil, err
	}
	own, err := l.plan(ctx, q, planKey{job.Num, job.Landed})
	if err != nil {
		return nil, err
	}
	var all runs
	for scope := own.Config.Scope(); len(all) < len(jobs) && len(all.alike().whole()) < usualRuns; {
		j := jobs[len(all)]
		plan, err := l.plan(ctx, q, planKey{j.Num, j.Landed})
		if err != nil {
			return nil, err
		}
		// A repair may change how a list is paged, and still sets out to find the same pages.
		repaired := own.Config.Recovery != nil && own.Config.Recovery.Good == j.ID.String()
		all = append(all, run{j, &plan.Config, repaired || plan.Config.Scope() == scope})
	}
	return all, nil
}

func (rs runs) where(keep func(run) bool) runs {
	return slices.DeleteFunc(slices.Clone(rs), func(r run) bool { return !keep(r) })
}

func (rs runs) nums() []int32 { return pg.Column(rs, func(r run) int32 { return r.Num }) }
func (rs runs) alike() runs   { return rs.where(func(r run) bool { return r.sameScope }) }
func (rs runs) whole() runs   { return rs.where(func(r run) bool { return r.Whole() }) }

// through returns the runs up to and with the first that is as wanted, or all if none is.
func (rs runs) through(wanted func(run) bool) runs {
	if i := slices.IndexFunc(rs, wanted); i >= 0 {
		return rs[:i+1]
	}
	return rs
}

// usual returns the runs that show what a job should find: the whole ones of its scope since the
// site last shrank for good, or if none was whole the latest.
func (rs runs) usual() runs {
	alike := rs.alike()
	if whole := alike.whole(); len(whole) > 0 {
		return whole.through(func(r run) bool { return r.Coverage.Collapse.Cause != "" || len(r.config.DroppedFields()) > 0 })
	}
	return alike[:min(len(alike), usualRuns)]
}

// LatestCrawls returns, for each of a tenant's websites, the last crawl that ended and the last that is
// under way. One that was cancelled before it started is neither.
func (l Control) LatestCrawls(ctx context.Context, tenant uuid.UUID, websites []uuid.UUID) ([]Job, error) {
	return pg.Collect(ctx, l.db, pgx.RowToStructByPos[Job], `SELECT `+jobColumns+` FROM jobs WHERE tenant_id = $1 AND num = ANY(ARRAY(
		SELECT last.num FROM unnest($2::uuid[]) AS website, LATERAL (
			SELECT num FROM jobs WHERE website_id = website AND mode = '' AND completed_at IS NOT NULL
				AND (started_at IS NOT NULL OR status <> 'cancelled') ORDER BY num DESC LIMIT 1) last
		UNION ALL
		SELECT max(num) FROM jobs WHERE completed_at IS NULL AND website_id = ANY($2) AND mode = ''
			AND coalesce(scheduled_at <= now(), true) GROUP BY website_id))`, tenant, websites)
}

// PreviousRun returns the run to compare a job with: the last complete one of its series and scope,
// or else the last that completed at all. One whose records have expired comes last. The error is
// ErrNoJob if there is none.
func (l Control) PreviousRun(ctx context.Context, job Job) (Job, error) {
	last, err := database.One[Job](ctx, l.db, ErrNoJob,
		`SELECT `+jobColumns+` FROM `+runsBefore+` ORDER BY records_expired, incomplete, crawl DESC, num DESC LIMIT 1`, job.Series, job.Family, job.Num)
	if err != nil || last.Family == job.Family {
		return last, err
	}
	earlier, err := l.earlierRuns(ctx, l.db, job)
	if alike := earlier.alike().whole(); len(alike) > 0 && !alike[0].RecordsExpired {
		return alike[0].Job, err
	}
	return last, err
}
