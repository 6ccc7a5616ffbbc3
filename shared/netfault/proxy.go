package netfault

import (
	"net/http"

	"github.com/trawl/trawl/shared/outcome"
)

// AtProxy says why a proxy could not be reached.
func AtProxy(err error) *Error {
	return classify("the proxy", err)
}

// CheckTunnel judges the status of a proxy's answer to CONNECT.
func CheckTunnel(address string, status int) error {
	switch {
	case status == http.StatusOK:
		return nil
	case status == http.StatusProxyAuthRequired:
		return ProxyRefusal()
	case status/100 == 4:
		return Final(outcome.ConnectionError, "the proxy refused to connect to %s, with HTTP %d", address, status)
	default:
		return Transient(outcome.ConnectionError, "the proxy could not connect to %s, with HTTP %d", address, status)
	}
}

// ProxyRefusal is the Error of a proxy that did not accept its credentials.
func ProxyRefusal() *Error {
	return Final(outcome.AuthFailed, "the proxy refused its username and password; check global_config.proxy.config")
}
