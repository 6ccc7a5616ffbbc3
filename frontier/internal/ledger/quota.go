package ledger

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
	today := startOfDay(now)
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

func startOfDay(t time.Time) time.Time {
	return t.UTC().Truncate(day)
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

const (
	// wake announces the unfinished jobs that meet the condition after it, as signal.Changed would.
	wake = `SELECT pg_notify($1, concat_ws(' ', num, priority, tenant_id)) FROM jobs WHERE completed_at IS NULL AND `
	// wakeWaiting is wake for a tenant's jobs that wait for quota.
	wakeWaiting = wake + `tenant_id = $2 AND waiting_reason = $3`
)
