package heal

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/outbox"
)

// BusyError refuses a repair while a job that has the old config could still write to the website's history.
type BusyError struct{ Job uuid.UUID }

func (e *BusyError) Error() string {
	return fmt.Sprintf("the website's job %s has not ended, and would go on with the broken config; wait for it or cancel it, and apply the repair then", e.Job)
}

// Apply saves a repair's config as its website's next version, and returns the job that recovers the
// broken run. A repeat returns the same job.
func (s *Service) Apply(ctx context.Context, tenant, id uuid.UUID) (*Repair, frontier.Job, error) {
	r, err := findRepair(ctx, s.DB, `id = $1 AND tenant_id = $2`, id, tenant)
	switch {
	case err != nil:
		return nil, frontier.Job{}, err
	case r == nil:
		return nil, frontier.Job{}, ErrNotFound
	case r.RecoveryJob != nil:
		job, err := s.Frontier.Job(ctx, tenant, *r.RecoveryJob)
		return r, job, err
	}
	// A recovery that cannot start, for want of a variable perhaps, is found before anything is saved.
	recovery, good, err := s.prepareRecovery(ctx, r)
	if err == nil {
		err = pgx.BeginFunc(ctx, s.DB, func(tx pgx.Tx) error { return s.save(ctx, tx, r) })
	}
	if err != nil {
		return nil, frontier.Job{}, err
	}
	ctx = context.WithoutCancel(ctx)
	job, err := s.Frontier.Recover(ctx, recovery, good)
	if err != nil {
		return nil, job, err
	}
	r.RecoveryJob = &job.ID
	err = pgx.BeginFunc(ctx, s.DB, func(tx pgx.Tx) error {
		noted, err := tx.Exec(ctx, `UPDATE repairs SET recovery_job = $2 WHERE id = $1 AND recovery_job IS NULL`, r.ID, job.ID)
		if err != nil || noted.RowsAffected() == 0 {
			return err
		}
		return r.raise(ctx, tx, outbox.RepairApplied)
	})
	return r, job, errors.Join(err, s.Launcher.CheckNotDeleted(ctx, job))
}

// save makes the repair's config its website's, unless that has been done.
func (s *Service) save(ctx context.Context, tx pgx.Tx, r *Repair) error {
	edited := lockWebsite(ctx, tx, r)
	if edited != nil && !errors.Is(edited, ErrEdited) {
		return edited
	}
	stored, err := findRepair(ctx, tx, `id = $1 FOR UPDATE`, r.ID)
	switch {
	case err != nil:
		return err
	case stored == nil:
		return ErrNotFound
	case stored.AppliedAt != nil:
		r.AppliedAt = stored.AppliedAt
		return nil
	case edited != nil:
		return edited
	}
	busy, err := database.All[BusyError](ctx, tx, `
		SELECT id FROM jobs WHERE website_id = $1 AND completed_at IS NULL AND mode <> 'preview' AND coalesce(scheduled_at <= now(), true) LIMIT 1`, r.Website)
	if err != nil {
		return err
	} else if len(busy) > 0 {
		return &busy[0]
	}
	if _, _, err := s.Launcher.Websites.UpdateIn(ctx, tx, r.Tenant, r.Website, website.Edit{Config: r.Proposal.Config, Repair: true}); err != nil {
		return err
	}
	return tx.QueryRow(ctx, `UPDATE repairs SET applied_at = now() WHERE id = $1 RETURNING applied_at, pg_notify($2, '')`,
		r.ID, outbox.RepairChannel).Scan(&r.AppliedAt, nil)
}

// prepareRecovery returns the job that reads the latest run's pages with the repair's config, and the good run.
func (s *Service) prepareRecovery(ctx context.Context, r *Repair) (job frontier.NewJob, good frontier.Job, err error) {
	if good, err = s.Frontier.Job(ctx, r.Tenant, r.GoodJob); err != nil {
		return job, good, err
	}
	runs, err := s.Frontier.Runs(ctx, good.Series)
	if err != nil {
		return job, good, err
	}
	latest := good
	if len(runs) > 0 {
		latest = runs[0]
	}
	job, err = s.prepareLike(ctx, latest, r.Proposal.Config)
	job.OnceKey, job.Config.Recovery = "repair:"+r.ID.String(), &config.Recovery{Good: good.ID.String(), Dropped: r.Proposal.Dropped}
	if r.Archived && latest.Family != good.Family {
		job.Config.Recovery.Family, job.Config.Recovery.Session = latest.Family.String(), latest.Coverage.HadCookies
	}
	return job, good, err
}
