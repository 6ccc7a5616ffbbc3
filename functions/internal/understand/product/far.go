package product

import (
	"cmp"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/meta"
	"github.com/trawl/trawl/shared/number"
)

// byButton looks around the page's button to buy, which a long description or the order of the
// columns may set far from the name. Where there are many, they are those of other products.
func (f *priceFinder) byButton(currency string) (best candidate) {
	const mostButtons = 2
	buttons := f.buyButtons(mostButtons + 1)
	if len(buttons) > mostButtons {
		return best
	}
	for _, id := range buttons {
		there := priceFinder{view: f.from(id), isAtButton: true}
		best = cmp.Or(best, likeliest(there.candidates(currency)))
	}
	return best
}

// alone returns the price of a page that names a price in only one place, wherever that is.
func (f *priceFinder) alone(currency string) candidate {
	const boxSize = 80
	at := -1
	for id := range dom.ID(len(f.tree.Nodes)) {
		n := &f.tree.Nodes[id]
		if n.Tag != dom.Text || n.To-n.From > boxSize || countDigits(f.tree.Visible(id)) == 0 || f.placeOf(id)&^(current|regular) != priced {
			continue
		}
		if at < 0 {
			at = int(n.From)
		} else if int(n.From)-at > boxSize {
			return candidate{}
		}
	}
	if at < 0 {
		return candidate{}
	}
	there := priceFinder{view: f.from(f.textAt(max(0, at-boxSize)))}
	if c := likeliest(there.candidates(currency)); c.isPriced && c.Sign != "" {
		return c
	}
	return candidate{}
}

// inAttributes returns the price that the page gives its form or its scripts near the name, if it
// gives just one. A whole number may count cents, and so it only casts doubt on the others.
func (f *priceFinder) inAttributes() string {
	var price sole
	for id, end := f.near(); id < end; id++ {
		for name, text := range f.tree.Attrs(id) {
			if name == "value" {
				name = f.tree.Attr(id, "name")
			}
			if (name == "price" || name == "data-price" || endsWithAny(name, "productprice", "itemprice", "priceamount", "finalprice")) &&
				f.placeOf(id)&(elsewhere|linked|notPrice|former) == 0 {
				price.add(number.FirstAmount(text[:min(len(text), maxCode)]).Decimal(""))
			}
		}
	}
	if !strings.Contains(price.get(), ".") {
		return ""
	}
	return price.get()
}

// inSummary returns the price in the page's title or description, if they name just one.
func (f *priceFinder) inSummary(currency string) (found candidate) {
	const description = 2
	var price sole
	for i, summary := range [...]string{f.title, meta.Clip(f.facts.OG["title"], maxName), meta.Clip(f.facts.Description, maxName)} {
		e, lastEnd := excerpt{text: summary}, 0
		for a := range number.Amounts(summary) {
			before, after, _ := e.around(a, lastEnd)
			if a.Sign == "" || a.Decimal(currency) == "" {
				continue
			}
			// A description's "$18 billion" is the size of a market or a firm, unless it is called a price.
			isFigure := i == description && !strings.Contains(summary[a.From:a.To], a.Number) && number.Float(a.Decimal(currency)) >= 1e9 && !hasAnyWord(before, priceLabels)
			if lastEnd = a.To; !isFigure && !isOtherAmount(before, after) && !isCalledFormer(before, after) {
				found = candidate{Amount: a, price: a.Decimal(currency), score: 1}
				price.add(strings.TrimSuffix(found.price, ".00"))
			}
		}
	}
	if price.varies {
		return candidate{}
	}
	return found
}
