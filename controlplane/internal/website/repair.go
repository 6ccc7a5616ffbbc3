package website

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// WithRepair returns those of the websites that have a repair which could be applied.
func (s *Store) WithRepair(ctx context.Context, ids []uuid.UUID) ([]uuid.UUID, error) {
	rows, err := s.db.Query(ctx, `
		SELECT w.id FROM websites w JOIN repairs r ON r.website_id = w.id AND r.version = w.version
		WHERE w.id = ANY($1) AND r.applied_at IS NULL`, ids)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowTo[uuid.UUID])
}
