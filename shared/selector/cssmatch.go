package selector

import (
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// matcher is a part of a CSS selector. Cascadia tests single elements. The parts that relate
// elements are here, since cascadia tries every route between them, which takes exponential time.
type matcher interface {
	match(s *Search, n *html.Node) bool
}

// question is what a Search remembers an answer to.
type question struct {
	part matcher
	node *html.Node
}

// simple is a test that cascadia makes quickly, such as "a.next[href]".
type simple struct{ cascadia.Sel }

func (m simple) match(s *Search, n *html.Node) bool { return s.step() && m.Match(n) }

// element is a test of an element's name.
type element struct {
	name  nameTest
	loose bool
}

func (m element) match(s *Search, n *html.Node) bool {
	return s.step() && n.Type == html.ElementNode && m.name.matches(n.Data, m.loose)
}

// tagOf returns the tag that an element of HTML needs in order to match, or 0 if there is no one such.
func tagOf(m matcher) atom.Atom {
	switch m := m.(type) {
	case element:
		if m.name.prefix == "" && !m.loose {
			return atom.Lookup([]byte(strings.ToLower(m.name.local)))
		}
	case *combined:
		return tagOf(m.right)
	case allOf:
		if len(m) > 0 {
			return tagOf(m[0])
		}
	case anyOf:
		if len(m) == 1 {
			return tagOf(m[0])
		}
	}
	return 0
}

// attribute is a test in square brackets.
type attribute struct {
	cascadia.Sel
	loose bool
}

// Cascadia looks for a name in lower case, so an element of XML or SVG is shown to it with such names.
func (m attribute) match(s *Search, n *html.Node) bool {
	if n.Namespace != "" && len(n.Attr) > 0 {
		shown := &html.Node{Type: n.Type}
		for _, a := range n.Attr {
			name := strings.ToLower(attributeName(a))
			shown.Attr = append(shown.Attr, html.Attribute{Key: name, Val: a.Val})
			if prefix, local := splitName(name); a.Namespace != "" || m.loose && prefix != "" && prefix != "xmlns" {
				shown.Attr = append(shown.Attr, html.Attribute{Key: local, Val: a.Val})
			}
		}
		n = shown
	}
	return s.step() && m.Match(n)
}

// costly is a test that may read much of the page, such as :contains. It is made once for a node.
type costly struct{ matcher }

func (m *costly) match(s *Search, n *html.Node) bool {
	found, known := s.matches[question{m, n}]
	if !known && s.check() {
		found = m.matcher.match(s, n)
		remember(&s.matches, question{m, n}, found)
	}
	return found
}

// allOf is a compound selector, and anyOf a list.
type (
	allOf []matcher
	anyOf []matcher
)

func (m allOf) match(s *Search, n *html.Node) bool {
	for _, part := range m {
		if !part.match(s, n) {
			return false
		}
	}
	return true
}

func (m anyOf) match(s *Search, n *html.Node) bool {
	for _, part := range m {
		if part.match(s, n) {
			return true
		}
	}
	return false
}

type not struct{ matcher }

func (m not) match(s *Search, n *html.Node) bool {
	return n.Type == html.ElementNode && !m.matcher.match(s, n)
}

// has is :haschild, or :has if deeper is set, to the same test made costly.
type has struct{ inner, deeper matcher }

func (m *has) match(s *Search, n *html.Node) bool {
	if n.Type != html.ElementNode {
		return false
	}
	for child := range n.ChildNodes() {
		if m.inner.match(s, child) || m.deeper != nil && child.FirstChild != nil && m.deeper.match(s, child) {
			return true
		}
	}
	return false
}

// combined is two selectors with a combinator between them.
type combined struct {
	left, right matcher
	combinator  byte
}

func (m *combined) match(s *Search, n *html.Node) bool {
	if !m.right.match(s, n) {
		return false
	}
	switch m.combinator {
	case '>':
		return n.Parent != nil && m.left.match(s, n.Parent)
	case '+':
		n = n.PrevSibling
		for n != nil && (n.Type == html.TextNode || n.Type == html.CommentNode) {
			n = n.PrevSibling
		}
		return n != nil && m.left.match(s, n)
	case '~':
		return m.reaches(s, n, func(n *html.Node) *html.Node { return n.PrevSibling })
	}
	return m.reaches(s, n, func(n *html.Node) *html.Node { return n.Parent })
}

// reaches reports whether next leads from a node to one that matches the left side. The answer
// holds for each node on the way, so no stretch is walked twice.
func (m *combined) reaches(s *Search, from *html.Node, next func(*html.Node) *html.Node) (found bool) {
	end := next(from)
	for ; end != nil && s.step(); end = next(end) {
		var known bool
		if found, known = s.matches[question{m, end}]; known {
			break
		}
		if found = m.left.match(s, end); found {
			break
		}
	}
	for n := next(from); n != end; n = next(n) {
		remember(&s.matches, question{m, n}, found)
	}
	return found
}

// nth is :nth-child(an+b) or one of its kin.
type nth struct {
	a, b int
	counting
}

// counting is a way to number an element among its siblings.
type counting struct{ fromEnd, ofType bool }

// positions holds elements' numbers, from 1.
type positions map[counting]map[*html.Node]int

func (m nth) match(s *Search, n *html.Node) bool {
	if !s.step() || n.Type != html.ElementNode || n.Parent == nil {
		return false
	}
	if s.positions == nil {
		s.positions = positions{}
	}
	i := s.positions.of(n, m.counting) - m.b
	return i == 0 || m.a != 0 && i%m.a == 0 && i/m.a > 0
}

// of numbers all of an element's siblings when first asked about one.
func (p positions) of(n *html.Node, how counting) int {
	if p[how] == nil {
		p[how] = map[*html.Node]int{}
	}
	numbers := p[how]
	if numbers[n] != 0 {
		return numbers[n]
	}
	sibling, next := n.Parent.FirstChild, func(n *html.Node) *html.Node { return n.NextSibling }
	if how.fromEnd {
		sibling, next = n.Parent.LastChild, func(n *html.Node) *html.Node { return n.PrevSibling }
	}
	for counts := map[string]int{}; sibling != nil; sibling = next(sibling) {
		if sibling.Type != html.ElementNode {
			continue
		}
		var kind string
		if how.ofType {
			kind = sibling.Data
		}
		counts[kind]++
		numbers[sibling] = counts[kind]
	}
	return numbers[n]
}
