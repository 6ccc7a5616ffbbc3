package ledger

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/hosts"
	"github.com/trawl/trawl/frontier/internal/pg"
)

// RestOf returns the rest that keeps a job from a host. If there is none, it ends now.
func (l Control) RestOf(ctx context.Context, job int32, host string) (hosts.Rest, error) {
	return hosts.RestOf(ctx, l.db, job, host)
}

// Rests returns rests that bind a tenant's jobs, the longest first.
func (l Control) Rests(ctx context.Context, f hosts.RestFilter) ([]hosts.ListedRest, error) {
	return hosts.Rests(ctx, l.db, f)
}

// DropRest forgets one of the rests that Rests gave a tenant, and lets the jobs that wait for it go on.
func (l Control) DropRest(ctx context.Context, tenant uuid.UUID, rest hosts.ListedRest) error {
	if err := hosts.DeleteRest(ctx, l.db, tenant, rest); err != nil {
		return err
	}
	jobs, err := pg.Collect(ctx, l.db, pgx.RowTo[int32], `
		SELECT DISTINCT job FROM lanes JOIN jobs ON num = job
		WHERE host = $1 AND ($3::text IS NULL OR tenant_id = $2 AND credential = $3)`, rest.Host, tenant, rest.Credential)
	if err != nil {
		return err
	}
	for _, job := range jobs {
		if _, err := l.update(ctx, job, func(c *change) error { c.lanes.wakeHost(rest); return nil }); err != nil {
			return err
		}
	}
	return nil
}
