package errorlog

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/outbox"
)

// Rule names what raised an alert. It is stored, and public.
type Rule string

// The rules.
const (
	InARow    Rule = "consecutive_failures"
	DailyRate Rule = "daily_failure_rate"
	// These two are a [Lapse]'s.
	RunNotStarted Rule = "run_not_started"
	NoRecords     Rule = "no_records"
)

const (
	maxInARow  = 5
	maxPercent = 10
	// fairSample is how many URLs a day must have for its rate to be judged before a job's end.
	fairSample = 100
)

// Run is how some URLs of a website's job ended.
type Run struct {
	Tenant, Website, Job uuid.UUID
	// Failed has an entry for each URL, in order.
	Failed []bool
	// Last is set if the job has no others.
	Last bool
}

// health is a row of website_health.
type health struct {
	inARow        int
	ended, failed int64
	// alerted says that the day's rate has had its alert.
	alerted bool
}

type alert struct {
	Website *uuid.UUID `json:"website_id"`
	Job     *uuid.UUID `json:"job_id"`
	Rule    Rule       `json:"rule"`
	Message string     `json:"message"`
}

func (a alert) raise(ctx context.Context, tx pgx.Tx, tenant uuid.UUID) error {
	_, err := tx.Exec(ctx, `INSERT INTO alerts (tenant_id, website_id, job_id, rule, message) VALUES ($1, $2, $3, $4, $5) RETURNING pg_notify($6, '')`,
		tenant, orZero(a.Website), orZero(a.Job), a.Rule, a.Message, Channel)
	if err != nil {
		return fmt.Errorf("raise an alert: %w", err)
	}
	return outbox.Raise(ctx, tx, outbox.Event{Type: outbox.WebsiteFailing, Tenant: tenant, Website: a.Website, Data: a})
}

// note counts a run. A series of failures raises one alert however long it lasts, and so does a day.
func (h *health) note(run Run) (alerts []alert) {
	raise := func(rule Rule, format string, args ...any) {
		alerts = append(alerts, alert{&run.Website, &run.Job, rule, fmt.Sprintf(format, args...)})
	}
	for _, failed := range run.Failed {
		if h.ended++; !failed {
			h.inARow = 0
			continue
		}
		if h.failed, h.inARow = h.failed+1, h.inARow+1; h.inARow == maxInARow+1 {
			raise(InARow, "%d URLs have failed in a row", h.inARow)
		}
	}
	if !h.alerted && (run.Last || h.ended >= fairSample) && h.failed*100 > h.ended*maxPercent {
		h.alerted = true
		raise(DailyRate, "%d of today's %d URLs have failed, which is over %d%%", h.failed, h.ended, maxPercent)
	}
	return alerts
}

// Watch counts a run towards its website's health, and raises the alerts that follow, if and when
// tx commits. It locks that health until then.
func Watch(ctx context.Context, tx pgx.Tx, run Run) error {
	var h health
	err := tx.QueryRow(ctx, `
		INSERT INTO website_health AS h (website_id, day) VALUES ($1, (now() AT TIME ZONE 'UTC')::date)
		ON CONFLICT (website_id) DO UPDATE SET day = excluded.day, alerted = h.alerted AND h.day = excluded.day,
			ended = h.ended * (h.day = excluded.day)::integer, failed = h.failed * (h.day = excluded.day)::integer
		RETURNING in_a_row, ended, failed, alerted`, run.Website).Scan(&h.inARow, &h.ended, &h.failed, &h.alerted)
	if err != nil {
		return fmt.Errorf("read the website's health: %w", err)
	}
	for _, a := range h.note(run) {
		if err := a.raise(ctx, tx, run.Tenant); err != nil {
			return err
		}
	}
	_, err = tx.Exec(ctx, `UPDATE website_health SET in_a_row = $2, ended = $3, failed = $4, alerted = $5 WHERE website_id = $1`,
		run.Website, h.inARow, h.ended, h.failed, h.alerted)
	return err
}
