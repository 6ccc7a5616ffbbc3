package product

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// candidate is an amount that may be the product's price.
type candidate struct {
	amount
	price string
	score int
}

// readShownPrice takes the likeliest amount near the name, or else near the button to buy.
func (r *reader) readShownPrice() {
	if r.Price != "" {
		r.completePrice()
		return
	}
	best := r.likeliest()
	if best.score == 0 || r.anchor == dom.Root {
		best = cmp.Or(r.likeliestByButton(), best)
	}
	if best.score > 0 {
		r.Price, r.sign = best.price, best.sign
		r.Currency = cmp.Or(currencyOf(best.sign, ""), r.Currency)
	}
}

// completePrice learns from the page what markup left unsaid of its price: the currency, and whether
// it counts cents or has a point between its thousands.
func (r *reader) completePrice() {
	if _, cents, _ := strings.Cut(r.Price, "."); len(cents) == 3 || cents == "" && len(r.Price) >= 3 && !hasNoCents(r.Currency) {
		shown := r.likeliest()
		if strings.Replace(shown.price, ".", "", 1) == r.Price || cents != "" && value(shown.price) == value(strings.Replace(r.Price, ".", "", 1)) {
			r.Price = shown.price
		}
	}
	if r.Currency != "" || r.sign != "" {
		return
	}
	for a := range amounts(r.excerpt().text) {
		if r.sign == "" && value(a.decimal("")) == value(r.Price) {
			r.sign = a.sign
		}
	}
}

// shownHint is the price that the page shows, or -1. It only chooses among those that markup gives.
func (r *reader) shownHint() float64 {
	if r.hint == nil {
		hint := cmp.Or(value(r.likeliest().price), -1)
		r.hint = &hint
	}
	return *r.hint
}

func (r *reader) isShown(price string) bool {
	return value(firstAmount(price).decimal("")) == r.shownHint()
}

// likeliest returns the best of the amounts near the anchor. Its score is 0 if there is none.
func (r *reader) likeliest() (best candidate) {
	e := r.excerpt()
	var last candidate
	lastEnd := 0
	for a := range amounts(e.text) {
		c := candidate{amount: a, price: a.decimal(r.Currency)}
		if c.price == "" || a.sign == "" && !strings.Contains(c.price, ".") && !e.isRoundPrice(a) {
			continue
		}
		c.score = r.score(&e, a, lastEnd)
		// Of two prices side by side, the higher is the former one, which a style sheet strikes through.
		if last == best && best.score > 0 && c.score > 0 && c.sign == best.sign && strings.Trim(e.text[best.to:c.from], gaps+"\n") == "" {
			if now, was := value(c.price), value(best.price); now < was && now > was/5 {
				c.score = max(c.score, best.score+1)
			}
		}
		if last, lastEnd = c, a.to; c.score > best.score {
			best = c
		}
	}
	return best
}

// isRoundPrice reports whether a whole number with no sign is written as a price: with a dash for its
// cents, with its thousands grouped, or on a line of its own, where an icon may give the currency.
func (e *excerpt) isRoundPrice(a amount) bool {
	return a.to > a.at+len(a.number) || digits(a.number) < len(a.number) ||
		len(a.number) >= 3 && (a.from == 0 || e.text[a.from-1] == '\n') && (a.to == len(e.text) || e.text[a.to] == '\n')
}

// likeliestByButton looks around the page's button to buy, which a long description or the order of
// the columns may set far from the name. Where there are many, they are those of other products.
func (r *reader) likeliestByButton() candidate {
	const mostButtons = 2
	var buttons []dom.ID
	for id := dom.ID(1); int(id) < len(r.tree.Nodes) && len(buttons) <= mostButtons; id++ {
		if startsWithAny(r.caption(id), addToBasket) && r.placeOf(id)&(elsewhere|unseen) == 0 {
			buttons = append(buttons, id)
		}
	}
	if len(buttons) == 0 || len(buttons) > mostButtons {
		return candidate{}
	}
	defer r.moveAnchor(r.anchor)
	r.moveAnchor(buttons[0])
	return r.likeliest()
}

func value(price string) float64 {
	v, _ := strconv.ParseFloat(price, 64) // decimal's results always parse
	return v
}
