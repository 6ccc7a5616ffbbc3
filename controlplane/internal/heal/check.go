package heal

// The frontier leaves a check for each broken run, in the transaction that ends it. Whoever comes first
// carries it out: a control plane's background, or the caller who waits for that run.

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/outbox"
)

const (
	// checkTime is how long a check may take, and so how long the death of its control plane delays it.
	checkTime = 5 * time.Minute
	// retryPause is the wait after a check that failed, and maxAttempts how often it is tried.
	retryPause  = 5 * time.Second
	maxAttempts = 3
	// glance is how often a caller looks whether another process has finished its check.
	glance = 100 * time.Millisecond
)

// AfterRun sees the check of a run that has ended through, and tells what came of it.
func (s *Service) AfterRun(ctx context.Context, job frontier.Job) (Finding, error) {
	if !job.LooksBroken() {
		return Finding{State: Healthy, Message: "The run neither drifted nor collapsed"}, nil
	}
	for {
		if err := s.check(ctx, job); err != nil {
			return Finding{}, err
		}
		var waiting bool
		if err := s.DB.QueryRow(ctx, `SELECT EXISTS (SELECT FROM repair_checks WHERE job = $1)`, job.Num).Scan(&waiting); err != nil {
			return Finding{}, err
		} else if !waiting {
			break
		}
		select {
		case <-time.After(glance):
		case <-ctx.Done():
			return Finding{}, ctx.Err()
		}
	}
	r, err := s.repairAfter(ctx, job)
	if r == nil {
		return Finding{State: NoRepair, Message: "No repair stands"}, err
	}
	return r.finding(), nil
}

// repairAfter returns the repair of a job's website that stands, or has been applied since the job ended, or nil.
func (s *Service) repairAfter(ctx context.Context, job frontier.Job) (*Repair, error) {
	return findRepair(ctx, s.DB, `website_id = $1 AND coalesce(applied_at >= $2, version = (SELECT version FROM websites WHERE id = $1))`,
		job.WebsiteID, job.CompletedAt)
}

// check carries out a job's check, unless there is none or another has it.
func (s *Service) check(ctx context.Context, job frontier.Job) error {
	claims, err := database.All[struct{ Attempts int }](ctx, s.DB, `
		UPDATE repair_checks SET attempts = attempts + 1, busy_until = now() + $2::interval WHERE job = $1 AND busy_until <= now()
		RETURNING attempts`, job.Num, checkTime)
	if len(claims) == 0 {
		return err
	}
	// What comes of a check must not depend on the scope of whoever waits for it.
	if err := s.carryOut(auth.WithoutCaller(ctx), job, claims[0].Attempts); err != nil {
		return errors.Join(err, s.giveBack(ctx, job))
	}
	return nil
}

func (s *Service) carryOut(ctx context.Context, job frontier.Job, attempt int) (err error) {
	warning := fmt.Sprintf("The search for a repair failed %d times, and was given up", maxAttempts)
	if attempt <= maxAttempts {
		limited, cancel := context.WithTimeout(ctx, checkTime-retryPause)
		defer cancel()
		if warning, err = s.seek(limited, job); err != nil {
			return err
		}
	}
	r, err := s.repairAfter(ctx, job)
	if err != nil {
		return err
	}
	var data *outbox.Repair
	if r != nil {
		data = r.data()
	}
	if warning != "" {
		if err := s.Frontier.WarnAfterEnd(ctx, job.Num, warning); err != nil {
			return err
		}
	}
	return pgx.BeginFunc(ctx, s.DB, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `DELETE FROM repair_checks WHERE job = $1`, job.Num); err != nil {
			return err
		}
		return outbox.Release(ctx, tx, job.ID, data)
	})
}

// giveBack leaves a check to be tried again. One that was only interrupted has not used up an attempt.
func (s *Service) giveBack(ctx context.Context, job frontier.Job) error {
	pause, refund := retryPause, 0
	if ctx.Err() != nil {
		pause, refund = 0, 1
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	_, err := s.DB.Exec(ctx, `
		WITH freed AS (UPDATE repair_checks SET busy_until = now() + $2::interval, attempts = attempts - $3 WHERE job = $1)
		SELECT pg_notify($4, '')`, job.Num, pause, refund, outbox.RepairChannel)
	return err
}

// seek finds a repair after a broken run, applies it if the config says so, and returns the line for the run's log.
func (s *Service) seek(ctx context.Context, job frontier.Job) (warning string, err error) {
	site, err := s.Launcher.Websites.Get(ctx, job.TenantID, *job.WebsiteID)
	var found Finding
	if err == nil {
		found, err = s.findAfter(ctx, site, job)
	}
	switch {
	case errors.Is(err, website.ErrNotFound), errors.Is(err, errNoGoodRun), errors.Is(err, ErrEdited), errors.Is(err, ErrNotFound):
		return "", nil
	case isRefusal(err):
		return "No repair was made: " + err.Error(), nil
	case found.State == NoRepair:
		return "No repair is proposed: " + found.Message, err
	case found.State == Proposed:
		return fmt.Sprintf("%s. See it in the website's Repair tab, or run: trawl websites heal %s", found.Message, site.ID), err
	case found.State == Applied:
		return fmt.Sprintf("%s. The job %s takes this one's place", found.Message, found.Repair.RecoveryJob), err
	}
	return "", err
}

// findAfter finds nothing if a later run or an edit has overtaken the job.
func (s *Service) findAfter(ctx context.Context, site website.Website, job frontier.Job) (Finding, error) {
	if !site.HasSteps() || site.Heal() == config.HealOff {
		return Finding{}, nil
	}
	exam, err := s.examine(ctx, site, job.Series)
	if err != nil {
		return Finding{}, err
	}
	ran, err := s.Frontier.Config(ctx, job)
	if err != nil || exam.latest.ID != job.ID || !sameSteps(&ran, &exam.job) {
		return Finding{}, err
	}
	// A repair that stands is worked out again, since the site may have changed once more.
	found, err := exam.inArchive(ctx)
	if err == nil {
		err = s.keep(ctx, site, found)
	}
	r := found.Repair
	if err != nil {
		return Finding{}, err
	} else if r == nil {
		return found, nil
	}
	// Steps that never had a good run are a person's new edit, or a repair that did not help. Neither is overwritten
	// unasked, and no field is given up or guessed so.
	if site.Heal() == config.HealApply && len(r.Proposal.Dropped) == 0 && !found.doubtful && sameSteps(&exam.good[0].config, &exam.job) {
		applied, _, err := s.Apply(ctx, r.Tenant, r.ID)
		if err == nil {
			r = applied
		} else if _, busy := errors.AsType[*BusyError](err); !busy { // that job's own check will apply it
			return Finding{}, err
		}
	}
	return r.finding(), nil
}
