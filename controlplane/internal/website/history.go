package website

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/trawl/trawl/shared/database"
)

// Version is a website as one change left it.
type Version struct {
	Version int32
	Name    string
	BaseURL string
	Config  string
	// ConfigText may be empty; see Text.
	ConfigText string
	CreatedAt  time.Time
}

// History returns, newest first, up to limit of a website's versions that are older than the given
// one, or than none if that is 0. It finds a deleted website too.
func (s *Store) History(ctx context.Context, tenant, id uuid.UUID, olderThan int64, limit int32) ([]Version, error) {
	var exists bool
	if err := s.db.QueryRow(ctx, `SELECT EXISTS (SELECT FROM websites WHERE id = $1 AND tenant_id = $2)`, id, tenant).Scan(&exists); err != nil {
		return nil, err
	} else if !exists {
		return nil, ErrNotFound
	}
	return database.All[Version](ctx, s.db, `
		SELECT version, name, base_url, config::text, config_text, created_at FROM website_versions
		WHERE website_id = $1 AND ($2::bigint = 0 OR version < $2) ORDER BY version DESC LIMIT $3`, id, olderThan, limit)
}
