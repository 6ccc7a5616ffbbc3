package product

import (
	"cmp"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/shared/number"
)

// settlePrice takes the price that the page shows, if markup gave none or is plainly wrong. If the
// product is gone or its price must be asked for, one far from its name is likely another's.
func (d *draft) settlePrice(f *priceFinder, isGone bool) {
	shown := f.candidates(d.Currency)
	best := likeliest(shown)
	if d.Price != "" {
		d.completePrice(shown, best)
		if !d.isSelected && f.contradicts(d.Price, shown, best) {
			d.takePrice(best)
		}
		return
	}
	if best.score < nearScore || f.anchor == dom.Root {
		// What is close to the button must be clearly likelier, since the button may be another product's.
		if other := f.byButton(d.Currency); other.score > 0 && (best.score == 0 || f.anchor == dom.Root || other.score > best.score+400) {
			best = other
		}
	}
	if best.score == 0 && !isGone {
		best = cmp.Or(f.inSummary(d.Currency), f.alone(d.Currency))
	}
	if best.score > 0 {
		d.takePrice(best)
	} else {
		d.Price = cmp.Or(scriptsOf(f.tree).price(), f.inAttributes())
	}
}

// takePrice keeps the currency that markup gave, unless the sign cannot stand for it.
func (d *draft) takePrice(c candidate) {
	d.Price, d.sign = c.price, c.Sign
	if code := number.SoleCurrency(c.Sign); code != "" || c.Sign != "" && !strings.Contains(number.Currencies(c.Sign), d.Currency) {
		d.Currency = code
	}
}

// completePrice learns from the page what markup left unsaid of its price: the currency, and whether
// it counts cents or has a point between its thousands.
func (d *draft) completePrice(shown []candidate, best candidate) {
	if _, cents, _ := strings.Cut(d.Price, "."); len(cents) == 3 || cents == "" && len(d.Price) >= 3 && !number.HasNoCents(d.Currency) {
		if strings.Replace(best.price, ".", "", 1) == d.Price || cents != "" && number.Float(best.price) == number.Float(strings.Replace(d.Price, ".", "", 1)) {
			d.Price = best.price
		}
	}
	for _, c := range shown {
		if d.Currency+d.sign == "" && number.Float(c.price) == number.Float(d.Price) {
			d.sign = c.Sign
		}
	}
}

// contradicts reports whether the page shows the marked price only as a former one, with best
// beside it, or shows it nowhere and plainly shows best, or best is a higher bid.
func (f *priceFinder) contradicts(marked string, shown []candidate, best candidate) bool {
	const beside = 120
	if best.score == 0 || number.Float(best.price) == number.Float(marked) {
		return false
	}
	if best.isBid && number.Float(best.price) > number.Float(marked) {
		return true
	}
	isNear, isReplaced := false, false
	for _, c := range shown {
		if c.isAside || number.Float(c.price) != number.Float(marked) {
			continue
		}
		isNear = true
		isBeside := max(c.From-best.To, best.From-c.To) <= beside
		switch {
		case c.isFormer, c.isUsual && best.undercuts(c):
			isReplaced = isReplaced || isBeside
		case c.score > 0 && isBeside:
			return false
		}
	}
	if isReplaced || isNear || f.showsAnywhere(marked) {
		return isReplaced
	}
	atButton := f.byButton("")
	return best.isPlain || best.isPriced && best.Sign != "" && atButton.price == best.price && atButton.score > nearScore
}
