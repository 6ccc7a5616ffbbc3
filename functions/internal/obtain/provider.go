package obtain

import (
	"context"

	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/obtain/polite"
	"github.com/trawl/trawl/functions/internal/obtain/provider"
	"github.com/trawl/trawl/functions/internal/read"
	"github.com/trawl/trawl/shared/outcome"
)

// providerSource has a paid provider render a page.
type providerSource struct{ *target }

// allowed reports whether the operator, the config and the request itself all allow the provider.
func (p providerSource) allowed() bool {
	return p.batch.Provider != nil && p.Plan.Config.AllowProvider && p.chain.IsPublic()
}

func (p providerSource) get(ctx context.Context) (*read.Body, error) {
	if err := p.batch.Unaffordable(); err != nil { // before it takes a permit
		return nil, err
	}
	p.chain.Copy = nil
	body, err := p.chain.ViaProvider(ctx, p.batch.Provider, provider.Options{Job: p.Plan.JobID, Wait: p.Request.Render.WaitUntil, MaxBytes: read.MaxPage})
	if err != nil {
		return nil, err
	}
	if body.Media() == page.HTML {
		body.Rendered, body.Header = outcome.ByProvider, polite.Rewritten(body.Header)
	}
	body.Parsed = p.Parse(ctx, body)
	if stop := p.chain.AtLogin(body); stop != nil {
		return body, stop
	}
	return body, body.Parsed.Err
}
