package website

import (
	"context"

	"github.com/google/uuid"

	"github.com/trawl/trawl/shared/database"
)

// Named is the website that a user means by an id or a name.
type Named struct {
	Given   string
	ID      uuid.UUID
	Name    string
	Deleted bool
}

// Resolve returns a tenant's website for each of given that names one. An id outranks a name, and a
// name that no present website has is that of the last one to be deleted.
func (s *Store) Resolve(ctx context.Context, tenant uuid.UUID, given []string) ([]Named, error) {
	var (
		names []string
		ids   []uuid.UUID
	)
	for _, text := range given {
		if database.Text(text) == text {
			id, err := uuid.Parse(text)
			if err != nil {
				id = uuid.Nil
			}
			names, ids = append(names, text), append(ids, id)
		}
	}
	return database.All[Named](ctx, s.db, `
		SELECT DISTINCT ON (g.name) g.name, w.id, w.name, w.status = 'deleted'
		FROM unnest($2::text[], $3::uuid[]) g (name, id) JOIN websites w ON w.tenant_id = $1 AND (w.id = g.id OR w.name = g.name)
		ORDER BY g.name, w.id = g.id DESC, w.status = 'deleted', w.updated_at DESC`, tenant, names, ids)
}
