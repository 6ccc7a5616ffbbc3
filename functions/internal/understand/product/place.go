package product

import (
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// place is what the elements around a node say of it.
type place uint16

const (
	elsewhere place = 1 << iota // in a menu, the basket or the list of other products
	linked                      // in a link to another page
	unseen                      // hidden by a style or a class
	notPrice                    // a saving, an instalment or the like
	former                      // struck through, or named an earlier or a recommended price
	priced                      // named a price
	current                     // named the price of today
	regular                     // named the usual price, which is the price unless there is a current one

	// aside is what the page does not show as part of this product.
	aside = elsewhere | linked | unseen
)

// placeOf looks at a node and the elements around it, up to the first that also holds the anchor.
func (v *view) placeOf(id dom.ID) place {
	n := &v.tree.Nodes[id]
	if id == dom.Root || n.Tag == dom.Body || n.Tag == dom.Main || v.anchor != dom.Root && v.tree.Holds(id, v.anchor) {
		return 0
	}
	if n.Tag == dom.Text {
		return v.placeOf(n.Parent)
	}
	p, known := v.places[id]
	if !known {
		p = v.placeOf(n.Parent) | v.ownPlace(id)
		v.places[id] = p
	}
	return p
}

func (v *view) ownPlace(id dom.ID) (p place) {
	switch v.tree.Nodes[id].Tag {
	case dom.Del, dom.S, dom.Strike:
		p = former
	case dom.Nav, dom.Footer:
		p = elsewhere
	case dom.Header:
		if v.tree.Nodes[id].End <= v.anchor {
			p = elsewhere
		}
	case dom.Select:
		p = unseen
	case dom.A:
		if href := v.tree.Attr(id, "href"); href != "" && href[0] != '#' && !strings.HasPrefix(href, "javascript:") {
			p = linked
		}
	}
	if v.opensWithOthers(id) {
		p |= elsewhere
	}
	for name, value := range v.tree.Attrs(id) {
		switch value = value[:min(len(value), maxName)]; name {
		case "class", "id", "itemprop", "data-testid", "data-test":
			for class := range strings.FieldsSeq(value) {
				if p |= classPlace(class); v.struck[class] {
					p |= former
				}
			}
			if p&unseen != 0 && isShownWhenWide(value) {
				p &^= unseen
			}
		case "style":
			if strings.Contains(strings.ToLower(value), "line-through") {
				p |= former
			}
			if strings.Contains(value, "display:none") || strings.Contains(value, "display: none") {
				p |= unseen
			}
		default:
			if value == "true" && strings.HasSuffix(name, "strike") {
				p |= former
			}
		}
	}
	// Words such as "unit" and "tax" also name the state of a whole panel.
	if len(v.tree.Visible(id)) > 80 {
		p &^= notPrice | former | priced | current | regular
	}
	return p
}

// opensWithOthers reports whether an element begins with a heading such as "You may also like".
func (v *view) opensWithOthers(id dom.ID) bool {
	heading := id + 1
	if heading >= v.tree.Nodes[id].End || v.tree.Nodes[heading].Tag.Level() == 0 {
		return false
	}
	text := v.tree.Visible(heading)
	return len(text) < 80 && hasAnyWord(folded(text), otherProducts)
}
