// Package markdown writes a page's main content as GitHub Flavored Markdown.
//
// The page's text stays text: whatever a parser would take for markup is escaped, and no HTML is
// written. Time and size are linear in the size of the page.
//
// html-to-markdown v2.5.2 needs a second tree of the page. With parsing, it took 6.6 ms of CPU a page
// on 60 saved articles, where this package takes 0.9 ms.
package markdown

import (
	"math"
	"strconv"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/shared/weburl"
)

// Of returns the Markdown of the texts, images and rules under root that keeps accepts. Links are
// resolved against base.
func Of(tree *dom.Tree, root dom.ID, keeps func(dom.ID) bool, base weburl.URL) string {
	c := converter{tree: tree, root: root, keeps: keeps, base: base, urlBytes: maxGrowth*tree.Size() + allowance}
	c.limit = 2 * c.urlBytes
	if c.convert(); c.full() {
		c = converter{tree: tree, root: root, keeps: keeps, plain: true, blocks: blocks{limit: math.MaxInt}}
		c.convert()
	}
	return string(c.out)
}

// A short reference can stand for a long URL, and a short row or line for many cells or indents.
// Links get this many times the page's size, and the rest as much again.
const (
	maxGrowth = 2
	allowance = 256 << 10
)

func (c *converter) convert() {
	c.out = make([]byte, 0, len(c.tree.Visible(c.root))*5/4)
	c.node(enclosing(c.tree, c.root), setting{})
	c.endBlock()
}

// enclosing returns the table or code block that root is only a part of, or else root.
func enclosing(tree *dom.Tree, root dom.ID) dom.ID {
	for isRowOrGroup(tree.Nodes[root].Tag) {
		root = tree.Nodes[root].Parent
	}
	for id := root; id != dom.Root; id = tree.Nodes[id].Parent {
		if isPreformatted(tree.Nodes[id].Tag) {
			root = id
		}
	}
	return root
}

// converter walks the tree, whose depth is bounded.
type converter struct {
	tree  *dom.Tree
	root  dom.ID
	keeps func(dom.ID) bool
	base  weburl.URL

	blocks
	line line
	// textEnd is where, in the tree's text, the last text that was taken ends.
	textEnd int32
	// urlBytes is what is left for URLs. Beyond it, links are plain text and images are left out.
	urlBytes int
	// plain is set to write only paragraphs, for a page whose structure would take too much room.
	plain bool
	// lastImage is the address of the last one written.
	lastImage string
	// math is what typesetsMath has found, if it has been asked.
	math *bool
}

// setting is what the elements around a node make of it.
type setting struct {
	marks mark
	link  string
	code  bool
	// flat is set in a heading or a table's cell, which must stay on one line.
	flat bool
}

func (c *converter) kept(id dom.ID) bool { return c.tree.Holds(c.root, id) && c.keeps(id) }

func (c *converter) children(id dom.ID, s setting) {
	for child := range c.tree.Children(id) {
		c.node(child, s)
	}
}

func (c *converter) node(id dom.ID, s setting) {
	n := &c.tree.Nodes[id]
	switch {
	case n.Hidden || n.Role == dom.Repeated || c.full():
	case n.Tag == dom.Text:
		if n.From < n.To && c.kept(id) {
			c.text(n, c.tree.Visible(id), s)
		}
	case n.Tag == dom.Sup && c.exponent(id, s):
	case n.Tag == dom.Img:
		c.image(id, s)
	case !s.flat && (n.Tag.IsBlock() || n.Tag == dom.Td || n.Tag == dom.Th):
		c.block(id, s)
	default:
		c.children(id, c.within(id, s))
	}
}

// text adds what a node is to read as.
func (c *converter) text(n *dom.Node, text string, s setting) {
	// Preformatted text keeps the space at its ends, which OneLine takes off.
	c.line.spaced = c.line.spaced || n.From > c.textEnd || c.tree.Text[n.From] <= ' '
	if n.Role == dom.Formula || n.Role == dom.DisplayFormula {
		c.formula(text, n.Role == dom.DisplayFormula, s)
	} else {
		c.prose(dom.OneLine(text), s)
	}
	c.textEnd, c.line.spaced = n.To, c.line.spaced || c.tree.Text[n.To-1] <= ' '
}

// exponent adds a sup as one piece, and reports whether the tree sets it apart from its base.
func (c *converter) exponent(id dom.ID, s setting) bool {
	const longest = 32
	n := &c.tree.Nodes[id]
	if n.From == n.To || n.To-n.From > longest || n.End-id > longest {
		return false
	}
	var raised strings.Builder
	if c.tree.Typeset(&raised, n.From, n.To); raised.String() == c.tree.Visible(id) {
		return false
	}
	for inner := id + 1; inner < n.End; inner++ {
		if part := &c.tree.Nodes[inner]; part.Tag == dom.A {
			s = c.within(inner, s)
		} else if part.Tag == dom.Text && part.From < part.To && !c.kept(inner) {
			return false
		}
	}
	c.text(n, raised.String(), s)
	return true
}

// within returns the setting of an inline element's content.
func (c *converter) within(id dom.ID, s setting) setting {
	switch c.tree.Nodes[id].Tag {
	case dom.B, dom.Strong:
		s.marks |= strong
	case dom.I, dom.Em, dom.Cite, dom.Dfn, dom.Var:
		s.marks |= emphasis
	case dom.Del, dom.S, dom.Strike:
		s.marks |= struck
	case dom.Code, dom.Kbd, dom.Samp, dom.Tt, dom.Pre:
		s.code = true
	case dom.A:
		s.link = c.linkTarget(id)
	}
	return s
}

func (c *converter) block(id dom.ID, s setting) {
	tag := c.tree.Nodes[id].Tag
	if tag == dom.Br {
		c.endLine()
		return
	}
	c.endBlock()
	switch {
	case c.plain:
		c.children(id, s)
	case tag.Level() > 0:
		c.heading(id, s)
	case isPreformatted(tag):
		c.codeBlock(id)
	case tag == dom.Hr:
		if c.kept(id) {
			c.writeLine("***") // after a bullet, dashes would swallow it
		}
	case tag == dom.Table:
		c.table(id, s)
	case tag == dom.Ul, tag == dom.Ol, tag == dom.Menu, tag == dom.Dir:
		c.list(id, s)
	case tag == dom.Blockquote:
		c.contain(container{marker: "> "}, id, s)
	case tag == dom.Dt:
		s.marks |= strong
		c.children(id, s)
	default:
		c.children(id, s)
	}
	c.endBlock()
}

func (c *converter) heading(id dom.ID, s setting) {
	s.marks &^= strong
	c.writeHeading(c.tree.Nodes[id].Tag.Level(), c.flatten(id, s))
}

// Titled returns Markdown with a title above it.
func Titled(title, markdown string) string {
	c := converter{blocks: blocks{limit: math.MaxInt}}
	c.line.addText(dom.OneLine(title), setting{})
	if c.writeHeading(1, c.line.take()); len(c.out) > 0 && markdown != "" {
		c.out = append(c.out, '\n')
	}
	return string(c.out) + markdown
}

func (c *converter) writeHeading(level int, text string) {
	if text == "" {
		return
	}
	if last := len(text) - 1; text[last] == '#' { // or it would close the heading
		text = text[:last] + `\#`
	}
	c.writeLine("######"[:level] + " " + text)
}

// flatten returns an element's content as one line.
func (c *converter) flatten(id dom.ID, s setting) string {
	s.flat = true
	c.children(id, s)
	return c.line.take()
}

// maxStart keeps the numbers of a list within the nine digits that Markdown allows.
const maxStart = 100_000_000

func (c *converter) list(id dom.ID, s setting) {
	number, err := strconv.Atoi(c.tree.Attr(id, "start"))
	if err != nil || number < 0 || number > maxStart {
		number = 1
	}
	for child := range c.tree.Children(id) {
		if n := &c.tree.Nodes[child]; n.Tag != dom.Li || n.Hidden {
			c.node(child, s)
			continue
		}
		item := container{marker: "- ", list: id + 1}
		if c.tree.Nodes[id].Tag == dom.Ol {
			item.marker = strconv.Itoa(number) + ". "
			number++
		}
		c.contain(item, child, s)
	}
}

// contain writes an element's content within a quote or a list item.
func (c *converter) contain(box container, id dom.ID, s setting) {
	c.endBlock()
	depth := len(c.open)
	if depth < maxNesting {
		c.open = append(c.open, box)
	}
	c.children(id, s)
	c.endBlock()
	c.open = c.open[:depth]
}

// endLine ends a line of a paragraph. An empty one ends the paragraph.
func (c *converter) endLine() {
	text := c.line.take()
	if text == "" {
		c.inBlock = false
		return
	}
	if c.inBlock {
		c.out = append(c.out[:len(c.out)-1], "  \n"...)
	}
	c.writeLine(escapeStart(text))
}

func (c *converter) endBlock() {
	c.endLine()
	c.inBlock = false
}
