// Package errorreport reads what package errorlog has written, for the API and for Sentry.
package errorreport

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/shared/database"
)

// Log reads errors and alerts.
type Log struct{ DB *pgxpool.Pool }

// Entry is a row of the errors table. Job is zero for a run that did not start.
type Entry struct {
	Num         int64
	Job         uuid.UUID
	Website     *uuid.UUID
	WebsiteName *string
	URL         string
	Type, Tier  string
	HTTPStatus  int32
	Attempt     int32
	Final       bool
	Message     string
	Headers     string
	Stack       string
	CreatedAt   time.Time
}

// Alert is a row of the alerts table. Job and Website are zero if it has none.
type Alert struct {
	Num           int64
	Job, Website  uuid.UUID
	WebsiteName   *string
	Rule, Message string
	CreatedAt     time.Time
}

const (
	origin       = `num, job_id, website_id, (SELECT name FROM websites WHERE id = website_id), `
	entryColumns = origin + `url, type, tier, http_status, attempt, final, message, headers::text, stack, created_at`
	alertColumns = origin + `rule, message, created_at`
)

// Filter selects a tenant's newest rows. A field that is not set selects all.
type Filter struct {
	Tenant       uuid.UUID
	Website      *uuid.UUID
	Since, Until *time.Time
	// Before is the Num of the last row that the caller has.
	Before int64
	Limit  int

	// The rest is for errors alone.
	Job        *uuid.UUID
	Type, Tier string
	HTTPStatus int32
	Final      *bool
}

const selected = `tenant_id = $1 AND ($2::uuid IS NULL OR website_id = $2) AND ($3::timestamptz IS NULL OR created_at >= $3)
	AND ($4::timestamptz IS NULL OR created_at < $4) AND ($5::bigint = 0 OR num < $5)`

// Errors returns failed attempts.
func (l Log) Errors(ctx context.Context, f Filter) ([]Entry, error) {
	return database.All[Entry](ctx, l.DB, `SELECT `+entryColumns+` FROM errors WHERE `+selected+` AND ($7::uuid IS NULL OR job_id = $7)
		AND $8 IN ('', type) AND $9 IN ('', tier) AND $10::integer IN (0, http_status) AND final = coalesce($11, final) ORDER BY num DESC LIMIT $6`,
		f.Tenant, f.Website, f.Since, f.Until, f.Before, f.Limit, f.Job, f.Type, f.Tier, f.HTTPStatus, f.Final)
}

// Alerts returns alerts.
func (l Log) Alerts(ctx context.Context, f Filter) ([]Alert, error) {
	return database.All[Alert](ctx, l.DB, `SELECT `+alertColumns+` FROM alerts WHERE `+selected+` ORDER BY num DESC LIMIT $6`,
		f.Tenant, f.Website, f.Since, f.Until, f.Before, f.Limit)
}
