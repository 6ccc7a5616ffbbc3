// Package barren learns which shapes of URL give a spider nothing new, and says whether a link of
// such a shape is to be taken now, taken last or refused.
//
// To lose a page is worse than to waste a request. So one new page, or one that leads to a new page,
// clears its shape; and a link on a page that was worth having is refused only if its shape has never
// given anything.
package barren

import (
	"regexp"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/weburl"
)

const (
	// Only the first namedFolders segments say which part of a site a URL is in. Past maxSegments and
	// maxNames all URLs are alike, or filters that combine would each have a shape of their own.
	namedFolders = 2
	maxSegments  = 4
	maxNames     = 2
	// maxWord bounds each part of a shape that is taken from its URL.
	maxWord = 32
)

var (
	// modeParams choose a kind of page, so their values are part of a shape.
	modeParams = []string{"a", "act", "action", "controller", "do", "format", "mode", "module", "op", "option", "route", "task", "view"}
	pageParams = []string{"from", "offset", "p", "page", "paged", "pagina", "pg", "seite", "skip", "start"}

	dated = regexp.MustCompile(`(?i)\b(?:1[6-9]|2[0-4])\d\d(?:[-/_.]w?\d\d?|[01]\d(?:[0-3]\d)?)\b|[ck]alend|agenda|[?&;_-](?:year|month|week|day|date)=|\by=\d{4}\b`)
)

// ShapeOf returns what u has in common with the URLs that the same code serves, such as
// "example.com/events/*/*" or "example.com/shop?colour&size".
func ShapeOf(u weburl.URL) string {
	var shape strings.Builder
	shape.WriteString(u.Host())
	if onlySorts(u) { // each list has too few orders to learn from
		return u.Host() + "/**?" + queryShape(u)
	}
	route, _, _ := strings.Cut(strings.TrimLeft(u.Route(), "#!"), "?")
	segments := strings.FieldsFunc(u.Path()+"/"+route, func(r rune) bool { return r == '/' })
	for i, segment := range segments {
		if i == maxSegments {
			shape.WriteString("/**")
			break
		}
		named := i < namedFolders
		if i == len(segments)-1 { // a page's own name, unless it is a script's or a view's
			named = (u.Query() != "" || i > 0 && isNumber(segments[i-1])) && !strings.ContainsAny(segment, "-_")
		}
		if !named || !isWord(segment) {
			segment = "*"
		}
		shape.WriteString("/" + segment)
	}
	if len(segments) == 0 {
		shape.WriteByte('/')
	}
	if u.Query() != "" {
		shape.WriteString("?" + queryShape(u))
	}
	return shape.String()
}

// Folders returns the segments of u's path that its shape names.
func Folders(u weburl.URL) []string {
	path, _, _ := strings.Cut(ShapeOf(u), "?")
	return slices.DeleteFunc(strings.Split(path, "/")[1:], func(segment string) bool { return strings.Trim(segment, "*") == "" })
}

func queryShape(u weburl.URL) string {
	var modes, names []string
	for _, param := range params(u) {
		name, value, _ := strings.Cut(param, "=")
		if slices.Contains(modeParams, name) && isWord(value) && len(modes) < maxNames {
			modes = append(modes, param)
			continue
		}
		if end := strings.IndexAny(name, "[%0123456789"); end >= 0 { // f[0] and f[1] are one
			name = name[:end]
		}
		if !isWord(name) {
			name = "*"
		}
		names = append(names, name)
	}
	slices.Sort(modes)
	slices.Sort(names)
	if names = slices.Compact(names); len(names) > maxNames {
		names = []string{"**"}
	}
	return strings.Join(append(modes, names...), "&")
}

func params(u weburl.URL) []string {
	return strings.FieldsFunc(u.Query(), func(r rune) bool { return r == '&' || r == ';' })
}

// choices counts the values in u's query, apart from a page's number.
func choices(u weburl.URL) (n int) {
	for _, param := range params(u) {
		if !isPageNumber(param) {
			n += 1 + strings.Count(param, ",") + strings.Count(param, "%2C")
		}
	}
	return n
}

func isPageNumber(param string) bool {
	name, value, _ := strings.Cut(param, "=")
	return isNumber(value) && slices.Contains(pageParams, strings.ToLower(name))
}

// isPaged reports whether u is a numbered page of a list that is not filtered or sorted.
func isPaged(u weburl.URL) bool {
	if u.Query() != "" {
		return choices(u) == 0
	}
	return strings.Contains(u.Path(), "/page/")
}

// isDated reports whether u may be a calendar's.
func isDated(u weburl.URL) bool { return dated.MatchString(u.Target()) }

func isWord(s string) bool {
	return s != "" && len(s) <= maxWord && !strings.ContainsAny(s, "0123456789")
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
