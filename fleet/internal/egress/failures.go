package egress

import (
	"context"
	"errors"
	"net/http"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/netfault"
)

// maxFailures need only outlast the moment between a navigation's failure and the question why.
const maxFailures = 1024

// failures holds the endpoints whose last connection failed.
type failures struct {
	cache *lru.Cache[endpoint, render.Error]
}

func newFailures() failures {
	cache, _ := lru.New[endpoint, render.Error](maxFailures) // Only a size under 1 fails.
	return failures{cache}
}

// note remembers err, unless it only shows that the browser stopped waiting.
func (f failures) note(ctx context.Context, target endpoint, err error) {
	if ctx.Err() == nil && !errors.Is(err, context.Canceled) {
		fault := netfault.Explain(target.host(), err)
		f.cache.Add(target, render.Error{Reason: fault.Reason, Detail: fault.Error(), Retry: fault.Retry, Unreached: fault.Unreached})
	}
}

func (f failures) clear(target endpoint) { f.cache.Remove(target) }

func (f failures) last(target endpoint) *render.Error {
	if failure, ok := f.cache.Peek(target); ok {
		return &failure
	}
	return nil
}

// refuse answers a request that could not be passed on. A page may read the answer, so it does not
// say why: that would tell it of names and addresses inside the network.
func (p *Proxy) refuse(w http.ResponseWriter, r *http.Request, target endpoint, err error) {
	p.failures.note(r.Context(), target, err)
	w.Header().Set(FailureHeader, "true")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(http.StatusBadGateway)
}
