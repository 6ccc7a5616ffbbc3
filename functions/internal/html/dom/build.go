package dom

import (
	"strings"

	"github.com/trawl/trawl/shared/charref"
)

// maxDepth bounds every walk up the tree. Elements that would be deeper are left empty, and what
// they hold follows them, as in browsers.
const maxDepth = 256

// MaxNodes bounds a tree's memory, which for a page of nothing but tags is many times its size.
const MaxNodes = 1_000_000

// maxAttrs bounds every search among an element's attributes. Later ones are dropped.
const maxAttrs = 256

// builder turns tokens into nodes.
type builder struct {
	*Tree
	layout
	options Options

	// opens counts the open elements by tag, and excess those that were too deep to be opened.
	opens  [256]int16
	excess int
	// preformatted counts the open elements that keep white space.
	preformatted int
	// textless is the first node that no text has followed yet.
	textless ID
	// struckEnd is where the last text that is struck out ends.
	struckEnd int
	// nextArrow is where "-->" next is, if that is known.
	nextArrow int
	// frameDepth is how many elements are open around a frame's body, or 0 outside one.
	frameDepth int

	// headings counts the open ones.
	headings int
	// watches are those of open elements, from the outermost in.
	watches []watch
	// drawing is the watch of the last formula, and drawingEnd the first node after it.
	drawing    watch
	drawingEnd ID
	// inRows is set within code that is drawn in rows, and codeEnd is where the last search for "</code>" ended.
	inRows  bool
	codeEnd int
	grid    grid
}

// opened is an element whose end has not been met.
type opened struct {
	id  ID
	tag Tag
	// ended is set if its end tag came inside a block that it holds. It ends with that block.
	ended bool
	// watched is set if it has a watch, and spans if it may be a cell that covers several.
	watched, spans bool
	styling        styling
}

func (b *builder) begin() {
	b.Nodes, b.open = append(b.Nodes, Node{}), append(b.open, opened{})
}

func (b *builder) end() {
	b.popTo(0)
	b.buf = b.buf[:b.textEnd]
}

func (b *builder) top() *Node { return &b.Nodes[b.open[len(b.open)-1].id] }

// add appends a node with no content to the open element.
func (b *builder) add(tag Tag, source, attrs span) *Node {
	id, parent, at := ID(len(b.Nodes)), b.open[len(b.open)-1].id, int32(b.textEnd)
	above := &b.Nodes[parent]
	b.Nodes = append(b.Nodes, Node{
		Tag: tag, Hidden: above.Hidden, Foreign: above.Foreign && !above.Tag.is(holdsHTML) || tag == SVG,
		Parent: parent, End: id + 1, From: at, To: at, source: source, attrs: attrs,
	})
	return &b.Nodes[id]
}

func (b *builder) text(from, to int, escaped bool) {
	if from == to {
		return
	}
	text, hidden := b.doc[from:to], b.top().Hidden
	if b.preformatted == 0 && !hidden && skipSpace(text, 0) == len(text) {
		b.separate(word)
		return
	}
	if !hidden && b.top().Tag == Head {
		b.popTo(len(b.open) - 1)
	}
	n := b.add(Text, span{int32(from), int32(to)}, span{})
	if hidden {
		return
	}
	if escaped {
		text = charref.InText(text)
	}
	if b.inRows {
		if text = inRow(text); text == "" {
			return
		}
	}
	if first := skipSpace(text, 0); first < len(text) && text[first]-'0' < 10 {
		b.suspectGutter(text)
	}
	b.place(n, b.write(text, b.preformatted > 0))
}

// place gives the last node the text that has just been written from start.
func (b *builder) place(n *Node, start int) {
	if start >= b.textEnd {
		return
	}
	n.From, n.To = int32(start), int32(b.textEnd)
	for i := len(b.open) - 1; i >= 0 && b.open[i].id >= b.textless; i-- {
		b.Nodes[b.open[i].id].From = n.From
	}
	b.textless = ID(len(b.Nodes))
}

// start adds an element whose content begins at the given place, and reports whether that is raw text.
func (b *builder) start(tag Tag, name, attrs span, content int, selfClosing bool) (rawText bool) {
	if (tag == HTML || tag == Body) && b.opens[tag] > 0 || tag == Head && b.opens[Head]+b.opens[Body] > 0 {
		return false
	}
	b.makeWay(tag)
	if (tag == Td || tag == Th) && b.inGrid() {
		b.repeatCells()
	}
	n := b.add(tag, name, attrs)
	id := n.End - 1
	o := opened{id: id, tag: tag}
	if !n.Hidden {
		c := b.cuesOf(attrs)
		if n.Hidden = c.hides && (b.hides(id) || b.StyledAway(id)); !n.Hidden {
			if s := b.suspect(id, tag, &c); s != unsuspected && len(b.open) < maxDepth {
				o.watched = b.watch(id, s)
			}
			if o.spans = c.spans; tag == Code || (tag == Div || tag == Table) && attrs.to > attrs.from {
				o.styling = b.stylingOf(tag, &c, content)
			}
			b.separate(tags[tag].traits)
		}
		if !n.Hidden && (tag == Td || tag == Th) {
			b.cells++
		}
		// Shops set a new price beside the old one with no space between.
		if (tag == Ins || tag == Span) && b.struckEnd == b.textEnd || n.Foreign && tag == Other && b.slice(name) == "text" {
			b.separate(word)
		}
		n.Hidden = n.Hidden || tag.is(unseen) || tag == Noscript && b.options.Scripted || tag == Desc && n.Foreign
	}
	// HTML ignores the slash in <script/>; XML, and so SVG, does not.
	if tag.is(void) || selfClosing && (b.options.XML || n.Foreign || (tag == Other || tag == Math) && b.inFormula()) {
		if o.watched {
			b.judge()
		}
		return false
	}
	rawText = tag.is(raw) && (!n.Foreign || tag != Title)
	if len(b.open) >= maxDepth && (len(b.open) > maxDepth || !tag.is(raw|unseen)) && !rawText {
		b.excess++
		return false
	}
	b.open = append(b.open, o)
	if b.opens[tag]++; tag.is(verbatim) || o.styling != unstyled {
		b.preformatted++
		b.inRows = b.inRows || o.styling == inRows
	}
	if tag.Level() > 0 {
		b.headings++
	}
	return rawText
}

// hides reports whether an element's hidden attribute keeps its content from a reader.
func (b *builder) hides(id ID) bool {
	value, hidden := b.Lookup(id, "hidden")
	// A whole page is hidden only until it has loaded.
	if tag := b.Nodes[id].Tag; !hidden || tag == HTML || tag == Head || tag == Body {
		return false
	}
	if !b.options.literal && b.IsFold(id) {
		return false
	}
	// An until-found section is merely folded, like <details>. React streams a page's content in
	// hidden parts named S:0, S:1 and so on, which its script then moves into place.
	return !strings.EqualFold(value, "until-found") && !strings.HasPrefix(b.Attr(id, "id"), "S:")
}

// popTo ends the open elements from the given depth down, and any above that only waited for them.
func (b *builder) popTo(depth int) {
	for b.excess = 0; len(b.open) > depth || len(b.open) > 0 && b.open[len(b.open)-1].ended; {
		last := b.open[len(b.open)-1]
		isCell := (last.tag == Td || last.tag == Th) && !b.Nodes[last.id].Hidden
		if isCell && last.id >= b.textless && !b.options.literal {
			b.labelIcons(last.id)
		} else if last.tag == Tr {
			b.endRow()
		}
		b.open = b.open[:len(b.open)-1]
		n := &b.Nodes[last.id]
		n.End, n.To = ID(len(b.Nodes)), max(n.From, int32(b.textEnd))
		if b.opens[last.tag]--; last.tag.is(verbatim) {
			b.preformatted--
		}
		if !n.Hidden {
			b.separate(tags[last.tag].traits)
		}
		if n.From < n.To && (last.tag == Del || last.tag == S || last.tag == Strike) {
			b.struckEnd = b.textEnd
		}
		switch {
		case last.styling != unstyled:
			b.endStyled(last.id, last.styling)
		case last.tag == Sup:
			b.noteRaised(n)
		case last.tag.Level() > 0:
			b.headings--
		}
		if last.watched {
			b.judge()
		}
		if isCell && (last.spans || len(b.grid.above) > 0) {
			b.endCell(last)
		}
	}
}
