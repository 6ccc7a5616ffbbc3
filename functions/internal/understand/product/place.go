package product

import (
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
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
			if p&unseen != 0 && isShownWhenWide(value) {
				p &^= unseen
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
