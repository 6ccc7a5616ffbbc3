package workflow

import (
	"net/url"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/weburl"
)

// query is a URL's parameters as they are written. url.Values would sort and re-encode them,
// which breaks signed URLs and sites that do not use UTF-8.
type query []string

func splitQuery(raw string) query {
	if raw == "" {
		return nil
	}
	return strings.Split(raw, "&")
}

func queryOf(u weburl.URL) query { return splitQuery(u.Query()) }

func splitParam(param string) (name, value string) {
	name, value, _ = strings.Cut(param, "=")
	return unescape(name), unescape(value)
}

func (q query) index(name string) int {
	return slices.IndexFunc(q, func(param string) bool {
		own, _ := splitParam(param)
		return own == name
	})
}

func (q query) has(name string) bool { return q.index(name) >= 0 }

func (q query) get(name string) (value string) {
	if i := q.index(name); i >= 0 {
		_, value = splitParam(q[i])
	}
	return value
}

// set gives a parameter a value, in its place if it has one. It may change q.
func (q query) set(name, value string) query {
	i := q.index(name)
	if i < 0 {
		return append(q, escape(name)+"="+escape(value))
	}
	written, _, _ := strings.Cut(q[i], "=")
	q[i] = written + "=" + escape(value)
	return q
}

func (q query) without(drop func(param string) bool) query { return slices.DeleteFunc(q, drop) }

// after returns the URL that has this query after the given origin and path.
func (q query) after(start string) string {
	if len(q) == 0 {
		return start
	}
	return start + "?" + strings.Join(q, "&")
}

// on returns u with this query.
func (q query) on(u weburl.URL) (weburl.URL, error) {
	if strings.Join(q, "&") == u.Query() {
		return u, nil
	}
	return weburl.Parse(q.after(u.Origin()+u.Path()) + u.Route())
}

// escape makes a value safe in a path segment and in a query alike.
func escape(s string) string {
	return strings.ReplaceAll(url.QueryEscape(s), "+", "%20")
}

func unescape(s string) string {
	if plain, err := url.QueryUnescape(s); err == nil {
		return plain
	}
	return s
}

func isAbsolute(s string) bool {
	start := strings.ToLower(s[:min(len(s), len("https://"))])
	return strings.HasPrefix(start, "http://") || start == "https://"
}
