package obtain

import (
	"context"

	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/obtain/polite"
	"github.com/trawl/trawl/functions/internal/obtain/provider"
	"github.com/trawl/trawl/functions/internal/read"
	"github.com/trawl/trawl/shared/outcome"
)

// providerAllowed reports whether the operator, the config and the request itself all allow the provider.
func (r router) providerAllowed() bool {
	return r.batch.Provider != nil && r.Plan.Config.AllowProvider && r.chain.IsPublic()
}

// viaProvider has a paid provider render the page.
func (r router) viaProvider(ctx context.Context) (*read.Body, error) {
	if err := r.batch.Unaffordable(); err != nil { // before it takes a permit
		return nil, err
	}
	r.chain.Copy = nil
	body, err := r.chain.ViaProvider(ctx, r.batch.Provider, provider.Options{Job: r.Plan.JobID, Wait: r.Request.Render.WaitUntil, MaxBytes: read.MaxPage})
	if err != nil {
		return nil, err
	}
	if body.Media() == page.HTML {
		body.Rendered, body.Header = outcome.ByProvider, polite.Rewritten(body.Header)
	}
	body.Parsed = r.Parse(ctx, body)
	if stop := r.chain.AtLogin(body); stop != nil {
		return body, stop
	}
	return body, body.Parsed.Err
}
