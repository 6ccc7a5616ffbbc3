package ledger

import (
	"context"
	"crypto/sha256"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/records"
)

// StoredBodies returns, in one round trip, where the job's history has those of the bodies that it has.
// Housekeeping spares what it returns for as long as the caller holds its lease.
func (l Work) StoredBodies(ctx context.Context, plan *Plan, digests [][sha256.Size]byte) (found []records.StoredBody, err error) {
	var batch pgx.Batch // which is one transaction
	// The plan is made once, perhaps while the table is so small that a scan looks best.
	batch.Queue(`SELECT set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
		set_config('plan_cache_mode', 'force_generic_plan', true)`)
	records.FindBodies(&batch, plan.History, digests, &found)
	err = l.db.SendBatch(ctx, &batch).Close()
	return found, err
}
