package guard

import (
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

const anyOrigin = "*"

// Settings are the operator's.
type Settings struct {
	// Origins are the other origins whose pages may call the API, as ParseOrigins gives them.
	Origins []string
	// Proxies are those whose X-Forwarded-For is believed.
	Proxies []netip.Prefix
	// KeyHeader is a header that may hold a key, besides the usual two.
	KeyHeader string
	// AddressRate is the most requests a second from one address, or 0 for no limit.
	AddressRate int
}

// Exposes reports whether more than this machine's programs can reach a server on address. It is then
// never open.
func (s Settings) Exposes(address net.Addr) bool {
	tcp, ok := address.(*net.TCPAddr)
	return !ok || !tcp.IP.IsLoopback() || len(s.Proxies) > 0 || slices.Contains(s.Origins, anyOrigin)
}

// ParseOrigins reads a list with commas, and gives each origin as a browser sends it.
func ParseOrigins(list string) (origins []string, err error) {
	for _, text := range items(list) {
		if text != anyOrigin {
			u, err := url.Parse(strings.ToLower(strings.TrimSuffix(text, "/")))
			if err != nil || u.Scheme == "" || u.Host == "" || u.String() != u.Scheme+"://"+u.Host || strings.Contains(text, "*") {
				return nil, fmt.Errorf("%q is no origin; give a scheme and a host with no path, like https://app.example.com, or *", text)
			}
			text = strings.TrimSuffix(u.String(), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
		}
		origins = append(origins, text)
	}
	return origins, nil
}

// ParseProxies reads a list of addresses and networks, with commas.
func ParseProxies(list string) (proxies []netip.Prefix, err error) {
	for _, text := range items(list) {
		network, err := netip.ParsePrefix(text)
		if address, notOne := netip.ParseAddr(text); notOne == nil {
			network = netip.PrefixFrom(address, address.BitLen())
		} else if err != nil {
			return nil, fmt.Errorf("%q is no address or network, like 10.0.0.7 or 10.0.0.0/8", text)
		}
		proxies = append(proxies, network)
	}
	return proxies, nil
}

func items(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }
