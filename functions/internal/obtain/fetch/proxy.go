package fetch

import (
	"net/url"
	"strings"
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
