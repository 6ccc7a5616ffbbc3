package ledger

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
)

// ClaimSources returns the jobs whose sources this process is to read now, most urgent first. A
// source has one reader for as long as that process lives: the job's attendant, or else any server.
// elsewhere says that another process has some, whose death nobody would announce.
func (l Control) ClaimSources(ctx context.Context) (mine []Job, elsewhere bool, err error) {
	type unread struct {
		Num    int32
		Reader int64
		Free   bool
	}
	jobs, err := pg.Collect(ctx, l.db, pgx.RowToStructByPos[unread], `
		SELECT num, reader, $2 OR (attendant = 0 OR pg_try_advisory_xact_lock(attendant)) AND (reader IN (0, $1) OR pg_try_advisory_xact_lock(reader))
		FROM jobs WHERE completed_at IS NULL AND source <> '' AND input_until IS NOT NULL AND status <> 'paused' AND (NOT $2 OR attendant = $1)`,
		l.process, l.role == Attendant)
	if err != nil || len(jobs) == 0 {
		return nil, false, err
	}
	var free []int32
	for _, job := range jobs {
		if !job.Free {
			continue
		}
		if free = append(free, job.Num); job.Reader != l.process {
			if _, err := l.db.Exec(ctx, `UPDATE jobs SET reader = $1 WHERE num = $2 AND reader = $3`, l.process, job.Num, job.Reader); err != nil {
				return nil, false, err
			}
		}
	}
	mine, err = pg.Collect(ctx, l.db, pgx.RowToStructByPos[Job],
		`SELECT `+jobColumns+` FROM jobs WHERE num = ANY($1) AND reader = $2 ORDER BY priority DESC, num`, free, l.process)
	return mine, len(mine) < len(jobs), err
}

// WaitForSource tells a job's users why its source cannot be read, until more is added. It hides no
// other wait that needs its user.
func (l Control) WaitForSource(ctx context.Context, job int32, cause string) error {
	_, err := l.update(ctx, job, func(c *change) error {
		if c.job.InputUntil != nil && (c.job.WaitingReason.GivesWay() || c.job.WaitingReason == itsSource) {
			c.waitFor(itsSource, pg.Clip(cause))
		}
		return nil
	})
	return err
}

// openSource marks a new job as one that has a source. A child has its parent's config, but not its input.
func (c *change) openSource() {
	if source := c.plan.Config.Source; source != nil && c.job.ParentID == nil {
		c.job.Source = source.URI()
		c.statements.Queue(`UPDATE jobs SET source = $2 WHERE num = $1`, c.job.Num, c.job.Source)
		c.announceSource()
	}
}
