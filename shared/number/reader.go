// Package number reads numbers, prices, currencies and booleans as people write them.
//
// A Reader gives a field its values, and fails where it would have to guess. Page understanding looks
// for prices in running text with Amounts, on which the Reader is built.
package number

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"
	"sync"
)

// The errors are phrases for users. None holds the text, which may be long or secret.
var (
	errNoNumber  = errors.New("it has no number")
	errNoAmount  = errors.New("it has no amount")
	errNotWhole  = errors.New("it is not a whole number")
	errGrouping  = errors.New("its points and commas are not those of a number")
	errTooLong   = errors.New("the number is too long")
	errFraction  = errors.New("its fraction is not written as a decimal")
	errPower     = errors.New("its raised digits may be a power or a footnote")
	errWhich     = errors.New("it has a number in a name and another in brackets; pick one with `regex`")
	errStray     = errors.New("its number stands among words, and lacks the currency that the other prices have")
	errSpaced    = errors.New("its last three digits may be a number of their own; pick the amount with `regex`")
	errPence     = errors.New("its p may be pence, but nothing is in pounds; set `locale` to en-GB")
	errScale     = errors.New("the word or letter after the number can be read in two ways")
	errAmbiguous = errors.New("its point or comma may mark either thousands or decimals; set `locale`")
)

// Settings says what is known of a field's texts.
type Settings struct {
	// Locale is the field's, and PageLanguage is like "de" or "en-GB". Either may be empty.
	Locale, PageLanguage string
	// Machine is set if the texts come from JSON, XML or an attribute, where a lone point is a decimal point.
	Machine bool
}

// Reader reads one field's values on one page. Its numbers are valid JSON, with the page's own digits.
type Reader struct {
	machine bool
	// Most texts can be read in only one way, so these are worked out when one cannot.
	locale, page func() locale
	own, others  func() *evidence
}

// NewReader takes all of the field's texts on the page, and the page's other numeric texts. It keeps both slices.
func NewReader(s Settings, own, others []string) *Reader {
	return &Reader{
		machine: s.Machine,
		locale:  sync.OnceValue(func() locale { return localeOf(s.Locale) }),
		page:    sync.OnceValue(func() locale { return localeOf(s.PageLanguage) }),
		own:     sync.OnceValue(func() *evidence { return gather(own) }),
		others:  sync.OnceValue(func() *evidence { return gather(others) }),
	}
}

// kind is the type that a text is read as.
type kind int

const (
	anyNumber kind = iota
	integer
	price
)

// Number returns the first number in text.
func (r *Reader) Number(text string) (json.Number, error) { return r.first(text, anyNumber) }

// Integer returns the first number in text, which must be whole.
func (r *Reader) Integer(text string) (json.Number, error) { return r.first(text, integer) }

// Price returns the first amount in text: the first number with a currency, if any has one.
func (r *Reader) Price(text string) (json.Number, error) {
	text = joinCents(plain(text))
	a, ok := firstPrice(text)
	small, _, isSmall := r.smallChange(text, a)
	switch {
	case isSmall && small.Number == "":
		return "", errPence
	case isSmall:
		value, err := r.read(text, small, price)
		if err != nil {
			return "", err
		}
		return json.Number(hundredth(value.String())), nil
	case ok && r.isStray(text, a):
		return "", errStray
	case ok && r.runsIntoCount(text, a):
		return "", errSpaced
	case ok:
		return r.read(text, a, price)
	case isFree(text):
		return "0", nil
	}
	return "", errNoAmount
}

func (r *Reader) first(text string, as kind) (json.Number, error) {
	text = plain(text)
	a, err := firstNumber(text)
	if err != nil {
		return "", err
	}
	return r.read(text, a, as)
}

func (r *Reader) read(text string, a Amount, as kind) (json.Number, error) {
	written := text[a.At : a.At+Size(text[a.At:])]
	rest := text[a.At+len(written):]
	if strings.ContainsRune(a.Number, CentsMark) && !strings.ContainsRune(written, CentsMark) { // "12€99"
		written, rest = a.Number, text[a.To:]
	}
	n, err := parse(written)
	if err != nil {
		return "", err
	}
	if startsWithFraction(rest) {
		mixed := mixedAt(written, rest)
		if mixed == "" || as != anyNumber || a.Sign != "" || r.isNegative(text, a, as) {
			return "", errFraction
		}
		return json.Number(mixed), nil
	}
	exponent := exponentAt(rest)
	scale, err := r.scaleOf(rest, a.Sign, n)
	if err == nil && scale.factor == 0 {
		scale, err = r.scaleOfRange(rest, a.Sign, n)
	}
	if err != nil {
		return "", err
	}
	if n.isAmbiguous && exponent == "" {
		decimal := r.decimalMark(n.mark, a.Sign, as, scale.factor > 0, strings.TrimLeft(text, "+-−") == written)
		if decimal == 0 {
			return "", errAmbiguous
		}
		if decimal != n.mark {
			n.whole, n.fraction = n.whole+n.fraction, ""
		}
	}
	value := scale.apply(n.String() + exponent)
	if as != price && a.Sign == "" {
		fraction, fractionErr := fractionAt(text[:a.At], written, rest)
		power, powerErr := powerAt(written, rest)
		if err := cmp.Or(fractionErr, powerErr); err != nil {
			return "", err
		}
		value = cmp.Or(fraction, power, value)
	}
	if as == integer {
		if value, err = whole(value); err != nil {
			return "", err
		}
	}
	if strings.Trim(value, "0.") != "" && r.isNegative(text, a, as) {
		value = "-" + value
	}
	return json.Number(value), nil
}

// decimalMark says what marks decimals in a number such as "1,234", whose one mark is given. It is 0
// if nothing tells. A number is bare if its text holds nothing else.
func (r *Reader) decimalMark(mark byte, sign string, as kind, isScaled, isBare bool) byte {
	isMachines := r.machine && mark == '.'
	switch currency := SoleCurrency(sign); {
	case r.locale().decimal != 0:
		return r.locale().decimal
	case isMachines && isBare:
		return mark
	case isScaled: // "1.250 million" is whole either way
	case as == integer, HasNoCents(currency):
		return otherMark(mark)
	case HasThousandths(currency):
		if mark == '.' {
			return mark
		}
	case as == price, sign != "":
		// Fuel and parts do have three places, and then the prices beside them show it.
		if decimal := r.own().bySign[sign].decimal(); decimal != 0 {
			return decimal
		}
		if home := r.page().currency(Currencies(sign)); home != "" && !HasNoCents(home) {
			return r.page().decimal
		}
		return otherMark(mark)
	}
	if decimal := r.own().all.decimal(); decimal != 0 {
		return decimal
	}
	if isMachines {
		return mark
	}
	if decimal := r.page().decimal; decimal != 0 {
		return decimal
	}
	return r.others().all.decimal()
}
