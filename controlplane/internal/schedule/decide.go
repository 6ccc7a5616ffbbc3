package schedule

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/shared/cadence"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/secrets"
)

// errOrphan is for a seed's schedule that was stored just as its website was deleted.
var errOrphan = errors.New("the schedule's website is gone")

// decide makes the job for a locked schedule's latest tick, or says why not. After an error the tick
// is tried again.
func (r *Scheduler) decide(ctx context.Context, tx pgx.Tx, s Schedule, rule cadence.Cadence) (Tick, error) {
	now, err := clock(ctx, tx)
	if err != nil {
		return Tick{}, err
	}
	// The job is there already if it is a seed's first, or if a scheduler died before it could commit.
	var tick Tick
	err = tx.QueryRow(ctx, `SELECT id, scheduled_at FROM jobs WHERE tenant_id = $1 AND once_key BETWEEN $2 AND $3 ORDER BY once_key LIMIT 1`,
		s.Request.Tenant, s.key(*s.NextRunAt), s.key(now)).Scan(&tick.Job, &tick.DueAt)
	if !errors.Is(err, pgx.ErrNoRows) {
		return tick, err
	}

	tick.DueAt = rule.Latest(*s.NextRunAt, now)
	if late := now.Sub(tick.DueAt); late >= catchUp && !s.timeless() {
		return tick.skip(Missed, "it was %v late, and only a run under an hour late is caught up", late.Round(time.Second)), nil
	}
	if s.Request.Website != nil {
		site, err := r.Websites.Get(ctx, s.Request.Tenant, *s.Request.Website)
		switch {
		case errors.Is(err, website.ErrNotFound):
			return tick, errOrphan
		case err != nil:
			return tick, err
		case site.Status == website.Paused:
			return tick.skip(WebsitePaused, "the website %q is paused", site.Name), nil
		}
	}
	if previous, paused, err := s.unfinishedJob(ctx, tx, now); err == nil && paused {
		return tick.skip(PreviousJobRunning, "job %s is paused; resume or cancel it", previous), nil
	} else if err == nil {
		return tick.skip(PreviousJobRunning, "job %s has not ended", previous), nil
	} else if !errors.Is(err, pgx.ErrNoRows) {
		return tick, err
	}

	job, err := r.Launcher.Launch(ctx, s.requestAt(tick.DueAt))
	if errors.As(err, new(fault.List)) || errors.Is(err, secrets.ErrNoKey) || errors.Is(err, secrets.ErrWrongKey) {
		return tick.skip(JobNotCreated, "%v", err), nil
	}
	tick.Job = &job.ID
	return tick, err
}

// unfinishedJob returns a job on which a new one would be stacked. For a website that includes a run
// started by hand, but not one that is held for later.
//
// A command that is cut short, by Ctrl-C or a closed pipe, leaves its job paused, perhaps for ever. So a
// paused job counts only if it is the schedule's own, and no command has taken it over.
func (s *Schedule) unfinishedJob(ctx context.Context, tx pgx.Tx, now time.Time) (id uuid.UUID, paused bool, err error) {
	err = tx.QueryRow(ctx, `
		SELECT id, status = 'paused' FROM jobs WHERE completed_at IS NULL AND coalesce(scheduled_at <= $1, true)
			AND (id = $2 OR $3 AND website_id = $4 AND job_type = $5 AND mode = '')
			AND (status <> 'paused' OR id = $2 AND attendant = 0) LIMIT 1`,
		now, s.LastJob, s.Kind == KindWebsite, s.Request.Website, config.TypeScheduled).Scan(&id, &paused)
	return id, paused, err
}

func (t Tick) skip(reason Reason, format string, args ...any) Tick {
	t.Skipped, t.Detail = reason, fmt.Sprintf(format, args...)
	return t
}
