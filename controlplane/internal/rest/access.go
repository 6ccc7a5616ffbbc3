package rest

import (
	"net/http"
	"strings"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/controlplane/internal/access/guard"
	"github.com/trawl/trawl/controlplane/internal/api"
)

// Handler serves every REST route through guard, and answers any other request with an error in REST's shape.
func Handler(s *api.Services, protect guard.Protect) http.Handler {
	table := routes(s)
	for pattern, r := range table {
		r.handler = protect(r.need(pattern), r.handler, Refuse(s))
		table[pattern] = r
	}
	return newRouter(table)
}

// Refuse answers with an error in REST's shape.
func Refuse(s *api.Services) guard.Refuse {
	return func(w http.ResponseWriter, r *http.Request, err error) { fail(w, r, s, err) }
}

// need is the RPC's scope. A ticket opens what is not read in the envelope: sockets and downloads.
func (r route) need(pattern string) auth.Need {
	if r.request == nil {
		return auth.Need{Scope: r.scope}
	}
	rpc := rpcOf(r.request)
	return auth.Need{Scope: auth.ScopeOf(rpc), Ticket: strings.HasPrefix(pattern, "GET ") && (r.mediaType != "" || rpc.IsStreamingServer())}
}
