package label

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/shared/tree"
)

// maxLineNodes bounds how far a value is looked for among a label's siblings.
const maxLineNodes = 256

// following returns the value that comes after the label n among its siblings, or nil if nothing does.
func following(n *html.Node, colon bool) *html.Node {
	first, broken := n.NextSibling, false
	for i := 0; first != nil && i < maxLineNodes && (isFiller(first) || first.DataAtom == atom.Br || isMark(first) && first.DataAtom == atom.Sup); i++ {
		broken = broken || first.DataAtom == atom.Br
		first = first.NextSibling
	}
	if first == nil {
		return nil
	}
	// In a line that is marked up as the label's is, a colon shows the next label. In any other it is the value's.
	isNextLine := n.Type == html.TextNode && (broken || isBlock(first)) || isBlock(n) && n.Data == first.Data
	switch {
	case isLabel(first), isBlock(n) && isTwin(n, first), isNextLine && startsWithLabel(first), (broken || isBlock(n)) && !ownsNextLine(n, first, colon):
		return holder(nil)
	case isBlock(first), isControl(first):
		return first
	case !colon && first.Type == html.ElementNode && !textOf(first).isBlank() && (first.NextSibling == nil || isFiller(first.NextSibling) || first.NextSibling.Type == html.ElementNode):
		return first
	}
	return holder(line(first, n))
}

// line returns the nodes from first to the end of its line or to the next label. Those that are cut are copies.
func line(first, label *html.Node) (nodes []*html.Node) {
	for n := first; n != nil && len(nodes) < maxLineNodes; n = n.NextSibling {
		if isBlock(n) || n.DataAtom == atom.Br || isLabel(n) || len(nodes) > 0 && isTwin(label, n) {
			return withoutSeparator(nodes, !isBlock(n) && n.DataAtom != atom.Br)
		}
		if n.Type != html.TextNode {
			if !isUnread(n) {
				nodes = append(nodes, n)
			}
			continue
		}
		text, ended := n.Data, false
		if n == first {
			text = strings.TrimLeft(strings.TrimLeftFunc(text, unicode.IsSpace), colons)
		}
		if isPreformatted(n) {
			text, _, ended = strings.Cut(text, "\n")
		}
		// Where labels are elements, a colon in the text belongs to the value.
		if label.Type == html.TextNode {
			if next, ok := nextLabel(text, len(nodes) > 0); ok {
				return withoutSeparator(append(nodes, textNode(text[:next.from])), true)
			}
		}
		if nodes = append(nodes, textNode(text)); ended {
			break
		}
	}
	return nodes
}

// withoutSeparator drops what parts a value from the label after it.
func withoutSeparator(nodes []*html.Node, labelFollows bool) []*html.Node {
	if last := len(nodes) - 1; labelFollows && last >= 0 && nodes[last].Type == html.TextNode {
		nodes[last].Data = strings.TrimRightFunc(nodes[last].Data, func(c rune) bool {
			return unicode.IsSpace(c) || strings.ContainsRune(separators+"/-–—", c)
		})
	}
	return nodes
}

// holder returns the one element among nodes, or else a detached element with copies of them all.
func holder(nodes []*html.Node) *html.Node {
	var sole *html.Node
	filled := 0
	for _, n := range nodes {
		if n.Type != html.TextNode || strings.TrimSpace(n.Data) != "" {
			sole = n
			filled++
		}
	}
	if filled == 1 && sole.Type == html.ElementNode {
		return sole
	}
	span := &html.Node{Type: html.ElementNode, DataAtom: atom.Span, Data: "span"}
	for _, n := range nodes {
		span.AppendChild(clone(n))
	}
	return span
}

func clone(n *html.Node) *html.Node {
	copied := &html.Node{Type: n.Type, DataAtom: n.DataAtom, Data: n.Data, Namespace: n.Namespace, Attr: n.Attr}
	for child := range n.ChildNodes() {
		copied.AppendChild(clone(child))
	}
	return copied
}

func textNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

// isFiller reports whether n is neither a label nor a value: white space, a comment, or a colon on its own.
func isFiller(n *html.Node) bool {
	if n.Type == html.TextNode {
		return strings.Trim(strings.TrimSpace(n.Data), colons+"*") == ""
	}
	text := textOf(n).text
	return isUnread(n) && !isControl(n) || text != "" && strings.Trim(text, colons+"*") == ""
}

// isLabel reports whether n is an element with a label's words and colon.
func isLabel(n *html.Node) bool {
	return n.Type == html.ElementNode && !isUnread(n) && (n.DataAtom == atom.Label || hasColon(textOf(n).text) || colonFollows(n))
}

// startsWithLabel reports whether n is the next label, or a line that begins with it.
func startsWithLabel(n *html.Node) bool {
	for n != nil && n.Type != html.TextNode {
		if isLabel(n) {
			return true
		}
		if n = n.FirstChild; n != nil && n.Type == html.TextNode && isFiller(n) {
			n = n.NextSibling
		}
	}
	if n == nil {
		return false
	}
	words, _, found := strings.Cut(n.Data, ": ")
	return found && len(strings.Fields(words)) <= 2 && !hasDigit(words) && tree.Attr(n.Parent, "class") == ""
}

// isTwin reports whether n is marked up just as the label is, in a way that a value would not be.
func isTwin(label, n *html.Node) bool {
	if label.Type != html.ElementNode || n.Data != label.Data || n.Type != html.ElementNode {
		return false
	}
	switch label.DataAtom {
	case atom.B, atom.Strong, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return tree.Attr(label, "class") == tree.Attr(n, "class")
	}
	return false
}

func colonFollows(n *html.Node) bool {
	next := n.NextSibling
	if next == nil {
		return false
	}
	text := textOf(next).text
	if next.Type == html.TextNode {
		text = strings.TrimSpace(next.Data)
	}
	return strings.HasPrefix(text, ":") || strings.HasPrefix(text, "：")
}

// followsWords reports whether running text leads up to n.
func followsWords(n *html.Node) bool {
	before := n.PrevSibling
	return before != nil && before.Type == html.TextNode && !isBlock(n) && strings.ContainsFunc(before.Data, unicode.IsLetter) &&
		(before.PrevSibling == nil || !isTwin(n, before.PrevSibling))
}

// isTitle reports whether all of n's words make one label.
func isTitle(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Th, atom.Dt, atom.Label, atom.A, atom.B, atom.Strong, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return true
	}
	return hasColon(textOf(n).text)
}

func isPreformatted(n *html.Node) bool {
	for range 3 {
		if n = n.Parent; n == nil {
			return false
		} else if n.DataAtom == atom.Pre {
			return true
		}
	}
	return false
}

func isBlock(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Dd, atom.Details, atom.Div, atom.Dl, atom.Dt,
		atom.Fieldset, atom.Figure, atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header,
		atom.Hr, atom.Li, atom.Main, atom.Nav, atom.Ol, atom.P, atom.Pre, atom.Section, atom.Table, atom.Ul:
		return true
	}
	return n.Type == html.ElementNode && n.Namespace == "xml"
}
