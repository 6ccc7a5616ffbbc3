package controlplane

import (
	"context"
	"net/http"

	"connectrpc.com/connect"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/controlplane/internal/access/guard"
	"github.com/trawl/trawl/controlplane/internal/api"
	"github.com/trawl/trawl/controlplane/internal/inprocess"
	"github.com/trawl/trawl/controlplane/internal/rest"
	"github.com/trawl/trawl/shared/agent"
)

// mountTools serves the MCP tools. A request is admitted and counted once, and its tool's calls are then made
// as its caller, whose scope each of them checks.
func mountTools(mux *http.ServeMux, service *api.Services, protect guard.Protect) {
	rpcs := inprocess.Client{Handler: guarded(service, guard.Admitted)}
	client := agent.NewClient(rpcs, "http://localhost", connect.WithAcceptCompression("gzip", nil, nil))
	tools := agent.NewServer(func(context.Context) (*agent.Client, error) { return client, nil })
	mux.Handle(agent.Path, protect(auth.Need{Scope: auth.Read}, tools.Handler(api.MaxRequest), rest.Refuse(service)))
}

// forAgents serves rpcs under agent.Path, with no more than an agent's rights.
func forAgents(rpcs http.Handler) http.Handler {
	return http.StripPrefix(agent.Path, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		rpcs.ServeHTTP(w, r.WithContext(auth.WithCaller(r.Context(), auth.CallerOf(r.Context()).AsAgent())))
	}))
}
