package selector

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// isXML reports whether an element was read from XML. Its names are then as written, with their prefixes.
func isXML(n *html.Node) bool { return n.Namespace == "xml" }

// scopeElement returns a document's root element, and any other node as it is.
func scopeElement(n *html.Node) *html.Node {
	if n.Type == html.DocumentNode {
		for child := n.FirstChild; child != nil; child = child.NextSibling {
			if child.Type == html.ElementNode {
				return child
			}
		}
	}
	return n
}

func rootOf(n *html.Node) *html.Node {
	for n.Parent != nil {
		n = n.Parent
	}
	return n
}

func splitName(name string) (prefix, local string) {
	if prefix, local, found := strings.Cut(name, ":"); found {
		return prefix, local
	}
	return "", name
}

// attributeName puts back the prefix that the HTML parser takes off xlink:href and its like.
func attributeName(a html.Attribute) string {
	if a.Namespace != "" {
		return a.Namespace + ":" + a.Key
	}
	return a.Key
}

// nameTest matches a name in any case. Either part may be "*".
type nameTest struct{ prefix, local string }

func newNameTest(name string) nameTest {
	prefix, local := splitName(name)
	return nameTest{prefix, local}
}

// If loose is set, a test without a prefix matches a name with any.
func (t nameTest) matches(name string, loose bool) bool {
	if t.prefix == "" && !loose {
		return t.local == "*" || len(name) == len(t.local) && strings.EqualFold(name, t.local)
	}
	prefix, local := splitName(name)
	return (t.prefix == "" || t.prefix == "*" || strings.EqualFold(prefix, t.prefix)) && (t.local == "*" || strings.EqualFold(local, t.local))
}

// extent is a node's number in document order, and that of its last descendant.
type extent struct{ first, last int }

// extent numbers a whole tree when first asked about one of its nodes.
func (s *Search) extent(n *html.Node) extent {
	e, known := s.order[n]
	if known {
		return e
	} else if s.order == nil {
		s.order = map[*html.Node]extent{}
	}
	count := len(s.order)
	var number func(n *html.Node)
	number = func(n *html.Node) {
		count++
		first := count
		for child := n.FirstChild; child != nil; child = child.NextSibling {
			number(child)
		}
		s.order[n] = extent{first, count}
	}
	number(rootOf(n))
	return s.order[n]
}

// union merges two lists that are in document order, and changes neither.
func (s *Search) union(a, b []*html.Node) []*html.Node {
	return merge(s, a, b, func(x, y *html.Node) int { return s.extent(x).first - s.extent(y).first })
}

func merge[T any](s *Search, a, b []T, compare func(x, y T) int) []T {
	if len(a) == 0 {
		return b
	} else if len(b) == 0 {
		return a
	}
	var merged []T
	for len(a) > 0 && len(b) > 0 && s.step() {
		switch order := compare(a[0], b[0]); {
		case order < 0:
			merged, a = append(merged, a[0]), a[1:]
		case order > 0:
			merged, b = append(merged, b[0]), b[1:]
		default:
			b = b[1:]
		}
	}
	s.check()
	return slices.Concat(merged, a, b)
}
