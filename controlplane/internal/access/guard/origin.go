package guard

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	connectcors "connectrpc.com/cors"
	"github.com/rs/cors"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
)

// preflightLife is the longest that Chromium keeps the answer to a preflight.
const preflightLife = 2 * time.Hour

// Origins refuses what a web page sends from another origin, unless the operator has named it. A browser
// leaves that to the server for a WebSocket, and for a POST that needs no preflight.
func (g *Guard) Origins(next http.Handler, refuse Refuse) http.Handler {
	named := func(origin string) bool {
		return slices.Contains(g.Settings.Origins, anyOrigin) || slices.Contains(g.Settings.Origins, strings.ToLower(origin))
	}
	if len(g.Settings.Origins) > 0 {
		next = cors.New(cors.Options{
			AllowOriginFunc: named,
			AllowedMethods:  []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodDelete},
			AllowedHeaders:  []string{"*"},
			ExposedHeaders:  append(connectcors.ExposedHeaders(), "Retry-After", "Content-Disposition"),
			MaxAge:          int(preflightLife.Seconds()),
		}).Handler(next)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		own := strings.EqualFold(origin, "http://"+r.Host) || strings.EqualFold(origin, "https://"+r.Host)
		switch {
		case origin != "" && !own && !named(origin):
			refuse(w, r, &auth.ForbiddenError{Message: fmt.Sprintf("the Origin %.100q may not call this API; the server's --cors-origin names those that may", origin)})
		case !namesLoopback(r) && g.isOpen(r):
			refuse(w, r, foreignHost(r))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (g *Guard) isOpen(r *http.Request) bool {
	_, err := g.keyless(r.Context())
	return err == nil
}

// namesLoopback is false for a page whose own name an attacker has pointed at this machine.
func namesLoopback(r *http.Request) bool {
	host := (&url.URL{Host: r.Host}).Hostname()
	return strings.EqualFold(host, "localhost") || parseAddress(host).IsLoopback()
}

func foreignHost(r *http.Request) error {
	return &auth.ForbiddenError{Message: fmt.Sprintf("the Host %.100q is not this machine's; use 127.0.0.1 or localhost, or make a key", r.Host)}
}
