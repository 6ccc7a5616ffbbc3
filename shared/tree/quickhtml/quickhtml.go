// Package quickhtml builds the very tree that x/net/html would, node for node, in a fraction of the time.
// Its strings are parts of the page, and its nodes come in blocks.
//
// It follows the standard's rules for as long as each node can stay where it is first put. At anything
// else it gives up, and the caller turns to x/net/html: at content astray in a table, formatting that
// ends within a block, frames, MathML, HTML within SVG, or a page that stops within a tag.
package quickhtml

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/shared/charref"
)

// It gives up at these limits too, so its time and memory are in proportion to the page.
const (
	maxDepth = 256
	maxAttrs = 64
	// maxParts counts nodes and attributes.
	maxParts = 1 << 21
)

// Tree is a parsed page.
type Tree struct {
	Root *html.Node
	memory
}

// Parse builds the tree of UTF-8 text, as a browser with or without scripts would. It returns nil if it gives up.
func Parse(text string, scripted bool) *Tree {
	if strings.Contains(text, "\x00") {
		return nil
	}
	if strings.Contains(text, "\r") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	b := builder{Tree: &Tree{}, scanner: scanner{rest: text}, scripted: scripted, quirks: true, allowance: min(len(text)+16, maxParts)}
	b.Root = b.newNode()
	b.Root.Type = html.DocumentNode
	b.open = append(make([]*html.Node, 0, 32), b.Root)
	for b.rest != "" && !b.gaveUp {
		b.scan()
		b.take()
	}
	if b.advanceTo(inBody); b.gaveUp {
		b.Release()
		return nil
	}
	return b.Tree
}

// phase is the part of the document that has been reached.
type phase uint8

const (
	atStart phase = iota
	beforeHTML
	beforeHead
	inHead
	afterHead
	inBody
	afterBody
	afterHTML
)

// builder puts the scanner's tokens in a tree.
type builder struct {
	*Tree
	scanner
	scripted, quirks bool
	phase            phase
	// open holds the document, and then the elements that have not ended.
	open []*html.Node
	// formatting is the standard's list of active formatting elements. Its markers are nil.
	formatting []*html.Node
	head, form *html.Node
	// allowance is how many more nodes and attributes may be made.
	allowance int
}

// take puts the current token in the tree.
func (b *builder) take() {
	switch {
	case b.gaveUp:
	case b.kind == html.DoctypeToken:
		b.doctype()
	case b.kind == html.CommentToken:
		b.comment()
	case b.phase < inBody:
		b.beforeBody()
	case b.top().Namespace != "":
		b.inSVG()
	case holdsOnlyTableParts(b.top().DataAtom):
		b.inTable()
	case b.kind == html.TextToken:
		b.bodyText()
	case b.kind == html.StartTagToken:
		b.bodyStart()
	default:
		b.bodyEnd()
	}
}

func (b *builder) comment() {
	parent := b.top()
	switch {
	case b.phase == afterBody:
		parent = b.open[1]
	case b.phase == afterHTML:
		parent = b.Root
	case parent.Namespace != "" && strings.HasPrefix(b.data, "[CDATA["):
		b.giveUp()
	}
	b.add(parent, html.CommentNode, b.data)
}

func (b *builder) top() *html.Node { return b.open[len(b.open)-1] }

func (b *builder) pop() { b.open = b.open[:len(b.open)-1] }

func (b *builder) spend(parts int) {
	if b.allowance -= parts; b.allowance < 0 {
		b.giveUp()
	}
}

func (b *builder) add(parent *html.Node, kind html.NodeType, data string) *html.Node {
	b.spend(1)
	n := b.newNode()
	n.Type, n.Data, n.Parent = kind, data, parent
	if last := parent.LastChild; last != nil {
		last.NextSibling, n.PrevSibling = n, last
	} else {
		parent.FirstChild = n
	}
	parent.LastChild = n
	return n
}

func (b *builder) addText(parent *html.Node, text string) {
	if last := parent.LastChild; last != nil && last.Type == html.TextNode {
		b.spend(len(last.Data) / 64) // for the copy
		last.Data += text
	} else if text != "" {
		b.add(parent, html.TextNode, text)
	}
}

func (b *builder) addElement(tag atom.Atom, name string, attrs []html.Attribute) *html.Node {
	b.spend(len(attrs))
	n := b.add(b.top(), html.ElementNode, name)
	n.DataAtom, n.Attr = tag, b.copyAttrs(attrs)
	return n
}

// addEmpty adds the current tag's element, and does not open it.
func (b *builder) addEmpty() *html.Node { return b.addElement(b.tag, b.data, b.attrs) }

// addRaw adds the current tag's element, with all up to its end tag as its text.
func (b *builder) addRaw() {
	n, text := b.addEmpty(), b.rawText()
	if n.DataAtom == atom.Title || n.DataAtom == atom.Textarea {
		text = charref.InText(text)
	}
	if n.DataAtom == atom.Textarea {
		text = withoutFirstBreak(text)
	}
	b.addText(n, text)
}

func (b *builder) push(n *html.Node) {
	if b.open = append(b.open, n); len(b.open) > maxDepth {
		b.giveUp()
	}
}

// start opens the current tag's element, and imply one whose tag was left out.
func (b *builder) start()              { b.push(b.addEmpty()) }
func (b *builder) imply(tag atom.Atom) { b.push(b.addElement(tag, tag.String(), nil)) }

// inScope returns the depth of the innermost open element of a tag, or 0 if there is none within
// the standard's scope, which the given bounds narrow.
func (b *builder) inScope(tag atom.Atom, bounds ...atom.Atom) int {
	for depth := len(b.open) - 1; depth > 0; depth-- {
		if open := b.open[depth].DataAtom; open == tag {
			return depth
		} else if boundsScope(open) || slices.Contains(bounds, open) {
			break
		}
	}
	return 0
}

// end ends the element that inScope finds, and reports whether there is one.
func (b *builder) end(tag atom.Atom, bounds ...atom.Atom) bool {
	depth := b.inScope(tag, bounds...)
	if depth > 0 {
		b.open = b.open[:depth]
	}
	return depth > 0
}

func (b *builder) inTemplate() bool {
	return slices.ContainsFunc(b.open, func(n *html.Node) bool { return n.DataAtom == atom.Template })
}
