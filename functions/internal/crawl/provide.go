package crawl

import (
	"context"

	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/obtain/polite"
	"github.com/trawl/trawl/functions/internal/obtain/provider"
	"github.com/trawl/trawl/shared/outcome"
)

// mayLend reports whether the operator, the config and the request itself all allow the provider.
func (t *pageTask) mayLend() bool {
	return t.provider != nil && t.plan.Config.AllowProvider && t.chain.Lendable()
}

func (t *pageTask) fromProvider(ctx context.Context) (*polite.Reply, error) {
	if err := t.unaffordable(); err != nil { // before it takes a permit
		return nil, err
	}
	t.chain.Copy = nil
	reply, err := t.chain.Lend(ctx, t.provider, provider.Options{Job: t.plan.JobID, Wait: t.request.Render.WaitUntil, MaxBytes: maxPage})
	if err != nil {
		return nil, err
	}
	if t.kind == page.HTML && !t.download {
		t.rendered, reply.Header = outcome.ByProvider, polite.Rewritten(reply.Header)
	}
	t.parse(reply)
	if stop := t.chain.AtLogin(reply); stop != nil {
		return nil, stop
	}
	return reply, t.inspect(reply)
}
