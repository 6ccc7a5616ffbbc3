package product

import (
	"sort"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/meta"
	"github.com/trawl/trawl/shared/weburl"
)

// What is near the name lies within so many bytes of text before and after it, and so many nodes.
const (
	nearBefore = 600
	nearAfter  = 4000
	nearNodes  = 4000
)

// view is a page as it is seen from the product's name.
type view struct {
	// listed are the titles of other pages, which may read like a button.
	listed dom.Titles

	tree          *dom.Tree
	facts         *meta.Facts
	title         string
	address, base weburl.URL
	// anchor is where the page shows the product's name. What is near it is about the product.
	anchor dom.ID
	// struck holds the classes that the page's own style sheets strike through.
	struck map[string]bool
	// places remembers placeOf.
	places map[dom.ID]place
}

func newView(tree *dom.Tree, facts *meta.Facts, title string, address, base weburl.URL) *view {
	return &view{
		tree: tree, facts: facts, title: meta.Clip(title, maxName), address: address, base: base,
		anchor: facts.Headline, struck: struckClasses(tree), places: map[dom.ID]place{},
	}
}

// from returns the page as it is seen from another node.
func (v *view) from(id dom.ID) *view {
	other := *v
	other.anchor, other.places = id, map[dom.ID]place{}
	return &other
}

// textAt returns the text node that holds a byte of Tree.Text.
func (v *view) textAt(at int) dom.ID {
	id := v.nodeAt(at)
	for v.tree.Nodes[id].End > id+1 {
		id++
	}
	return id
}

// nodeAt returns the outermost node that begins with the text node that holds a byte of Tree.Text.
func (v *view) nodeAt(at int) dom.ID {
	nodes := v.tree.Nodes
	// Only the ends of leaves are in order, so an element is judged by its first leaf.
	return dom.ID(min(len(nodes)-1, sort.Search(len(nodes), func(i int) bool {
		for int(nodes[i].End) > i+1 {
			i++
		}
		return int(nodes[i].To) > at
	})))
}

// near returns the range of nodes around the anchor.
func (v *view) near() (from, to dom.ID) {
	at := int(v.tree.Nodes[v.anchor].From)
	from, to = max(v.anchor-nearNodes, 1), min(v.anchor+nearNodes, dom.ID(len(v.tree.Nodes)))
	if at > nearBefore {
		from = max(from, v.nodeAt(at-nearBefore))
	}
	return from, min(to, v.nodeAt(at+nearAfter)+1)
}
