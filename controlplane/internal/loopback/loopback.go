// Package loopback keeps an API that has no authentication to the programs of one machine.
package loopback

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"syscall"
)

// Listen binds addr if it is on loopback.
func Listen(addr string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q: give a host and a port, like 127.0.0.1:8080", addr)
	}
	if !isLoopback(host) {
		return nil, fmt.Errorf("cannot listen on %q: the API has no authentication, so it serves loopback only; use 127.0.0.1:%s", addr, port)
	}
	listener, err := net.Listen("tcp", addr)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("cannot listen on %s: the port is already in use; stop what has it, or choose another with --listen", addr)
	} else if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w", addr, err)
	}
	return listener, nil
}

// Guard passes to forbid the requests that a web page can make: one from another origin, and one
// to a name that an attacker has pointed at this machine.
func Guard(next http.Handler, forbid func(w http.ResponseWriter, why string)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch origin := r.Header.Get("Origin"); {
		case !isLoopback((&url.URL{Host: r.Host}).Hostname()):
			forbid(w, fmt.Sprintf("the Host %.100q is not this machine's; use 127.0.0.1 or localhost", r.Host))
		case origin != "" && !strings.EqualFold(origin, "http://"+r.Host):
			forbid(w, fmt.Sprintf("the Origin %.100q may not call this API", origin))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func isLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && addr.IsLoopback()
}
