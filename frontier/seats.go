package frontier

import (
	"context"

	"github.com/trawl/trawl/frontier/internal/seat"
)

// The cap on browsers.
//
//nolint:revive // an alias shows the comment of what it names
type (
	SeatDemand = seat.Demand
	SeatGrant  = seat.Grant
	BrowserUse = seat.Use
)

// SettleSeats tells the other processes what browsers this one has and wants, and returns how many
// it may run. Calls must not overlap.
func (f *Frontier) SettleSeats(ctx context.Context, demand SeatDemand) (SeatGrant, error) {
	return seat.Settle(ctx, f.db, f.session.ID, demand)
}

// BrowserUse returns the browsers and contexts that are open in all processes together.
func (f *Frontier) BrowserUse(ctx context.Context) (BrowserUse, error) {
	return seat.InUse(ctx, f.db)
}
