package obtain

import (
	"context"

	"github.com/trawl/trawl/functions/internal/html/obstacle"
	"github.com/trawl/trawl/functions/internal/read"
	"github.com/trawl/trawl/functions/internal/taskerr"
	"github.com/trawl/trawl/shared/outcome"
)

// httpSource gets a page with plain requests.
type httpSource struct{ *target }

// get tries once more at a gate: with the cookies that the job has won there, or else with those
// that gates commonly take.
func (h httpSource) get(ctx context.Context) (*read.Body, error) {
	body, gate := h.once(ctx)
	if h.Request.Gates == nil || !taskerr.Is(gate, outcome.Gated) {
		return body, gate
	}
	history := h.history()
	switch won, err := h.chain.TakePass(ctx); {
	case err != nil:
		return nil, err
	case won:
		return h.again(ctx)
	case history.defaultsFailed.Load():
		return nil, gate
	}
	h.chain.Offer(obstacle.DefaultCookies(h.Request.Gates.Birth))
	defer h.chain.Offer(nil)
	body, err := h.again(ctx)
	if err == nil {
		return body, h.chain.KeepPass(ctx)
	} else if taskerr.Is(err, outcome.Gated) {
		history.defaultsFailed.Store(true)
	}
	return nil, err
}

func (h httpSource) once(ctx context.Context) (*read.Body, error) {
	body, err := h.chain.Get(ctx)
	if err != nil {
		return nil, err
	}
	return body, body.Parsed.Err
}

func (h httpSource) again(ctx context.Context) (*read.Body, error) {
	h.chain.Restart()
	return h.once(ctx)
}
