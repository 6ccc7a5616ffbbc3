package schedule

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/database"
)

// Filter selects a tenant's schedules. A field that is not set selects all.
type Filter struct {
	Tenant  uuid.UUID
	Website *uuid.UUID
	Status  Status
	// After is the Num of the last schedule that the caller has.
	After int64
	Limit int
}

// Get returns one of a tenant's schedules.
func (r *Scheduler) Get(ctx context.Context, tenant, id uuid.UUID) (Schedule, error) {
	return read(ctx, r.DB, `id = $1 AND tenant_id = $2`, id, tenant)
}

// List returns a page of schedules, oldest first.
func (r *Scheduler) List(ctx context.Context, f Filter) ([]Schedule, error) {
	return database.All[Schedule](ctx, r.DB, `SELECT `+columns+` FROM schedules
		WHERE tenant_id = $1 AND ($2::uuid IS NULL OR website_id = $2) AND $3 IN ('', `+status+`) AND num > $4
		ORDER BY num LIMIT $5`, f.Tenant, f.Website, f.Status, f.After, f.Limit)
}

// OfWebsites returns each website's own schedule, and of its seeds' schedules the one that is due first.
func (r *Scheduler) OfWebsites(ctx context.Context, tenant uuid.UUID, websites ...uuid.UUID) ([]Schedule, error) {
	return database.All[Schedule](ctx, r.DB, `SELECT DISTINCT ON (website_id, kind) `+columns+` FROM schedules
		WHERE tenant_id = $1 AND website_id = ANY($2) ORDER BY website_id, kind, paused, next_run_at`, tenant, websites)
}

// Ticks returns up to n of the latest ticks of each schedule, newest first.
func (r *Scheduler) Ticks(ctx context.Context, schedules []uuid.UUID, n int) (map[uuid.UUID][]Tick, error) {
	var (
		id    uuid.UUID
		tick  Tick
		ticks = map[uuid.UUID][]Tick{}
	)
	rows, _ := r.DB.Query(ctx, `
		SELECT id, due_at, job_id, skip_reason, detail FROM unnest($1::uuid[]) AS id,
			LATERAL (SELECT * FROM schedule_ticks WHERE schedule_id = id ORDER BY num DESC LIMIT $2) AS tick
		ORDER BY num DESC`, schedules, n)
	_, err := pgx.ForEachRow(rows, []any{&id, &tick.DueAt, &tick.Job, &tick.Skipped, &tick.Detail}, func() error {
		ticks[id] = append(ticks[id], tick)
		return nil
	})
	return ticks, err
}
