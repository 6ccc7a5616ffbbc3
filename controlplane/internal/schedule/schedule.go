// Package schedule makes jobs at the times that websites and seed submissions ask for.
//
// Each tick gives exactly one job or one recorded reason for none, however many control planes run
// and whichever of them dies: a tick is settled under its schedule's row lock, by the database's
// clock, and its job has a key that the frontier admits only once.
package schedule

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/controlplane/internal/launch"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/database"
)

// ErrNotFound says that there is no such schedule, or that it is another tenant's.
var ErrNotFound = errors.New("no such schedule")

// Kind says where a schedule came from.
type Kind string

// The kinds of schedule.
const (
	KindWebsite Kind = "website"
	KindSeed    Kind = "seed"
)

// Status is a schedule's state.
type Status string

// The states of a schedule.
const (
	Active    Status = "active"
	Paused    Status = "paused"
	Completed Status = "completed"
)

// Schedule is a schedule's row. The schema describes each column.
type Schedule struct {
	ID      uuid.UUID
	Num     int64
	Kind    Kind
	Request launch.Request
	Timing
	Enabled, Paused bool
	Status          Status
	// WebsitePaused is set while its ticks are skipped for that reason.
	WebsitePaused bool

	NextRunAt *time.Time
	Plan      uuid.UUID
	LastJob   *uuid.UUID

	CreatedAt, UpdatedAt time.Time
}

const (
	status  = `CASE WHEN next_run_at IS NULL THEN 'completed' WHEN paused THEN 'paused' ELSE 'active' END`
	columns = `id, num, kind, request, cron, timezone, every, run_at, enabled, paused, ` + status +
		`, EXISTS (SELECT FROM websites w WHERE w.id = schedules.website_id AND w.status = 'paused'), next_run_at, plan, last_job, created_at, updated_at`
)

func read(ctx context.Context, q database.Querier, where string, args ...any) (Schedule, error) {
	return database.One[Schedule](ctx, q, ErrNotFound, `SELECT `+columns+` FROM schedules WHERE `+where, args...)
}

func clock(ctx context.Context, q database.Querier) (now time.Time, err error) {
	err = q.QueryRow(ctx, `SELECT schedule_clock()`).Scan(&now)
	return now, err
}

// save stores a new schedule or a locked one, and wakes the schedulers.
func (s *Schedule) save(ctx context.Context, tx pgx.Tx) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO schedules (id, tenant_id, kind, website_id, request, cron, timezone, every, run_at, enabled, paused, next_run_at, plan, last_job)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)
		ON CONFLICT (id) DO UPDATE SET cron = $6, timezone = $7, every = $8, run_at = $9, enabled = $10, paused = $11,
			next_run_at = $12, plan = $13, last_job = $14, updated_at = now()`,
		s.ID, s.Request.Tenant, s.Kind, s.Request.Website, s.Request, s.Cron, s.Timezone, s.Every, s.At, s.Enabled, s.Paused,
		s.NextRunAt, s.Plan, s.LastJob)
	if err != nil {
		return err
	}
	return frontier.AnnounceSchedules(ctx, tx)
}

// replan forgets the run that was planned, and takes the first from now.
func (s *Schedule) replan(now time.Time) error {
	first, err := s.first(now)
	s.NextRunAt, s.Plan = &first, uuid.New()
	return err
}

// key is the once_key of the job for the tick at due. A plan's keys sort by time.
func (s *Schedule) key(due time.Time) string {
	return fmt.Sprintf("schedule/%s/%019d", s.Plan, due.UnixMicro())
}

// requestAt returns what to launch for the tick at due.
func (s *Schedule) requestAt(due time.Time) launch.Request {
	req := s.Request
	req.Schedule, req.ScheduledAt, req.OnceKey = &s.ID, &due, s.key(due)
	return req
}

// NextRuns returns up to n of the times at which the schedule will next run.
func (s *Schedule) NextRuns(n int) (runs []time.Time) {
	rule, err := s.cadence()
	if s.Status != Active || s.WebsitePaused || err != nil {
		return nil
	}
	for run := *s.NextRunAt; !run.IsZero() && len(runs) < n; run = rule.Next(run) {
		runs = append(runs, run)
	}
	return runs
}
