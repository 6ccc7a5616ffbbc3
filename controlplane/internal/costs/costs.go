// Package costs reads the ledger of paid calls: its rows, their sums, and what they suggest that a
// million URLs would cost.
package costs

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/spend"
)

// maxGroups is ten years of days for each service, or a year of days for dozens of websites.
const maxGroups = 10_000

// Book reads costs.
type Book struct{ DB *pgxpool.Pool }

// Filter selects a tenant's calls. A field that is not set selects all.
type Filter struct {
	Tenant uuid.UUID
	// Job selects its own calls, and those of the jobs that it started.
	Job, Website *uuid.UUID
	Service      string
	Since, Until *time.Time
}

const selected = `c.tenant_id = $1 AND ($2::uuid IS NULL OR job_id = $2 OR payer = $2) AND ($3::uuid IS NULL OR website_id = $3)
	AND $4 IN ('', service) AND ($5::timestamptz IS NULL OR c.created_at >= $5) AND ($6::timestamptz IS NULL OR c.created_at < $6)`

func (f Filter) args(more ...any) []any {
	return append([]any{f.Tenant, f.Job, f.Website, f.Service, f.Since, f.Until}, more...)
}

// Call is a row of the ledger.
type Call struct {
	Num       int64
	Service   string
	Amount    spend.Amount
	Settled   bool
	Job       uuid.UUID
	Website   *uuid.UUID
	CreatedAt time.Time
}

// Calls returns the newest calls, from before the one numbered before unless that is 0.
func (b Book) Calls(ctx context.Context, f Filter, before int64, limit int) ([]Call, error) {
	return database.All[Call](ctx, b.DB, `SELECT num, service, amount, settled, job_id, website_id, created_at FROM costs c
		WHERE `+selected+` AND ($7::bigint = 0 OR num < $7) ORDER BY num DESC LIMIT $8`, f.args(before, limit)...)
}

// Grouping says what sums are kept apart by.
type Grouping struct {
	// Period is "day", "week", "month" or "".
	Period                string
	Service, Job, Website bool
}

// Group is a sum of calls. It has the fields that its Grouping asked for.
type Group struct {
	Period       *time.Time
	Service      *string
	Job, Website *uuid.UUID
	WebsiteName  *string
	Calls        int64
	Amount       spend.Amount
	// AllCalls and Total are over every group.
	AllCalls int64
	Total    spend.Amount
}

// Sums returns groups, the newest period first and within it the dearest.
func (b Book) Sums(ctx context.Context, f Filter, by Grouping) ([]Group, error) {
	return database.All[Group](ctx, b.DB, `
		SELECT period, service, job_id, website_id, w.name, calls, amount, (sum(calls) OVER ())::bigint, (sum(amount) OVER ())::bigint FROM (
			SELECT date_trunc(nullif($7, ''), created_at AT TIME ZONE 'UTC') AS period, CASE WHEN $8 THEN service END AS service,
				CASE WHEN $9 THEN job_id END AS job_id, CASE WHEN $10 THEN website_id END AS website_id, count(*) AS calls, sum(amount)::bigint AS amount
			FROM costs c WHERE `+selected+` GROUP BY 1, 2, 3, 4) g
		LEFT JOIN websites w ON w.id = website_id
		ORDER BY period DESC, amount DESC, service, job_id, website_id LIMIT $11`, f.args(by.Period, by.Service, by.Job, by.Website, maxGroups)...)
}
