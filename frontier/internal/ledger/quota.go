package ledger

// A URL counts against its tenant's daily quota from when it is leased, and stops counting if it is
// given back, is to be retried or needed no request. So each counts once, and none is fetched on credit.

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/signal"
)

// ErrNoTenant says that there is no such tenant.
var ErrNoTenant = errors.New("no such tenant")

// moreQuota is what a job waits for once its tenant's URLs for the day are used up.
const moreQuota = "its tenant's daily URL quota, which is used up; it goes on at 00:00 UTC, or when the quota is raised"

const day = 24 * time.Hour

// Quota is a tenant's standing on one UTC day.
type Quota struct {
	// Limit is 0 if there is none.
	Limit, Used int64
	ResetsAt    time.Time
}

// Quota returns a tenant's standing today.
func (l *Ledger) Quota(ctx context.Context, tenant uuid.UUID) (Quota, error) {
	return readQuota(ctx, l.db, tenant, time.Now())
}

func readQuota(ctx context.Context, q querier, tenant uuid.UUID, now time.Time) (Quota, error) {
	today := now.UTC().Truncate(day)
	quota := Quota{ResetsAt: today.Add(day)}
	// The sum is below zero if URLs that were leased yesterday have been given back.
	err := q.QueryRow(ctx, `
		SELECT daily_urls, (SELECT greatest(sum(urls), 0)::bigint FROM url_counts WHERE tenant_id = $1 AND day = $2)
		FROM tenants WHERE id = $1`, tenant, today).Scan(&quota.Limit, &quota.Used)
	if errors.Is(err, pgx.ErrNoRows) {
		err = ErrNoTenant
	}
	return quota, err
}

// SetQuota sets a tenant's daily URLs, 0 for no limit, and wakes its jobs.
func (l *Ledger) SetQuota(ctx context.Context, tenant uuid.UUID, limit int64) error {
	return pgx.BeginFunc(ctx, l.db, func(tx pgx.Tx) error {
		tag, err := tx.Exec(ctx, `UPDATE tenants SET daily_urls = $2 WHERE id = $1`, tenant, limit)
		if err != nil {
			return err
		} else if tag.RowsAffected() == 0 {
			return ErrNoTenant
		}
		// A statement of its own sees any job that began to wait while the update did.
		_, err = tx.Exec(ctx, wakeWaiting, signal.Channel, tenant, moreQuota)
		return err
	})
}

// wakeWaiting announces a tenant's jobs that wait for quota, as signal.Changed would.
const wakeWaiting = `SELECT pg_notify($1, num || ' ' || priority) FROM jobs WHERE completed_at IS NULL AND tenant_id = $2 AND waiting_for = $3`
