package product

import (
	"slices"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/shared/number"
)

// stockReader gathers what a page shows of its stock.
type stockReader struct{ *view }

// read looks after the name, and then before it, where a column with the button may come.
func (r stockReader) read() stockSigns {
	from, to := r.near()
	signs := r.readRange(r.anchor+1, to)
	if signs&decisive == 0 {
		signs |= r.readRange(from, r.anchor)
	}
	return signs
}

// readRange gathers the signs in a range of nodes, as far as those that soon follow the first decisive
// one. A heading after the button begins another part of the page.
func (r stockReader) readRange(from, to dom.ID) (signs stockSigns) {
	const soon, afterButton, afterTag = 400, 120, 1500
	end := int32(len(r.tree.Text))
	for id := from; id < to && r.tree.Nodes[id].From <= end; id++ {
		n := &r.tree.Nodes[id]
		if signs&canBuy != 0 && n.Tag.Level() > 0 {
			break
		}
		sign := r.signAt(id)
		switch signs |= sign; {
		case sign == canBuy:
			end = min(end, n.To+afterButton)
		case sign == tagsSoldOut: // only the button tells whether it is shown
			end = min(end, n.To+afterTag)
		case sign&decisive != 0:
			end = min(end, n.From+soon)
		}
	}
	return signs
}

func (r stockReader) signAt(id dom.ID) (sign stockSigns) {
	ignored, text, n := elsewhere|unseen, r.caption(id), &r.tree.Nodes[id]
	switch i := slices.IndexFunc(soldOut, func(phrase string) bool { return text != "" && indexWord(text, phrase) >= 0 }); {
	case i >= 0:
		sign, ignored = r.soldOutSign(id, text, soldOut[i]), ignored|linked
	case r.isBuyButton(id, text):
		if sign = canBuy; r.isDisabled(id) {
			sign = cannotBuy
		}
	case n.Tag == dom.Select && !endsWithAny(r.tree.Attr(id, "name"), "quantity", "qty"), n.Tag == dom.Input && r.tree.Attr(id, "type") == "radio":
		sign, ignored = hasChoices, elsewhere
	case text == "":
	case hasAnyWord(text, onRequest):
		sign = onRequestOnly
	case hasAnyWord(text, notOnSale) && !r.isTag(id), slices.Contains(endings, strings.TrimRight(text, ".!")):
		sign, ignored = saysNotOnSale, ignored|linked
	case hasAnyWord(text, inStock) && !hasAnyWord(text, conditions) && !hasAnyWord(text, parts):
		sign = saysInStock
	}
	if sign == 0 || r.placeOf(id)&ignored != 0 {
		return 0
	}
	return sign
}

// soldOutSign judges a text that holds phrase, one of soldOut.
func (r stockReader) soldOutSign(id dom.ID, text, phrase string) stockSigns {
	switch {
	case hasAnyWord(text, parts):
		return 0
	case r.isTag(id):
		return tagsSoldOut
	case r.isOfWholeProduct(id, phrase):
		return saysSoldOut
	case hasAnyWord(text, conditions):
		return tagsSoldOut
	}
	return maybeSoldOut
}

// isOfWholeProduct reports whether the words before a phrase on its line, or in its item of a list,
// name nothing but the product or its price, and those after it no size or colour.
func (r stockReader) isOfWholeProduct(id dom.ID, phrase string) bool {
	const reach = 40
	n := &r.tree.Nodes[id]
	lead := r.tree.Text[max(0, n.From-reach):n.From]
	lead = lead[strings.LastIndexByte(lead, '\n')+1:]
	if item := &r.tree.Nodes[r.tree.Nodes[n.Parent].Parent]; item.Tag == dom.Li && n.From-item.From < reach {
		lead = r.tree.Text[item.From:n.From]
	}
	if a := number.FirstAmount(lead); a.Sign != "" || startsWithAny(folded(lead), addToBasket) {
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
func (r stockReader) isTag(id dom.ID) bool {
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
