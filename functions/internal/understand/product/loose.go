package product

import (
	"cmp"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/meta"
	"github.com/trawl/trawl/shared/number"
)

// readLooseProperties reads the properties that a template marks with no product around them: in the
// head, or near the name.
func (r markupReader) readLooseProperties() {
	if r.Price != "" && r.SKU != "" {
		return
	}
	from, to := r.near()
	for id := dom.ID(1); id < from && r.tree.Nodes[id].Tag != dom.Body; id++ {
		if r.tree.Nodes[id].Tag == dom.Meta {
			r.readLooseProperty(id)
		}
	}
	for id := from; id < to; id++ {
		r.readLooseProperty(id)
	}
}

func (r markupReader) readLooseProperty(id dom.ID) {
	name := r.tree.Attr(id, "itemprop")
	if name == "" && r.tree.Nodes[id].Tag == dom.Meta {
		name = r.tree.Attr(id, "name")
	}
	if name != "price" && name != "lowPrice" && name != "priceCurrency" && name != "sku" || r.placeOf(id)&(elsewhere|linked|notPrice|former) != 0 || r.isInOtherItem(id) {
		return
	}
	switch text := meta.Clip(cmp.Or(r.tree.Attr(id, "content"), r.tree.Visible(id)), maxName); name {
	case "sku":
		r.SKU = cmp.Or(r.SKU, code(text))
	case "priceCurrency":
		r.Currency = cmp.Or(r.Currency, number.CurrencyCode(text))
	default:
		r.setPrice(text, r.Currency)
	}
}

// isInOtherItem reports whether a node is in a product, or a charge, that does not hold the name.
func (r markupReader) isInOtherItem(id dom.ID) bool {
	const levels = 12
	for range levels {
		if id = r.tree.Nodes[id].Parent; r.tree.Holds(id, r.anchor) {
			break
		}
		if kind := r.tree.Attr(id, "itemtype"); kind != "" && !strings.HasSuffix(kind, "Offer") {
			return true
		}
	}
	return false
}
