package guard

import (
	"cmp"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// credential returns the key or token in a request's headers. X-API-Key goes first, since a proxy in
// front may use Authorization for itself.
func (s Settings) credential(r *http.Request) string {
	scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		bearer = ""
	}
	return strings.TrimSpace(cmp.Or(r.Header.Get(s.KeyHeader), r.Header.Get("X-API-Key"), bearer))
}

// takeTicket returns the request's ticket, and its query without it, which is all that its route knows of.
func takeTicket(r *http.Request) (ticket, query string) {
	rest := slices.DeleteFunc(strings.Split(r.URL.RawQuery, "&"), func(pair string) bool {
		value, found := strings.CutPrefix(pair, "ticket=")
		if found {
			ticket = value
		}
		return found
	})
	return ticket, strings.Join(rest, "&")
}

// clientAddress follows X-Forwarded-For back from the peer for as long as a named proxy vouches for it.
// What lies before that is the client's own word.
func (s Settings) clientAddress(r *http.Request) netip.Addr {
	address := parseAddress(r.RemoteAddr)
	for _, hop := range slices.Backward(items(strings.Join(r.Header.Values("X-Forwarded-For"), ","))) {
		from := parseAddress(hop)
		if !from.IsValid() || !slices.ContainsFunc(s.Proxies, func(p netip.Prefix) bool { return p.Contains(address) }) {
			break
		}
		address = from
	}
	return address
}

// parseAddress reads an address with or without a port. What is neither gives the zero Addr.
func parseAddress(text string) netip.Addr {
	address, err := netip.ParseAddr(text)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		address = withPort.Addr()
	}
	return address.Unmap().WithZone("")
}
