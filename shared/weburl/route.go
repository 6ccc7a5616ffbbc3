package weburl

import (
	"fmt"
	"strings"

	"golang.org/x/text/encoding"
)

// Route returns the fragment by which a script picks what the page shows, such as "#/items/7" or
// "#!about", or "". It is part of the URL's identity, and of no request.
func (u URL) Route() string { return u.s[u.route:] }

// WithoutRoute returns the URL of the document that u is a view of.
func (u URL) WithoutRoute() URL {
	u.s = u.s[:u.route]
	return u
}

// ResolveRouted is ResolveIn for a page that a browser shows: it keeps the link's route.
func (u URL) ResolveRouted(ref string, enc encoding.Encoding) (URL, error) {
	target, err := u.ResolveIn(ref, enc)
	if err != nil {
		return URL{}, err
	}
	return target.withRouteOf(ref)
}

// ParseTypedRouted is ParseTyped for a URL that a browser will show: it keeps the route.
func ParseTypedRouted(raw string) (URL, error) {
	u, err := ParseTyped(raw)
	if err != nil {
		return URL{}, err
	}
	if u, err = u.withRouteOf(strings.TrimSpace(raw)); err != nil {
		return URL{}, fmt.Errorf("%.100q: %w", Redact(raw), err)
	}
	return u, nil
}

// withRouteOf adds the route of a reference to a URL that has none.
func (u URL) withRouteOf(ref string) (URL, error) {
	if route := routeOf(ref); route != "" {
		return index(u.s + route)
	}
	return u, nil
}

// routeOf returns a reference's route, escaped as a browser does. An anchor within it is dropped,
// and the root route is the page itself.
func routeOf(ref string) string {
	_, fragment, _ := strings.Cut(strings.TrimRightFunc(ref, func(r rune) bool { return r <= ' ' }), "#")
	if fragment == "" || fragment[0] != '/' && fragment[0] != '!' {
		return ""
	}
	fragment, _, _ = strings.Cut(fragment, "#")
	route := []byte{'#'}
	for _, c := range []byte(fragment) {
		switch {
		case isTabOrNewline(rune(c)):
		case c <= ' ' || c > '~' || c == '"' || c == '<' || c == '>' || c == '`':
			route = fmt.Appendf(route, "%%%02X", c)
		default:
			route = append(route, c)
		}
	}
	if s := string(route); s != "#/" && s != "#!" && s != "#!/" {
		return s
	}
	return ""
}
