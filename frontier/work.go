package frontier

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/frontier/internal/hosts"
	"github.com/trawl/trawl/frontier/internal/ledger"
	"github.com/trawl/trawl/frontier/internal/permit"
	"github.com/trawl/trawl/frontier/internal/seat"
	"github.com/trawl/trawl/frontier/internal/signal"
	"github.com/trawl/trawl/shared/redisclient"
)

// Work is the workers' side of the frontier: they claim batches, take permits, and commit results.
type Work struct {
	ledger.Work
	*permit.Issuer
	hosts.JobCache
	db      *pgxpool.Pool
	redis   redisclient.Client
	session *signal.Session
}

// Thaw is for a process that may have been frozen, before it claims a batch. It returns once other
// processes can see that this one is alive; until then they would take back whatever it claimed.
func (w *Work) Thaw(ctx context.Context) error { return w.session.Confirm(ctx, w.db) }

// SettleSeats tells the other processes what browsers this one has and wants, and returns how many
// it may run. Calls must not overlap.
func (w *Work) SettleSeats(ctx context.Context, demand SeatDemand) (SeatGrant, error) {
	return seat.Settle(ctx, w.db, w.session.ID, demand)
}
