package fetch

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/trawl/trawl/shared/outcome"
)

// Proxy is what a request goes through. The zero value is a direct connection.
type Proxy struct {
	// URL has the scheme http, https or socks5, and may hold a user and password.
	URL *url.URL
	// Trusted lifts the address guard for the proxy itself, and not for what is asked of it.
	Trusted bool
}

// target returns the URL to send. An HTTP proxy needs the absolute form, which net/http does not
// give to an opaque path.
func (r *Request) target() *url.URL {
	u := r.URL.NetURL()
	forwarded := r.Proxy.URL != nil && strings.HasPrefix(r.Proxy.URL.Scheme, "http") && u.Scheme == "http"
	if forwarded && u.Opaque != "" {
		u.Opaque = "//" + u.Host + r.URL.Path()
	}
	return u
}

func checkTunnel(_ context.Context, _ *url.URL, connect *http.Request, response *http.Response) error {
	switch status := response.StatusCode; {
	case status == http.StatusOK:
		return nil
	case status == http.StatusProxyAuthRequired:
		return proxyRefusal()
	case status/100 == 4:
		return final(outcome.ConnectionError, "the proxy refused to connect to %s, with HTTP %d", connect.Host, status)
	default:
		return transient(outcome.ConnectionError, "the proxy could not connect to %s, with HTTP %d", connect.Host, status)
	}
}

func proxyRefusal() *Error {
	return final(outcome.AuthFailed, "the proxy refused its username and password; check global_config.proxy.config")
}

// explain is requestError for a request that may have failed at its proxy.
func (r *Request) explain(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	op, ok := errors.AsType[*net.OpError](err)
	switch {
	case ok && op.Op == "proxyconnect":
		return requestError("the proxy", err)
	case ok && strings.HasPrefix(op.Op, "socks") && strings.Contains(op.Err.Error(), "authentication"): // it has no type
		return proxyRefusal()
	}
	return requestError(r.URL.Host(), err)
}
