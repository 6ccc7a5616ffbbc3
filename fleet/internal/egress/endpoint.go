package egress

import (
	"cmp"
	"net"
	"net/url"
	"strings"
)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// endpoint is the far end of a connection.
type endpoint struct{ name, port string }

func endpointOf(u *url.URL) endpoint {
	return endpoint{strings.ToLower(u.Hostname()), cmp.Or(u.Port(), defaultPorts[u.Scheme])}
}

func (e endpoint) address() string { return net.JoinHostPort(e.name, e.port) }

// host is the endpoint as a URL names it. CONNECT tells no scheme, so either default port is left out.
func (e endpoint) host() string {
	if e.port == "80" || e.port == "443" {
		return strings.TrimSuffix(e.address(), ":"+e.port)
	}
	return e.address()
}
