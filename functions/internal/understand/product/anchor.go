package product

import (
	"cmp"
	"sort"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/meta"
)

// What is near the name lies within so many bytes of text before and after it, and so many nodes.
const (
	nearBefore = 600
	nearAfter  = 4000
	nearNodes  = 4000
)

// findAnchor moves the anchor to the product's name, if the page shows that outside its headline.
func (r *reader) findAnchor() {
	name := cmp.Or(r.Name, meta.Clip(r.facts.OG["title"], maxName), r.title)
	if r.anchor != dom.Root && likeness(words(name), words(r.tree.Visible(r.anchor))) >= 0.3 {
		return
	}
	if r.Name == "" && r.anchor != dom.Root && r.shownHint() > 0 { // a title may be the shop's slogan
		return
	}
	if id := cmp.Or(meta.Namesake(r.tree, name), meta.Namesake(r.tree, r.title)); id != dom.Root {
		r.moveAnchor(id)
	}
}

func (r *reader) moveAnchor(id dom.ID) {
	r.anchor = id
	clear(r.places)
}

// textAt returns the text node that holds a byte of Tree.Text.
func (r *reader) textAt(at int) dom.ID {
	id := r.nodeAt(at)
	for r.tree.Nodes[id].End > id+1 {
		id++
	}
	return id
}

// nodeAt returns the outermost node that begins with the text node that holds a byte of Tree.Text.
func (r *reader) nodeAt(at int) dom.ID {
	nodes := r.tree.Nodes
	// Only the ends of leaves are in order, so an element is judged by its first leaf.
	return dom.ID(min(len(nodes)-1, sort.Search(len(nodes), func(i int) bool {
		for int(nodes[i].End) > i+1 {
			i++
		}
		return int(nodes[i].To) > at
	})))
}

// near returns the range of nodes around the anchor.
func (r *reader) near() (from, to dom.ID) {
	at := int(r.tree.Nodes[r.anchor].From)
	from, to = max(r.anchor-nearNodes, 1), min(r.anchor+nearNodes, dom.ID(len(r.tree.Nodes)))
	if at > nearBefore {
		from = max(from, r.nodeAt(at-nearBefore))
	}
	return from, min(to, r.nodeAt(at+nearAfter)+1)
}
