package product

import (
	"cmp"
	"strings"

	"github.com/trawl/trawl/functions/internal/dom"
	"github.com/trawl/trawl/shared/insight"
)

// availability reads a value of schema.org or Open Graph. What can be ordered counts as in stock.
func availability(text string) string {
	text = strings.ToLower(text[strings.LastIndexAny(text, "/:")+1:])
	switch strings.ReplaceAll(strings.ReplaceAll(text, " ", ""), "_", "") {
	case "instock", "limitedavailability", "onlineonly", "instoreonly", "madetoorder", "preorder", "presale", "backorder", "availablefororder":
		return insight.InStock
	case "outofstock", "soldout", "discontinued", "oos":
		return insight.OutOfStock
	}
	return ""
}

// readShownStock looks after the name, and then before it, where a column with the button may come.
func (r *reader) readShownStock() {
	if r.Availability != "" {
		return
	}
	from, to := r.near()
	if r.readStock(r.anchor+1, to); r.Availability == "" {
		r.readStock(from, r.anchor)
	}
}

// readStock goes by the first words on stock in a range of nodes. A button to buy that soon follows
// "sold out" overrules it, since that is then said of one size, or is a badge that a style sheet hides.
func (r *reader) readStock(from, to dom.ID) {
	const soon = 400
	var soldOutAt int32
	for id := from; id < to; id++ {
		n := &r.tree.Nodes[id]
		if r.Availability != "" && n.From > soldOutAt+soon {
			return
		}
		switch text := r.caption(id); {
		case text == "":
		case hasAnyWord(text, soldOut):
			if r.Availability == "" && r.placeOf(id)&(elsewhere|unseen|linked) == 0 {
				r.Availability, soldOutAt = insight.OutOfStock, n.From
			}
		case hasAnyWord(text, addToBasket) && !r.isDisabled(id),
			r.Availability == "" && hasAnyWord(text, inStock) && !hasAnyWord(text, []string{"back", "when", "wieder", "nouveau", "retour"}):
			if r.placeOf(id)&(elsewhere|unseen) == 0 {
				r.Availability = insight.InStock
				return
			}
		}
	}
}

// caption returns a short text or an input's label, folded, and "" for any other node.
func (r *reader) caption(id dom.ID) (text string) {
	const longest = 80
	if n := &r.tree.Nodes[id]; n.Tag == dom.Text {
		text = r.tree.Visible(id)
	} else if n.Tag == dom.Input && !n.Hidden && r.tree.Attr(id, "type") != "hidden" {
		text = cmp.Or(r.tree.Attr(id, "value"), r.tree.Attr(id, "alt"))
	}
	if len(text) < len("품절") || len(text) > longest {
		return ""
	}
	return folded(text)
}

// isDisabled reports whether a node is a button's text, or the button, and that cannot be pressed.
func (r *reader) isDisabled(id dom.ID) bool {
	for range 4 {
		if _, disabled := r.tree.Lookup(id, "disabled"); disabled || dom.HasWord(r.tree.Attr(id, "class"), "disabled") {
			return true
		}
		id = r.tree.Nodes[id].Parent
	}
	return false
}
