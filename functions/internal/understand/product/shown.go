package product

import (
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/shared/number"
)

// candidate is an amount near the name.
type candidate struct {
	number.Amount
	price string
	// score is positive if it may be the product's price.
	score int
	// isAside is set if it is hidden, or is in a menu, a link or a list of other products.
	isAside bool
	// isFormer is set if it is struck through or called an earlier price, and isUsual if it is called
	// the usual one, which a lower one beside it replaces.
	isFormer, isUsual bool
	// isBid is set if it is the highest bid of an auction, which replaces the opening price.
	isBid bool
	// isPriced is set if its element is named a price.
	isPriced bool
	// isPlain is set if it has a sign, is named a price or stands alone, and is in the same part of the page as the name.
	isPlain bool
	// isClose is set if it has a sign and is on a short line, within closeAfter of the name.
	isClose bool
}

// priceFinder finds the prices that a page shows.
type priceFinder struct {
	*view
	// isAtButton is set if the anchor is a button, which follows its price as a name precedes it.
	isAtButton bool
	// found holds the candidates near foundAt, read in the currency foundIn, or nil before the first search.
	found   []candidate
	foundAt dom.ID
	foundIn string
}

// isShown reports whether price is the one that the page shows.
func (f *priceFinder) isShown(price string) bool {
	best := likeliest(f.candidates(""))
	return best.score > 0 && number.Float(number.FirstAmount(price).Decimal("")) == number.Float(best.price)
}

// candidates returns the amounts near the anchor, in the page's order.
func (f *priceFinder) candidates(currency string) []candidate {
	if f.found != nil && f.foundAt == f.anchor && number.HasThousandths(f.foundIn) == number.HasThousandths(currency) {
		return f.found
	}
	f.found, f.foundAt, f.foundIn = []candidate{}, f.anchor, currency
	e := f.excerpt()
	var last candidate
	for a := range number.Amounts(e.text) {
		c := candidate{Amount: a, price: a.Decimal(currency)}
		if c.price == "" || a.Sign == "" && !strings.Contains(c.price, ".") && !e.isRoundPrice(a) {
			continue
		}
		f.judge(&c, &e, last.To)
		// Of two prices side by side, the higher is the former one, which a style sheet strikes through.
		if last.score > 0 && c.score > 0 && c.Sign == last.Sign && strings.Trim(e.text[last.To:c.From], number.Gaps+"\n") == "" {
			if c.undercuts(last) {
				c.score = max(c.score, last.score+1)
			} else if last.undercuts(c) && !last.isUsual && last.isPriced == c.isPriced {
				c.score = min(c.score, last.score)
			}
		}
		f.found, last = append(f.found, c), c
	}
	return f.found
}

// undercuts reports whether c is lower than another, by no more than a sale takes off.
func (c candidate) undercuts(other candidate) bool {
	now, was := number.Float(c.price), number.Float(other.price)
	return now < was && now > was/5
}

// likeliest returns the best of the candidates. Its score is 0 if there is none.
func likeliest(candidates []candidate) (best candidate) {
	for _, c := range candidates {
		if c.score > best.score {
			best = c
		}
	}
	return best
}

// isRoundPrice reports whether a whole number with no sign is written as a price: with a dash for its
// cents, with its thousands grouped, or on a line of its own, where an icon may give the currency.
func (e *excerpt) isRoundPrice(a number.Amount) bool {
	return a.To > a.At+len(a.Number) || digits(a.Number) < len(a.Number) ||
		len(a.Number) >= 3 && (a.From == 0 || e.text[a.From-1] == '\n') && (a.To == len(e.text) || e.text[a.To] == '\n')
}

// showsAnywhere reports whether the page shows a number of that value anywhere but aside.
func (f *priceFinder) showsAnywhere(price string) bool {
	text, want := f.tree.Text, number.Float(price)
	for at := 0; at < len(text); at++ {
		if isDigit(text[at]) {
			written := text[at : at+number.Size(text[at:])]
			// A bare whole number is more likely a count or a size.
			if number.Float(number.Decimal(written, false)) == want && (digits(written) < len(written) || hasSignBeside(text, at, at+len(written))) && f.placeOf(f.textAt(at))&aside == 0 {
				return true
			}
			at += len(written)
		}
	}
	return false
}

func hasSignBeside(text string, from, to int) bool {
	before, _ := number.SignBefore(text[:from])
	after, _ := number.SignAfter(text[to:])
	return before+after != ""
}
