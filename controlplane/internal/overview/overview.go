// Package overview sums up a tenant's crawling: the work in hand, its pace, and what has gone wrong.
package overview

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/shared/database"
)

// steps is the number of parts that a window is cut into.
const steps = 60

// recent is the activity of tenant $1 since span.first.
const recent = `recent AS (
	SELECT slot, pages, failed FROM activity WHERE slot >= (SELECT first FROM span) AND job = ANY(ARRAY(
		SELECT num FROM jobs WHERE tenant_id = $1 AND completed_at IS NULL
		UNION ALL SELECT num FROM jobs WHERE tenant_id = $1 AND completed_at >= (SELECT first FROM span))))`

// Board reads overviews.
type Board struct{ DB *pgxpool.Pool }

// Load is the work in hand.
type Load struct {
	RunningJobs, Queued, Active int64
	PagesPerSecond              float64
}

// Load returns what the tenant's unfinished jobs have left to do, and how fast they go.
func (b Board) Load(ctx context.Context, tenant uuid.UUID) (l Load, err error) {
	err = b.DB.QueryRow(ctx, `
		WITH span AS (SELECT date_bin('10 s', now(), 'epoch') - interval '10 s' AS first), `+recent+`
		SELECT count(*) FILTER (WHERE status = 'running'),
			coalesce(sum(open_tasks - leased_tasks), 0)::bigint, coalesce(sum(leased_tasks), 0)::bigint,
			(SELECT coalesce(sum(pages), 0) / extract(epoch FROM now() - (SELECT first FROM span)) FROM recent)::float8
		FROM jobs WHERE completed_at IS NULL AND tenant_id = $1`, tenant).Scan(&l.RunningJobs, &l.Queued, &l.Active, &l.PagesPerSecond)
	return l, err
}

// Step is the URLs that ended in a span of time.
type Step struct {
	Start          time.Time
	Pages, Failed  int64
	PagesPerSecond float64
}

// Activity returns the window that ends now, in equal steps. A step must be a multiple of the ten
// seconds in which activity is kept.
func (b Board) Activity(ctx context.Context, tenant uuid.UUID, window time.Duration) ([]Step, error) {
	return database.All[Step](ctx, b.DB, `
		WITH span AS (SELECT date_bin($2::interval, now(), 'epoch') - $2::interval * ($3::int - 1) AS first), `+recent+`,
		sums AS (
			SELECT date_bin($2::interval, slot, 'epoch') AS start, sum(pages)::bigint AS pages, sum(failed)::bigint AS failed
			FROM recent GROUP BY 1)
		SELECT start, coalesce(pages, 0), coalesce(failed, 0),
			coalesce(pages, 0) / greatest(1, extract(epoch FROM least($2::interval, now() - start)))::float8
		FROM generate_series((SELECT first FROM span), now(), $2::interval) AS start LEFT JOIN sums USING (start)
		ORDER BY start`, tenant, window/steps, steps)
}
