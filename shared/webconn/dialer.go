// Package webconn opens connections to sites, directly or through a proxy, for plain HTTP and for
// the browser's own proxy alike.
//
// It promises to get on with the servers that browsers get on with, and to trust no certificate
// that does not chain to a trusted root.
package webconn

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/netguard"
)

// Config says how a Dialer reaches sites.
type Config struct {
	// Dial connects to a site, or to the Proxy if there is one.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Guard judges the addresses that certificates name. They are the site's choice, and never the user's.
	Guard *netguard.Dialer
	// Proxy is nil, or has the scheme http, https or socks5 and any credentials.
	Proxy *url.URL
	TLS   config.TLS
}

// Dialer is safe for concurrent use. It shares nothing that it learns with other Dialers.
type Dialer struct {
	config  Config
	trust   *tls.Config
	issuers *issuers
}

// NewDialer returns a *netfault.Error if the TLS settings cannot be used.
func NewDialer(c Config) (*Dialer, error) {
	trust, err := trustOf(c.TLS)
	if err != nil {
		return nil, err
	}
	d := &Dialer{config: c, trust: trust}
	d.issuers = newIssuers(d)
	return d, nil
}

// Stream connects to address. Through a proxy, it is for the caller to judge that address.
func (d *Dialer) Stream(ctx context.Context, address string) (net.Conn, error) {
	if d.config.Proxy == nil {
		return d.config.Dial(ctx, "tcp", address)
	}
	return d.tunnel(ctx, address)
}

// Transport is an http.Transport that reads the HTTP/1 responses that browsers read.
type Transport struct{ pool *http.Transport }

// Transport has pool make its connections with d. The caller sets its limits.
func (d *Dialer) Transport(pool *http.Transport) Transport {
	forwarder := d.forwarder()
	pool.ForceAttemptHTTP2 = true
	// net/http is told of a proxy only to word its requests. It would keep a tunnel's TLS to itself.
	pool.Proxy = func(r *http.Request) (*url.URL, error) {
		if r.URL.Scheme == "http" {
			return forwarder, nil
		}
		return nil, nil
	}
	pool.DialContext = func(ctx context.Context, _, address string) (conn net.Conn, err error) {
		if forwarder != nil {
			conn, err = d.dialProxy(ctx)
		} else {
			conn, err = d.Stream(ctx, address)
		}
		if err != nil {
			return nil, err
		}
		return &mendedConn{Conn: conn}, nil
	}
	pool.DialTLSContext = d.dialTLS
	return Transport{pool}
}

func (d *Dialer) dialTLS(ctx context.Context, _, address string) (net.Conn, error) {
	name, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	conn, err := d.Stream(ctx, address)
	if err != nil {
		return nil, err
	}
	secure, err := d.Handshake(ctx, conn, name, []string{"h2", "http/1.1"})
	switch {
	case err != nil:
		_ = conn.Close()
		return nil, err
	case secure.ConnectionState().NegotiatedProtocol == "h2": // net/http speaks it only on a bare *tls.Conn
		return secure, nil
	}
	return &mendedConn{Conn: secure}, nil
}

// RoundTrip implements http.RoundTripper.
func (t Transport) RoundTrip(r *http.Request) (*http.Response, error) {
	trace := &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		if conn, ok := got.Conn.(*mendedConn); ok {
			conn.asked.Store(true)
		}
	}}
	return t.pool.RoundTrip(r.WithContext(httptrace.WithClientTrace(r.Context(), trace)))
}

// CloseIdleConnections closes those that are idle, and any that falls idle later.
func (t Transport) CloseIdleConnections() { t.pool.CloseIdleConnections() }
