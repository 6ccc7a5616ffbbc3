package product

import (
	"strings"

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
type stockSigns uint16

const (
	canBuy        stockSigns = 1 << iota // a button to buy that can be pressed
	cannotBuy                            // one that cannot
	hasChoices                           // a size or a colour to choose, for which a button may wait
	saysInStock                          // words that say so
	saysSoldOut                          // of the product, in so many words
	maybeSoldOut                         // with other words, which may name one size
	tagsSoldOut                          // on a badge or an option, which templates hold ready and hide by a style sheet
	saysNotOnSale                        // it has ended, or is yet to come
	onRequestOnly                        // the price must be asked for

	// decisive are the signs that mark the part of the page that tells of stock.
	decisive = canBuy | saysInStock | saysSoldOut | maybeSoldOut | tagsSoldOut
)

// settleStock keeps what markup said, unless the page says the opposite and nothing on it agrees.
func (d *draft) settleStock(s stockSigns) {
	switch {
	case d.Availability == "":
		d.Availability = s.availability(d.Price != "")
	case d.isSelected:
	case s&(saysSoldOut|canBuy|saysInStock) == saysSoldOut:
		d.Availability = insight.OutOfStock
	case s&(decisive|saysNotOnSale) == canBuy|saysInStock:
		d.Availability = insight.InStock
	}
}

// availability lets the page's words outrank its button, which many shops never disable. With neither,
// a price is an offer to sell unless something casts doubt on it. Where the signs disagree, it is "".
func (s stockSigns) availability(hasPrice bool) string {
	if s&onRequestOnly != 0 && !hasPrice { // the button then asks for an offer
		s &^= canBuy
	}
	switch {
	case s&saysSoldOut != 0 && s&saysInStock != 0, s&decisive&^tagsSoldOut == maybeSoldOut|canBuy:
		return ""
	case s&saysSoldOut != 0:
		return insight.OutOfStock
	case s&(canBuy|saysInStock) != 0:
		return insight.InStock
	case s&(maybeSoldOut|tagsSoldOut) != 0:
		return insight.OutOfStock
	case hasPrice && s&(saysNotOnSale|onRequestOnly) == 0 && s&(cannotBuy|hasChoices) != cannotBuy:
		return insight.InStock
	}
	return ""
}
