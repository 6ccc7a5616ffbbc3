package number

import (
	"regexp"
	"slices"
	"strings"
)

// firstPrice returns the first amount with a currency, or else the first number that may be a price.
func firstPrice(text string) (found Amount, ok bool) {
	var last Amount
	for a := range Amounts(text) {
		if a.Sign != "" {
			if last.To > 0 && slices.Contains(rangeWords, strings.TrimSpace(text[last.To:max(last.To, a.From)])) && a.From == a.At {
				last.Sign = a.Sign // "10–20 €"
				return last, true
			}
			return a, true
		}
		if !ok && !notPrices.MatchString(text[a.To:]) && !followsNumber(text, last, a) {
			found, ok = a, true
		}
		last = a
	}
	return found, ok
}

var rangeWords = []string{"-", "–", "—", "~", "〜", "to", "bis", "à", "tot", "до"}

// notPrices matches what follows a percentage, or the first part of a date, a time or a code.
var notPrices = regexp.MustCompile(`^(?: ?%|[-/]0\d|:\d\d|-\d+-\d|/\d+/\d)`)

// followsNumber reports whether a is a later part of a date, a time or a code.
func followsNumber(text string, last, a Amount) bool {
	return last.To > 0 && a.At == last.To+1 && strings.ContainsRune("-/:", rune(text[last.To]))
}

var centsApart = regexp.MustCompile(`^(?:\p{Sc} ?[\d.,]*\d[.,] \d\d|[\d., ]*\d[.,] \d\d ?\p{Sc})$`)

// joinCents closes the gap that markup leaves before the cents, as in "$7. 50".
func joinCents(text string) string {
	if !centsApart.MatchString(text) {
		return text
	}
	mark := strings.LastIndexAny(text, ".,")
	return text[:mark+1] + text[mark+2:]
}

// isFree reports whether all that text says is that there is nothing to pay.
func isFree(text string) bool {
	switch strings.ToLower(strings.Trim(text, " !¡.*")) {
	case "free", "gratis", "grátis", "gratuit", "gratuite", "gratuito", "gratuita", "kostenlos", "zdarma", "za darmo", "ücretsiz",
		"бесплатно", "безкоштовно", "無料", "免费", "免費", "무료":
		return true
	}
	return false
}
