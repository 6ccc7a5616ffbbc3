package product

import (
	"sort"
	"strings"

	"github.com/trawl/trawl/functions/internal/dom"
)

// place is what the elements around a node say of it.
type place uint8

const (
	elsewhere place = 1 << iota // in a menu, the basket or the list of other products
	linked                      // in a link to another page
	unseen                      // hidden by a style or a class
	notPrice                    // struck through, or a saving, an instalment or the like
	priced                      // named a price
	current                     // named the price of today
	regular                     // named the usual price, which is the price unless there is a current one
)

// What is near the name lies within so many bytes of text before and after it, and so many nodes.
const (
	nearBefore = 600
	nearAfter  = 4000
	nearNodes  = 4000
)

// findAnchor moves the anchor to the product's name, if the page shows that outside its headline.
func (r *reader) findAnchor() {
	name := r.Name
	if name == "" {
		name = r.facts.OG["title"]
	}
	if name == "" || r.anchor != dom.Root && likeness(words(name), words(r.tree.Visible(r.anchor))) >= 0.3 {
		return
	}
	if at := strings.Index(r.tree.Text, name); at >= 0 && (r.Name != "" || r.anchor == dom.Root) {
		r.anchor = r.nodeAt(at)
		clear(r.places)
	}
}

// nodeAt returns the text node that holds a byte of Tree.Text, or else the next one.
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

// placeOf looks at a node and the elements around it, up to the first that also holds the anchor.
func (r *reader) placeOf(id dom.ID) place {
	n := &r.tree.Nodes[id]
	if id == dom.Root || n.Tag == dom.Body || n.Tag == dom.Main || r.anchor != dom.Root && r.tree.Holds(id, r.anchor) {
		return 0
	}
	if n.Tag == dom.Text {
		return r.placeOf(n.Parent)
	}
	p, known := r.places[id]
	if !known {
		p = r.placeOf(n.Parent) | r.ownPlace(id)
		r.places[id] = p
	}
	return p
}

func (r *reader) ownPlace(id dom.ID) (p place) {
	switch r.tree.Nodes[id].Tag {
	case dom.Del, dom.S, dom.Strike:
		p = notPrice
	case dom.Nav, dom.Footer:
		p = elsewhere
	case dom.Header:
		if r.tree.Nodes[id].End <= r.anchor {
			p = elsewhere
		}
	case dom.Select:
		p = unseen
	case dom.A:
		if href := r.tree.Attr(id, "href"); href != "" && href[0] != '#' && !strings.HasPrefix(href, "javascript:") {
			p = linked
		}
	}
	if r.opensWithOthers(id) {
		p |= elsewhere
	}
	for name, value := range r.tree.Attrs(id) {
		switch value = value[:min(len(value), maxName)]; name {
		case "class", "id", "itemprop", "data-testid", "data-test":
			for class := range strings.FieldsSeq(value) {
				p |= classPlace(class)
			}
		case "style":
			if strings.Contains(value, "line-through") {
				p |= notPrice
			}
			if strings.Contains(value, "display:none") || strings.Contains(value, "display: none") {
				p |= unseen
			}
		}
	}
	// Words such as "unit" and "tax" also name the state of a whole panel.
	if len(r.tree.Visible(id)) > 80 {
		p &^= notPrice | priced | current | regular
	}
	return p
}

// opensWithOthers reports whether an element begins with a heading such as "You may also like".
func (r *reader) opensWithOthers(id dom.ID) bool {
	heading := id + 1
	if heading >= r.tree.Nodes[id].End || r.tree.Nodes[heading].Tag.Level() == 0 {
		return false
	}
	text := r.tree.Visible(heading)
	return len(text) < 80 && hasAnyWord(folded(text), otherProducts)
}
