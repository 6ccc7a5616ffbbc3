package egress

import (
	"context"
	"errors"
	"net/http"

	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/netfault"
	"github.com/trawl/trawl/shared/netguard"
)

// maxFailures need only outlast the moment between a navigation's failure and the question why.
const maxFailures = 1024

// note remembers err, unless it only shows that the browser stopped waiting.
func (p *Proxy) note(ctx context.Context, target endpoint, err error) {
	if ctx.Err() == nil && !errors.Is(err, context.Canceled) {
		fault := netfault.Explain(target.host(), err)
		failure := render.Error{Reason: fault.Reason, Detail: fault.Error(), Retry: fault.Retry, Unreached: fault.Unreached}
		if netguard.IsShortage(fault) {
			failure.Shortage = fault
		}
		p.failures.Add(target, failure)
	}
}

// refuse answers a request that could not be passed on. A page may read the answer, so it does not
// say why: that would tell it of names and addresses inside the network.
func (p *Proxy) refuse(w http.ResponseWriter, r *http.Request, target endpoint, err error) {
	p.note(r.Context(), target, err)
	w.Header().Set(FailureHeader, "true")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(http.StatusBadGateway)
}
