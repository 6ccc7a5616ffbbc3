package maintext

import (
	"sort"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/maintext/outline"
)

// Content is the main content of a page.
type Content struct {
	// Text has a line to a block or a table row, and preformatted text as it was written. It is never
	// longer than the tree's text.
	Text string
	// Root is the lowest element that holds all of it, images included.
	Root dom.ID

	tree *dom.Tree
	// spans are the parts of the tree's text that Text is made of, in order.
	spans []outline.Span
}

func (c Content) root() dom.ID {
	if len(c.spans) == 0 {
		return dom.Root
	}
	nodes := c.tree.Nodes
	from, to := c.spans[0].From, c.spans[len(c.spans)-1].To
	for from < to && c.tree.Text[from] <= ' ' {
		from++
	}
	root := dom.Root
	for id := root + 1; id < nodes[root].End; {
		if n := &nodes[id]; n.Tag != dom.Text && n.From <= from && to <= n.To {
			root, id = id, id+1
		} else {
			id = n.End
		}
	}
	// Wrappers with no other text may hold images, and say that the text is a list, a table or code.
	outer := root
	for id := root; id != dom.Root && nodes[id].From == nodes[root].From && nodes[id].To == nodes[root].To; id = nodes[id].Parent {
		if c.framed(nodes[id].Parent, id) {
			outer = nodes[id].Parent
		}
	}
	return outer
}

// framed reports whether parent adds no text to child, but an image or a meaning.
func (c Content) framed(parent, child dom.ID) bool {
	nodes := c.tree.Nodes
	if nodes[parent].From != nodes[child].From || nodes[parent].To != nodes[child].To {
		return false
	}
	switch nodes[parent].Tag {
	case dom.Pre, dom.Table, dom.Ul, dom.Ol, dom.Dl, dom.Blockquote, dom.P, dom.A:
		return true
	}
	for _, beside := range [...][]dom.Node{nodes[parent+1 : child], nodes[nodes[child].End:nodes[parent].End]} {
		for i := range beside {
			if beside[i].Tag == dom.Img && !beside[i].Hidden {
				return true
			}
		}
	}
	return nodes[parent].Tag.Level() > 0
}

// Keeps reports whether a Text node, an img or an hr is part of the main content. The tree must
// not have been released.
func (c Content) Keeps(id dom.ID) bool {
	nodes := c.tree.Nodes
	n := &nodes[id]
	if n.Hidden || !c.tree.Holds(c.Root, id) {
		return false
	}
	if n.From < n.To {
		return c.overlaps(n.From, n.To)
	}
	// What has no text goes with the nearest element that has some, and an image outlives its caption.
	holder, from, to := n, n.From, n.To
	for at := id; at != c.Root && (holder.From == holder.To || holder.Tag == dom.Figure); holder = &nodes[at] {
		if holder.Tag == dom.Nav || holder.Tag == dom.Aside || holder.Tag == dom.Footer || holder.Tag == dom.Button {
			return false
		}
		if holder.From < holder.To {
			from, to = holder.From, holder.To
		}
		at = holder.Parent
	}
	if holder.From == holder.To {
		return true // the page has no text
	}
	return c.overlaps(max(from-nearby, holder.From), min(to+nearby, holder.To))
}

// nearby is how many bytes of dropped text may lie between an image and the content that it goes with.
const nearby = 200

// overlaps reports whether any of the given part of the tree's text is kept.
func (c Content) overlaps(from, to int32) bool {
	i := sort.Search(len(c.spans), func(i int) bool { return c.spans[i].To > from })
	return i < len(c.spans) && c.spans[i].From < to
}
