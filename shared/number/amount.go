package number

import (
	"cmp"
	"iter"
	"strings"
)

// Amount is a number in a text, with the currency sign beside it if there is one.
type Amount struct {
	Number, Sign string
	// At is where the number begins, and From and To take in the sign.
	At, From, To int
}

// Decimal returns the amount as the function Decimal does. currency is its code, if that is known.
func (a Amount) Decimal(currency string) string {
	return Decimal(a.Number, HasThousandths(cmp.Or(currency, a.Sign)))
}

// Amounts yields the numbers in text. A sign between two of them belongs to the first, unless it
// touches only the second.
func Amounts(text string) iter.Seq[Amount] {
	return func(yield func(Amount) bool) {
		for at, taken := 0, 0; at < len(text); at++ {
			if !isDigit(text[at]) {
				continue
			}
			a := Amount{At: at, From: at, To: at + Size(text[at:])}
			a.Number = text[at:a.To]
			for _, noCents := range [...]string{",-", ".-", ",–", ".–", ":-"} {
				if strings.HasPrefix(text[a.To:], noCents) {
					a.To += len(noCents)
				}
			}
			if sign, from := SignBefore(text[taken:at]); sign != "" {
				a.Sign, a.From = sign, taken+from
			}
			a.takeScale(text)
			if sign, size := SignAfter(text[a.To:]); sign != "" {
				a.takeSign(sign, text[a.To:a.To+size], text[a.To+size:])
			}
			if at, taken = a.To-1, a.To; !yield(a) {
				return
			}
		}
	}
}

// takeSign decides on a sign after the number, as it was written with its gap, and before rest.
func (a *Amount) takeSign(sign, written, rest string) {
	switch touches := sign == written; {
	case a.Sign != "":
		if len(Currencies(a.Sign)) > 3 && Currencies(sign) == sign { // "$12 CAD"
			a.Sign, a.To = sign, a.To+len(written)
		}
	case touches && sign == "€" && digits(rest) == 2 && Size(rest) == 2 && digits(a.Number) == len(a.Number): // "12€99"
		a.Number, a.Sign, a.To = a.Number+string(CentsMark)+rest[:2], sign, a.To+len(written)+2
	case touches || digits(rest) == 0:
		a.Sign, a.To = sign, a.To+len(written)
	}
}

// FirstAmount returns the first number that has a currency sign, or else the first.
func FirstAmount(text string) (found Amount) {
	for a := range Amounts(text) {
		if found.Number == "" || found.Sign == "" && a.Sign != "" {
			found = a
		}
	}
	return found
}
