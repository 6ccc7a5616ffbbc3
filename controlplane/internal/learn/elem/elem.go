// Package elem answers the small questions about a page's elements that learning and healing share.
package elem

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/shared/field"
)

// Attr returns an attribute as a field reads it, trimmed. A selector must match it as tree.Attr gives it.
func Attr(n *html.Node, name string) string {
	value, _ := field.Attribute(n, name)
	return value
}

// Text returns an element's text as a field reads it.
func Text(n *html.Node) string { return field.VisibleText(n, false) }

// IsCell reports whether n is a table's cell.
func IsCell(n *html.Node) bool {
	return n.Type == html.ElementNode && (n.Data == "td" || n.Data == "th")
}

// Set returns nodes as a set.
func Set(nodes []*html.Node) map[*html.Node]bool {
	set := make(map[*html.Node]bool, len(nodes))
	for _, n := range nodes {
		set[n] = true
	}
	return set
}

// Closest returns n or its nearest ancestor that has one of some tags, or nil.
func Closest(n *html.Node, tags ...string) *html.Node {
	for n != nil && !slices.Contains(tags, n.Data) {
		n = n.Parent
	}
	return n
}

// Within reports whether n or any of its ancestors passes a test.
func Within(n *html.Node, is func(*html.Node) bool) bool {
	for n != nil && !is(n) {
		n = n.Parent
	}
	return n != nil
}

// Holds reports whether inner is outer, or is within it.
func Holds(outer, inner *html.Node) bool {
	return Within(inner, func(n *html.Node) bool { return n == outer })
}
