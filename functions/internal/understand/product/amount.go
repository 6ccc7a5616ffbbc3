package product

import (
	"cmp"
	"iter"
	"strings"
)

// amount is a number in a text, with the currency sign beside it if there is one.
type amount struct {
	number, sign string
	// at is where the number begins, and from and to take in the sign.
	at, from, to int
}

func (a amount) decimal(currency string) string {
	return decimal(a.number, hasThousandths(cmp.Or(currency, a.sign)))
}

// amounts yields the numbers in text. A sign between two of them belongs to the first, unless it
// touches only the second.
func amounts(text string) iter.Seq[amount] {
	return func(yield func(amount) bool) {
		for at, taken := 0, 0; at < len(text); at++ {
			if !isDigit(text[at]) {
				continue
			}
			a := amount{at: at, from: at, to: at + numberSize(text[at:])}
			a.number = text[at:a.to]
			for _, noCents := range [...]string{",-", ".-", ",–", ".–", ":-"} {
				if strings.HasPrefix(text[a.to:], noCents) {
					a.to += len(noCents)
				}
			}
			if sign, from := signBefore(text[taken:at]); sign != "" {
				a.sign, a.from = sign, taken+from
			}
			a.takeScale(text)
			if sign, size := signAfter(text[a.to:]); sign != "" {
				a.takeSign(sign, text[a.to:a.to+size], text[a.to+size:])
			}
			if at, taken = a.to-1, a.to; !yield(a) {
				return
			}
		}
	}
}

// takeSign decides on a sign after the number, as it was written with its gap, and before rest.
func (a *amount) takeSign(sign, written, rest string) {
	switch touches := sign == written; {
	case a.sign != "":
		if len(meanings(a.sign)) > 3 && meanings(sign) == sign { // "$12 CAD"
			a.sign, a.to = sign, a.to+len(written)
		}
	case touches && sign == "€" && digits(rest) == 2 && numberSize(rest) == 2 && digits(a.number) == len(a.number): // "12€99"
		a.number, a.sign, a.to = a.number+string(centsMark)+rest[:2], sign, a.to+len(written)+2
	case touches || digits(rest) == 0:
		a.sign, a.to = sign, a.to+len(written)
	}
}

// firstAmount returns the first number that has a currency sign, or else the first.
func firstAmount(text string) (found amount) {
	for a := range amounts(text) {
		if found.number == "" || found.sign == "" && a.sign != "" {
			found = a
		}
	}
	return found
}
