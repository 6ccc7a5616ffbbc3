package store

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// Total counts the jobs of one website, status and type, and their records.
type Total struct {
	// Website is an id, or empty for jobs that have none.
	Website, Status, JobType string
	Jobs, Records            int64
}

// Totals counts a tenant's jobs, previews apart, in order of website.
func (s *Store) Totals(ctx context.Context, tenant uuid.UUID) ([]Total, error) {
	rows, _ := s.db.Query(ctx, `SELECT coalesce(website_id::text, ''), status, job_type, count(*), sum(last_record)::bigint
		FROM jobs WHERE tenant_id = $1 AND mode <> 'preview' GROUP BY 1, 2, 3 ORDER BY 1, 2, 3`, tenant)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Total])
}
