// Package guard is what every request to the API passes, over REST or Connect. It checks the page that
// sent the request, its address's rate, its credential, its scope and its tenant's rate, in that order,
// and puts the caller in its context.
//
// A server is open, and needs no credential, while it is not exposed and no key has ever been made.
package guard

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/controlplane/internal/access/limit"
)

// publicWait is how long a public route waits to learn its caller, so that a probe is answered while the
// database hangs.
const publicWait = time.Second

// Refuse answers a request with an error, in its protocol.
type Refuse func(http.ResponseWriter, *http.Request, error)

// Protect wraps a handler so that it gets only the requests that meet its need.
type Protect func(auth.Need, http.Handler, Refuse) http.Handler

// Guard checks the requests to one listener.
type Guard struct {
	Auth     *auth.Authority
	Limiter  *limit.Limiter
	Settings Settings
	// Exposed is what Settings.Exposes says of the listener.
	Exposed bool
	// Recheck is how often a call that lasts is checked again, and so how long it outlives its credential.
	Recheck time.Duration
}

// Local is the Protect of a listener that only this process can reach.
func Local(_ auth.Need, next http.Handler, _ Refuse) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r.WithContext(auth.WithCaller(r.Context(), auth.Local)))
	})
}

// Admitted is the Protect of calls that this process makes for a request that has passed [Guard.Protect], in
// that request's context. They have been counted, so only their scope is left to check.
func Admitted(need auth.Need, next http.Handler, refuse Refuse) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := auth.CallerOf(r.Context()).Require(need.Scope, "this call"); err != nil {
			refuse(w, r, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// Protect implements [Protect].
func (g *Guard) Protect(need auth.Need, next http.Handler, refuse Refuse) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ticket, query := takeTicket(r)
		caller, err := g.admit(r, need, ticket)
		if err != nil {
			refuse(w, r, err)
			return
		}
		ctx := auth.WithCaller(r.Context(), caller)
		if need.Scope != auth.Public {
			var stop func()
			ctx, stop = g.watch(ctx, caller)
			defer stop()
		}
		r = r.Clone(ctx)
		r.URL.RawQuery = query
		next.ServeHTTP(w, r)
	})
}

func (g *Guard) admit(r *http.Request, need auth.Need, ticket string) (auth.Caller, error) {
	ctx, address := r.Context(), g.Settings.clientAddress(r)
	if need.Scope == auth.Public {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, publicWait)
		defer cancel()
	}
	caller, err := g.keyless(ctx)
	if errors.Is(err, auth.ErrNoCredential) {
		if err := g.Limiter.Address(ctx, address, g.Settings.AddressRate); err != nil {
			return auth.Caller{}, err
		}
		caller, err = g.identify(ctx, r, need, ticket)
	} else if err == nil && !namesLoopback(r) {
		return auth.Caller{}, foreignHost(r)
	}
	caller.Address = address
	switch {
	case need.Scope == auth.Public:
		return caller, nil // who is nobody, if there was an error
	case err != nil:
		return auth.Caller{}, g.Limiter.Refusal(ctx, address, err)
	}
	if err := caller.Require(need.Scope, "this call"); err != nil {
		return auth.Caller{}, err
	}
	return caller, g.Limiter.Request(ctx, caller.Tenant, caller.Limits.RequestsPerSecond)
}

// keyless returns the caller of an open server, or auth.ErrNoCredential if this one is not open.
func (g *Guard) keyless(ctx context.Context) (auth.Caller, error) {
	if g.Exposed {
		return auth.Caller{}, auth.ErrNoCredential
	}
	return g.Auth.Keyless(ctx)
}

func (g *Guard) identify(ctx context.Context, r *http.Request, need auth.Need, ticket string) (auth.Caller, error) {
	switch shown := g.Settings.credential(r); {
	case shown != "" || ticket == "":
		return g.Auth.Identify(ctx, shown)
	case !need.Ticket:
		return auth.Caller{}, auth.ErrTicketRoute
	}
	return g.Auth.Redeem(ctx, ticket, r.URL.Path)
}
