package spend

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/config"
)

const (
	// Recheck is how often waiting work looks at its budget unprompted, since nobody announces a new
	// day, or a call that cost less than was reserved.
	Recheck = 30 * time.Second

	today = `(now() AT TIME ZONE 'UTC')::date`
)

// Budget is the standing of a job, together with the job that started it and all that either started.
type Budget struct {
	// PerJob bounds Spent, and PerDay SpentToday, which is the whole tenant's. Nil is no limit.
	PerJob, PerDay    *Amount
	Spent, SpentToday Amount

	wanted Amount
	account
}

// Querier is a pool or a transaction.
type Querier interface {
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

// Read returns a job's budget.
func Read(ctx context.Context, q Querier, job uuid.UUID) (Budget, error) {
	var (
		b      Budget
		frozen config.Budget
	)
	err := q.QueryRow(ctx, `
		SELECT j.tenant_id, j.payer, coalesce(j.website_id, j.for_website), coalesce(j.budget, '{}'), b.per_job, b.per_day, coalesce(b.spent, 0), coalesce(b.wanted, 0),
			coalesce((SELECT amount FROM daily_costs WHERE tenant_id = j.tenant_id AND day = `+today+`), 0)
		FROM jobs j LEFT JOIN budgets b USING (payer) WHERE j.id = $1`, job).
		Scan(&b.tenant, &b.payer, &b.website, &frozen, &b.PerJob, &b.PerDay, &b.Spent, &b.wanted, &b.SpentToday)
	if err != nil {
		return Budget{}, fmt.Errorf("read the job's budget: %w", err)
	}
	b.PerJob, b.PerDay = cmp.Or(b.PerJob, limitOf(frozen.PerJob)), cmp.Or(b.PerDay, limitOf(frozen.PerDay))
	return b, nil
}

func limitOf(usd *float64) *Amount {
	if usd == nil {
		return nil
	}
	return new(Dollars(*usd))
}

// Budget is Read outside any transaction.
func (s *Store) Budget(ctx context.Context, job uuid.UUID) (Budget, error) {
	return Read(ctx, s.db, job)
}

// SetLimits puts the limits that are given in place of the payer's own, if and when tx commits.
func SetLimits(ctx context.Context, tx pgx.Tx, payer uuid.UUID, limits config.Budget) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO budgets (payer, per_job, per_day) VALUES ($1, $2, $3)
		ON CONFLICT (payer) DO UPDATE SET per_job = coalesce($2, budgets.per_job), per_day = coalesce($3, budgets.per_day)`,
		payer, limitOf(limits.PerJob), limitOf(limits.PerDay))
	return err
}

// Reached returns the limit that refused the last call and would refuse it again, or nil.
func (b Budget) Reached() *LimitError { return b.refuse(b.wanted) }

func (b Budget) refuse(price Amount) *LimitError {
	switch {
	case price == 0:
		return nil
	case b.PerJob != nil && b.Spent+price > *b.PerJob:
		return &LimitError{Limit: *b.PerJob}
	case b.PerDay != nil && b.SpentToday+price > *b.PerDay:
		return &LimitError{Limit: *b.PerDay, Daily: true}
	}
	return nil
}

// LimitError says that a budget has too little left for a call.
type LimitError struct {
	Limit Amount
	Daily bool
}

func (e *LimitError) Error() string {
	if e.Daily {
		return fmt.Sprintf("the next paid call would pass budget.per_day_usd ($%s); it goes on at 00:00 UTC, or when that is raised, in the console or by `trawl jobs budget`", e.Limit)
	}
	return fmt.Sprintf("the next paid call would pass budget.per_job_usd ($%s); it goes on when that is raised, in the console or by `trawl jobs budget`", e.Limit)
}
