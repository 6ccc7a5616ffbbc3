// Package weburl reads URLs as a browser does, by the WHATWG URL Standard.
//
// A URL is always absolute, http or https, at most MaxLength bytes of ASCII, and holds no
// credentials, so it is safe to log and store. Its only fragment is a Route. It is requested as it
// was linked; Canonical gives the key that tells whether two URLs name one page. No error of this
// package shows a password.
package weburl

import (
	"net/netip"
	"net/url"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// URL is an immutable, comparable web address. Every part of the zero URL is empty.
type URL struct {
	s     string
	host  uint16 // just after "://"
	path  uint16 // at the path's first slash
	query uint16 // at the "?", or route
	route uint16 // at the "#", or len(s)
}

// index finds the parts of a serialized URL.
func index(s string) (URL, error) {
	if len(s) > MaxLength {
		return URL{}, ErrTooLong
	}
	host := strings.IndexByte(s, ':') + len("://")
	path := host + strings.IndexByte(s[host:], '/')
	if path-host > maxHost {
		return URL{}, errHostTooLong
	}
	route := strings.IndexByte(s, '#')
	if route < 0 {
		route = len(s)
	}
	query := strings.IndexByte(s[:route], '?')
	if query < 0 {
		query = route
	}
	return URL{s, uint16(host), uint16(path), uint16(query), uint16(route)}, nil // MaxLength bounds the offsets
}

// String returns the serialized URL, which Parse reads back to an equal value.
func (u URL) String() string { return u.s }

// IsZero reports whether u is the zero URL.
func (u URL) IsZero() bool { return u.s == "" }

// Scheme returns "http" or "https".
func (u URL) Scheme() string { return strings.TrimSuffix(u.s[:u.host], "://") }

// Host returns the host, with its port unless that is the scheme's default.
func (u URL) Host() string { return u.s[u.host:u.path] }

// Hostname returns the host with no port, and no brackets around an IPv6 address.
func (u URL) Hostname() string {
	if ipv6, ok := strings.CutPrefix(u.Host(), "["); ok {
		return ipv6[:strings.IndexByte(ipv6, ']')]
	}
	name, _, _ := strings.Cut(u.Host(), ":")
	return name
}

// Origin returns the scheme and Host, as in "https://example.com:8443".
func (u URL) Origin() string { return u.s[:u.path] }

// Path returns the percent-encoded path, which starts with a slash.
func (u URL) Path() string { return u.s[u.path:u.query] }

// Query returns the percent-encoded query without its "?".
func (u URL) Query() string { return strings.TrimPrefix(u.s[u.query:u.route], "?") }

// Target returns the path and query as they are requested.
func (u URL) Target() string { return u.s[u.path:u.route] }

// Site returns the registrable domain ("example.co.uk"), or the hostname where there is none.
func (u URL) Site() string {
	name := u.Hostname()
	if isIP(name) {
		return name
	}
	if site, err := publicsuffix.EffectiveTLDPlusOne(strings.TrimSuffix(name, ".")); err == nil {
		return site
	}
	return name
}

// NetURL returns a new url.URL for which net/http sends Target byte for byte. Assign it to a
// request's URL field: its String does not always parse back.
func (u URL) NetURL() *url.URL {
	path := u.Path()
	n := &url.URL{
		Scheme:     u.Scheme(),
		Host:       u.Host(),
		Path:       path,
		RawPath:    path,
		RawQuery:   u.Query(),
		ForceQuery: u.s[u.query:u.route] == "?",
	}
	if decoded, err := url.PathUnescape(path); err == nil {
		n.Path = decoded
	}
	if n.EscapedPath() == path {
		return n
	}
	// net/url would escape a stray "%" or a "|", but sends Opaque untouched. It takes a leading
	// "//" there for a host, so that case needs the absolute form, which servers must accept.
	n.Opaque = path
	if strings.HasPrefix(path, "//") {
		n.Opaque = "//" + n.Host + path
	}
	return n
}

func isIP(hostname string) bool {
	_, err := netip.ParseAddr(hostname)
	return err == nil
}
