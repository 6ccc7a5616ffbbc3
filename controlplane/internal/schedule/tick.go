package schedule

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/database"
)

const (
	// KeptTicks is how many ticks a schedule remembers.
	KeptTicks = 100
	// catchUp is how late a tick may be and still run.
	catchUp = time.Hour
	// settleTimeout bounds how long a stuck scheduler keeps a schedule from the others.
	settleTimeout = 30 * time.Second
)

// Reason says why a tick made no job.
type Reason string

// The reasons for skipping a tick.
const (
	WebsitePaused      Reason = "website_paused"
	PreviousJobRunning Reason = "previous_job_running"
	Missed             Reason = "missed"
	JobNotCreated      Reason = "job_not_created"
)

// Tick is a time at which a schedule was due. It has a Job, or else is Skipped.
type Tick struct {
	DueAt   time.Time
	Job     *uuid.UUID
	Skipped Reason
	Detail  string
}

// settle deals with a schedule's due tick and plans the next, unless another scheduler is doing so.
func (r *Scheduler) settle(ctx context.Context, id uuid.UUID) error {
	ctx, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	begin := fmt.Sprintf(`BEGIN; SET LOCAL idle_in_transaction_session_timeout = %d`, settleTimeout.Milliseconds())
	return pgx.BeginTxFunc(ctx, r.DB, pgx.TxOptions{BeginQuery: begin}, func(tx pgx.Tx) error {
		s, err := read(ctx, tx, `id = $1 AND NOT paused AND next_run_at <= schedule_clock() FOR UPDATE SKIP LOCKED`, id)
		if errors.Is(err, ErrNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		rule, err := s.cadence()
		if err != nil {
			return err
		}
		tick, err := r.decide(ctx, tx, s, rule)
		if errors.Is(err, errOrphan) {
			return RemoveWebsite(ctx, tx, *s.Request.Website)
		} else if err != nil {
			return err
		}
		if tick.DueAt.After(*s.NextRunAt) {
			detail := "no scheduler ran from this tick until the one at " + tick.DueAt.UTC().Format(time.RFC3339) + ", and only the latest is caught up"
			if err := r.record(ctx, tx, &s, Tick{DueAt: *s.NextRunAt, Skipped: Missed, Detail: detail}); err != nil {
				return err
			}
		}
		if err := r.record(ctx, tx, &s, tick); err != nil {
			return err
		}
		var next *time.Time
		if s.Recurring() {
			next = new(rule.Next(tick.DueAt))
		}
		_, err = tx.Exec(ctx, `UPDATE schedules SET next_run_at = $2, last_job = coalesce($3, last_job) WHERE id = $1`, id, next, tick.Job)
		return err
	})
}

// record adds a tick, and drops those that it puts beyond KeptTicks.
func (r *Scheduler) record(ctx context.Context, tx pgx.Tx, s *Schedule, tick Tick) error {
	if tick.Skipped != "" {
		r.Log.Warn("skipped a scheduled run", "schedule_id", s.ID, "due_at", tick.DueAt, "reason", tick.Skipped, "detail", tick.Detail)
	}
	if err := s.reportLapse(ctx, tx, tick); err != nil {
		return err
	}
	var batch pgx.Batch
	batch.Queue(`INSERT INTO schedule_ticks (schedule_id, due_at, job_id, skip_reason, detail) VALUES ($1, $2, $3, $4, $5)`,
		s.ID, tick.DueAt, tick.Job, tick.Skipped, database.Text(fmt.Sprintf("%.2000s", tick.Detail)))
	batch.Queue(`DELETE FROM schedule_ticks WHERE schedule_id = $1
		AND num <= (SELECT num FROM schedule_ticks WHERE schedule_id = $1 ORDER BY num DESC OFFSET $2 LIMIT 1)`, s.ID, KeptTicks)
	return tx.SendBatch(ctx, &batch).Close()
}
