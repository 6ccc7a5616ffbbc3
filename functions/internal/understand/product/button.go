package product

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/meta"
)

// caption returns a short text or an input's label, folded, and "" for any other node.
func (v *view) caption(id dom.ID) (text string) {
	const longest = 80
	if n := &v.tree.Nodes[id]; n.Tag == dom.Text {
		text = v.tree.Visible(id)
	} else if n.Tag == dom.Input && !n.Hidden && v.tree.Attr(id, "type") != "hidden" {
		text = cmp.Or(v.tree.Attr(id, "value"), v.tree.Attr(id, "alt"))
	}
	if len(text) < len("buy") || len(text) > longest {
		return ""
	}
	return folded(text)
}

// isDisabled reports whether a node is a button's text, or the button, and that cannot be pressed.
func (v *view) isDisabled(id dom.ID) bool {
	for range 4 {
		if _, disabled := v.tree.Lookup(id, "disabled"); disabled || v.tree.Attr(id, "aria-disabled") == "true" || dom.HasWord(v.tree.Attr(id, "class"), "disabled") {
			return true
		}
		id = v.tree.Nodes[id].Parent
	}
	return false
}

// isBuyButton reports whether a node, whose caption is given, is a button to buy or the text of one.
// Its attributes tell so in any language.
func (v *view) isBuyButton(id dom.ID, caption string) bool {
	if caption != "" && (hasAnyWord(caption, addToBasket) || slices.Contains(buyWords, caption) && v.isInButton(id)) {
		return !v.listed.Has(v.tree, id)
	}
	n := &v.tree.Nodes[id]
	if n.Hidden || n.Tag != dom.Button && (n.Tag != dom.Input || v.tree.Attr(id, "type") != "submit") {
		return false
	}
	for _, name := range [...]string{"id", "class", "name", "aria-label", "title"} {
		if text := v.tree.Attr(id, name); slices.ContainsFunc(strings.Fields(text[:min(len(text), maxName)]), namesBuying) || hasAnyWord(folded(text[:min(len(text), maxCode)]), addToBasket) {
			// Shops keep the button's name when they change what it says.
			says := folded(meta.Clip(v.tree.Visible(id), maxName)) + caption
			return !hasAnyWord(says, soldOut) && !hasAnyWord(says, notOnSale) && !slices.Contains(endings, says)
		}
	}
	return false
}

func namesBuying(name string) bool {
	return endsWithAny(name, "addtocart", "addtocartbutton", "addtocartbtn", "addtobasket", "addtobag", "addcart", "buynow", "buybutton", "btnbuy")
}

func (v *view) isInButton(id dom.ID) bool {
	for range 3 {
		if tag := v.tree.Nodes[id].Tag; tag == dom.Button || tag == dom.Input || tag == dom.A {
			return true
		}
		id = v.tree.Nodes[id].Parent
	}
	return false
}

// buyButtons returns the page's first n buttons to buy, but for those of other products.
func (v *view) buyButtons(n int) (found []dom.ID) {
	for id := dom.ID(1); int(id) < len(v.tree.Nodes) && len(found) < n; id++ {
		if text := v.caption(id); v.isBuyButton(id, text) && (text == "" || startsWithAny(text, addToBasket) || v.isInButton(id)) && v.placeOf(id)&(elsewhere|unseen) == 0 {
			found = append(found, id)
			id = v.tree.Nodes[id].End - 1
		}
	}
	return found
}
