package provider

import (
	"context"
	"errors"

	"github.com/trawl/trawl/shared/paidapi"
	"github.com/trawl/trawl/shared/spend"
	"github.com/trawl/trawl/shared/weburl"
)

// renderCredits is what the provider charges for a page whose scripts it runs.
const renderCredits = 5

// Settings are the operator's account. Without a Key there is none.
type Settings struct {
	paidapi.Account
	PerCredit spend.Amount
}

// ReadSettings reads the SCRAPINGBEE_* variables.
func ReadSettings(getenv func(string) string) (Settings, error) {
	account, accountErr := paidapi.ReadAccount(getenv, "SCRAPINGBEE", defaultBaseURL, 5)
	price, priceErr := spend.ReadPrice(getenv, "SCRAPINGBEE_USD_PER_CREDIT", 0.0002)
	return Settings{account, price}, errors.Join(accountErr, priceErr)
}

// Fetch has u rendered, at the job's cost. An error is a *taskerr.Error, a *spend.LimitError, or else a fault
// of Postgres or the cause of ctx's end.
func (c *Client) Fetch(ctx context.Context, u weburl.URL, options Options) (Response, error) {
	call, err := c.call(u, options)
	if err != nil {
		return Response{}, err
	}
	if err := c.limiter.Wait(ctx); err != nil {
		return Response{}, errors.Join(context.Cause(ctx), err)
	}
	reservation, err := c.costs.Reserve(ctx, options.Job, spend.ScrapingBee, renderCredits*c.PerCredit)
	if err != nil {
		return Response{}, err
	}
	// A reservation stands if no answer says what was charged, or if its correction fails.
	return c.fetch(ctx, u, call, options, func(credits int) {
		if credits == 0 {
			_ = c.costs.Refund(ctx, reservation)
		} else {
			_ = c.costs.Settle(ctx, reservation, spend.Amount(credits)*c.PerCredit)
		}
	})
}
