package number

import (
	"errors"
	"strings"
	"unicode"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
)

var (
	errNoCurrency = errors.New("it names no currency")
	errSharedSign = errors.New("several currencies have its sign; set a `locale` with a region, such as en-US")
)

// Currency returns the ISO 4217 code of the currency of text's first amount, or of the one that it names.
func (r *Reader) Currency(text string) (string, error) {
	text = joinCents(plain(text))
	a, _ := firstPrice(text)
	codes := Currencies(a.Sign)
	if small, sign, ok := r.smallChange(text, a); ok && small.Number != "" {
		codes = Currencies(sign)
	}
	if codes == "" {
		codes = namedCurrencies(text)
	}
	switch len(codes) {
	case 0:
		return "", errNoCurrency
	case len("EUR"):
		return codes, nil
	}
	if named := among(codes, func(code string) bool { return strings.Contains(text, code) }); len(named) == 1 {
		return named[0], nil
	}
	if code := r.locale().currency(codes); code != "" {
		return code, nil
	}
	// A column that writes both NT$ and a bare $ means two currencies.
	isOther := func(code string) bool { return codes == dollars && r.own().markedDollars[code] }
	// Values come before the page's language, since templates say "en-US" wherever the shop is.
	for _, values := range [...]func() *evidence{r.own, r.others} {
		switch named := among(codes, func(code string) bool { return values().currencies[code] && !isOther(code) }); {
		case len(named) == 1:
			return named[0], nil
		case len(named) > 1:
			return "", errSharedSign
		}
	}
	if code := r.page().currency(codes); code != "" && !isOther(code) {
		return code, nil
	}
	return "", errSharedSign
}

func among(codes string, holds func(code string) bool) (found []string) {
	for code := range strings.FieldsSeq(codes) {
		if holds(code) {
			found = append(found, code)
		}
	}
	return found
}

// currency returns the locale's own currency if it is one of codes. Swedish tells which crown is
// meant, but no language tells which dollar.
func (l locale) currency(codes string) string {
	region, err := language.ParseRegion(l.region)
	if err != nil || codes == dollars && !l.isRegionGiven {
		return ""
	}
	if unit, ok := currency.FromRegion(region); ok && strings.Contains(codes, unit.String()) {
		return unit.String()
	}
	return ""
}

// namedCurrencies reads a currency that stands beside no number, or that Amounts does not know.
func namedCurrencies(text string) (codes string) {
	if codes = Currencies(strings.TrimSuffix(text, ".")); codes != "" {
		return codes
	}
	words := strings.FieldsFunc(text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.Is(unicode.Sc, c) })
	if len(words) == 1 { // among other words, "ALL" and "try" are no codes
		upper := strings.ToUpper(words[0])
		if unit, err := currency.ParseISO(upper); err == nil && unit != currency.XXX && (upper == words[0] || IsCurrencyCode(upper)) {
			return upper
		}
	}
	for _, word := range words {
		if IsCurrencyCode(word) || strings.ContainsFunc(word, unicode.IsSymbol) && Currencies(word) != "" {
			return Currencies(word)
		}
	}
	return ""
}
