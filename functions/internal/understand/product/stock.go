package product

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/shared/insight"
)

// availability reads a value of schema.org or Open Graph. What can be ordered counts as in stock,
// though it ships later: PreOrder and BackOrder too.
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

// stockSigns is what a page shows of its stock.
type stockSigns uint8

const (
	canBuy       stockSigns = 1 << iota // a button to buy that can be pressed
	saysInStock                         // words that say so
	saysSoldOut                         // of the product, in so many words
	maybeSoldOut                        // with other words, which may name one size
	tagsSoldOut                         // on a badge or an option, which templates hold ready and hide by a style sheet
)

// availability lets the page's words outrank its button, which many shops never disable. Where the
// words are unclear or disagree, it is "".
func (s stockSigns) availability() string {
	switch {
	case s == 0, s&saysSoldOut != 0 && s&saysInStock != 0, s&^tagsSoldOut == maybeSoldOut|canBuy:
		return ""
	case s&saysSoldOut != 0, s&(canBuy|saysInStock) == 0:
		return insight.OutOfStock
	}
	return insight.InStock
}

// readShownStock looks after the name, and then before it, where a column with the button may come.
func (r *reader) readShownStock() {
	if r.Availability != "" {
		return
	}
	from, to := r.near()
	signs := r.readStock(r.anchor+1, to)
	if signs == 0 {
		signs = r.readStock(from, r.anchor)
	}
	if r.isOnRequest { // the button then asks for an offer
		signs &^= canBuy
	}
	r.Availability = signs.availability()
}

// readStock gathers the first sign in a range of nodes, and those that soon follow. A heading after
// the button begins another part of the page.
func (r *reader) readStock(from, to dom.ID) (signs stockSigns) {
	const soon, afterButton = 400, 120
	end := int32(len(r.tree.Text))
	for id := from; id < to && r.tree.Nodes[id].From <= end; id++ {
		n := &r.tree.Nodes[id]
		if signs&canBuy != 0 && n.Tag.Level() > 0 {
			break
		}
		text := r.caption(id)
		if text == "" {
			continue
		}
		r.isOnRequest = r.isOnRequest || r.Price == "" && hasAnyWord(text, onRequest) && r.placeOf(id)&(elsewhere|unseen) == 0
		sign := r.stockSign(id, text)
		if signs |= sign; sign == canBuy {
			end = min(end, n.To+afterButton)
		} else if sign != 0 {
			end = min(end, n.From+soon)
		}
	}
	return signs
}

func (r *reader) stockSign(id dom.ID, text string) (sign stockSigns) {
	ignored := elsewhere | unseen
	switch i := slices.IndexFunc(soldOut, func(phrase string) bool { return indexWord(text, phrase) >= 0 }); {
	case i >= 0:
		ignored |= linked
		if sign = maybeSoldOut; r.isTag(id) || hasAnyWord(text, notOfStock) {
			sign = tagsSoldOut
		} else if r.isOfWholeProduct(id, soldOut[i]) {
			sign = saysSoldOut
		}
	case hasAnyWord(text, addToBasket) && !r.isDisabled(id):
		sign = canBuy
	case hasAnyWord(text, inStock) && !hasAnyWord(text, notOfStock):
		sign = saysInStock
	}
	if sign == 0 || r.placeOf(id)&ignored != 0 {
		return 0
	}
	return sign
}

// isOfWholeProduct reports whether the words before a phrase on its line, or in its item of a list,
// name nothing but the product or its price, and those after it no size or colour.
func (r *reader) isOfWholeProduct(id dom.ID, phrase string) bool {
	const reach = 40
	n := &r.tree.Nodes[id]
	lead := r.tree.Text[max(0, n.From-reach):n.From]
	lead = lead[strings.LastIndexByte(lead, '\n')+1:]
	if item := &r.tree.Nodes[r.tree.Nodes[n.Parent].Parent]; item.Tag == dom.Li && n.From-item.From < reach {
		lead = r.tree.Text[item.From:n.From]
	}
	if a := firstAmount(lead); a.sign != "" || startsWithAny(folded(lead), addToBasket) {
		lead = ""
	}
	before, after, _ := strings.Cut(r.caption(id), phrase)
	if end := strings.IndexAny(after, ".,!-–("); end >= 0 {
		after = after[:end]
	}
	return !slices.ContainsFunc(words(lead+" "+before+" "+after), func(word string) bool { return !slices.Contains(aboutTheProduct, word) })
}

// isTag reports whether a node is in a badge, in one of the options to choose from, or in what a
// script shows when it applies.
func (r *reader) isTag(id dom.ID) bool {
	for range 3 {
		if id = r.tree.Nodes[id].Parent; r.tree.Holds(id, r.anchor) {
			break
		}
		if r.tree.Nodes[id].Tag == dom.Label {
			return true
		}
		for name, value := range r.tree.Attrs(id) {
			isName := name == "class" || name == "id"
			if name == "x-show" || name == "v-if" || name == "v-show" || name == "ng-if" || name == "ng-show" || name == "aria-hidden" && value == "true" ||
				isName && slices.ContainsFunc(words(value), func(word string) bool { return slices.Contains(tagNames, word) }) {
				return true
			}
		}
	}
	return false
}

var tagNames = []string{"badge", "badges", "swatch", "swatches", "variant", "variants", "variation", "option", "options", "size", "sizes", "tooltip", "hidden", "sr", "modal", "popup"}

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
