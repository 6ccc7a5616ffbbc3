package records

import (
	"context"
	"crypto/sha256"
	"encoding/binary"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
)

// StoredBody is an archived record that should hold a body. Whoever relies on it must read it first,
// since the archive may have lost it and a key is no proof.
type StoredBody struct {
	// Wanted is the place of the body's digest among those that were asked for.
	Wanted               int
	StorageURI           string
	RawOffset, RawLength int64
}

// bodyKey differs from one history to the next. So no record points into another website's objects, and
// a website's data can be deleted whole.
func bodyKey(history uuid.UUID, digest [sha256.Size]byte) int64 {
	key := pg.Key("body", string(history[:])+string(digest[:]))
	return int64(binary.BigEndian.Uint64(key[:]))
}

// FindBodies returns where a history last had each of these bodies, in the archive's order.
func FindBodies(ctx context.Context, q pg.Querier, history uuid.UUID, digests [][sha256.Size]byte) ([]StoredBody, error) {
	keys := pg.Column(digests, func(digest [sha256.Size]byte) int64 { return bodyKey(history, digest) })
	return pg.Collect(ctx, q, pgx.RowToStructByPos[StoredBody], `
		SELECT n - 1, r.* FROM unnest($1::bigint[]) WITH ORDINALITY AS wanted (key, n),
			LATERAL (SELECT storage_uri, raw_offset, raw_length FROM responses WHERE body = key ORDER BY fetched_at DESC LIMIT 1) r
		ORDER BY storage_uri, raw_offset`, keys)
}
