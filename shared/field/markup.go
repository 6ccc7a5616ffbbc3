package field

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/shared/tree"
)

// Attribute returns the value of an element's attribute. The parser keeps the case of SVG's, such as viewBox.
func Attribute(element *html.Node, name string) (string, bool) {
	i := slices.IndexFunc(element.Attr, func(a html.Attribute) bool { return strings.EqualFold(a.Key, name) })
	if i < 0 {
		return "", false
	}
	return strings.TrimSpace(element.Attr[i].Val), true
}

// Href returns the link that an element is, or holds.
func Href(element *html.Node) (string, bool) {
	if tree.InXML(element) {
		return xmlLink(element)
	} else if href, ok := Attribute(element, "href"); ok {
		return href, true
	}
	for n := range element.Descendants() {
		if href, ok := Attribute(n, "href"); ok && n.DataAtom == atom.A {
			return href, true
		}
	}
	return "", false
}

// AsHTML returns the body of the HTML that a JSON string or an XML element holds as text, or else m.
func AsHTML(m Match) Match {
	if m.Node != nil && holdsOnlyXMLText(m.Node) && tree.HoldsHTML(m.Node) && strings.Contains(writtenText(m.Node), "<") {
		return Match{Node: heldHTML(m.Node)}
	}
	text, ok := m.Value.(string)
	if !ok {
		return m
	}
	root, err := tree.HTML([]byte(text), false)
	if err != nil { // it is nested too deep, so it stays text
		return m
	}
	for n := range root.Descendants() {
		if n.DataAtom == atom.Body {
			return Match{Node: n}
		}
	}
	return Match{Node: root}
}

func holdsOnlyXMLText(element *html.Node) bool {
	for child := range element.ChildNodes() {
		if child.Type == html.ElementNode {
			return false
		}
	}
	return tree.InXML(element)
}

// writtenText returns an element's text with its white space as it was written.
func writtenText(element *html.Node) string {
	var text strings.Builder
	for n := range element.Descendants() {
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
		}
	}
	return strings.TrimSpace(text.String())
}

func innerHTML(element *html.Node) string {
	if holdsOnlyXMLText(element) {
		return writtenText(element)
	} else if tree.InXML(element) {
		return strings.TrimSpace(tree.InnerHTML(element))
	}
	var markup strings.Builder
	for child := range element.ChildNodes() {
		_ = html.Render(&markup, child) // what was parsed can be written
	}
	return strings.TrimSpace(markup.String())
}

// OuterHTML returns an element with its own tags, unless those only place it in a list or a table.
func OuterHTML(element *html.Node) string {
	if tree.InXML(element) {
		return innerHTML(heldHTML(element))
	}
	switch element.DataAtom {
	case 0, atom.Li, atom.Dd, atom.Dt, atom.Td, atom.Th:
		return innerHTML(element)
	}
	var markup strings.Builder
	_ = html.Render(&markup, element) // what was parsed can be written
	return markup.String()
}
