package ledger

import (
	"context"
	"crypto/sha256"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/frontier/records"
)

// StoredBodies returns, in one round trip, where the job's history has those of the bodies that it has.
// Housekeeping spares what it returns for as long as the caller holds its lease.
func (l Work) StoredBodies(ctx context.Context, plan *Plan, digests [][sha256.Size]byte) ([]records.StoredBody, error) {
	return records.FindBodies(ctx, pg.Pinned(l.db), plan.History, digests)
}
