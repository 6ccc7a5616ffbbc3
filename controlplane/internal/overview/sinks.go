package overview

import (
	"context"

	"github.com/google/uuid"

	"github.com/trawl/trawl/shared/database"
)

// troubledSinks returns those that cannot be fed, or have values that no column holds.
func (b Board) troubledSinks(ctx context.Context, tenant uuid.UUID) ([]Concern, error) {
	return database.All[Concern](ctx, b.DB, `
		SELECT 'sink', CASE WHEN s.error <> '' THEN format('The table %s is behind: %s', s.table_name, s.error)
				ELSE format('In the table %s, %s of %s rows have a value in _unfit, since no column can hold it', s.table_name, s.unfit_rows, s.live_rows) END,
			w.name, $3::uuid, w.id, coalesce(s.failing_since, s.fed_at) AS at
		FROM sinks s JOIN websites w ON w.id = s.website_id
		WHERE s.tenant_id = $1 AND (s.error <> '' OR s.unfit_rows > 0) ORDER BY s.error = '', at DESC LIMIT $2`, tenant, mostOfAKind, uuid.Nil)
}
