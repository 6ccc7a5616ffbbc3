package number

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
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
		if !ok && !notPrices.MatchString(text[a.To:]) && !followsNumber(text, last, a) && !isPhoneNumber(text, a) {
			found, ok = a, true
		}
		last = a
	}
	return found, ok
}

var rangeWords = []string{"-", "–", "—", "~", "〜", "to", "bis", "à", "tot", "до"}

// notPrices matches what follows a percentage, or the first part of a date, a time or a code.
var notPrices = regexp.MustCompile(`^(?: ?%|[-/]0\d|:\d\d|-\d+-\d|/\d+/\d)`)

// phoneCue matches a text that ends within a telephone number.
var phoneCue = regexp.MustCompile(`(?i)(?:^|\PL)(?:call|ring|tel|phone|telephone|fax|whatsapp|telefon[eo]?|téléphone|teléfono|anrufen|appelez|llame)` +
	`(?: (?:us|now|on|at|au|al|for|a|the|prices?|pricing|quote))*[\d .:()+/-]*$`)

// maxCue is how many bytes before a number are looked at.
const maxCue = 64

func isPhoneNumber(text string, a Amount) bool {
	return phoneCue.MatchString(text[max(a.At-maxCue, 0):a.At])
}

// countAfterPrice matches an amount whose last digits may count something else, and the word after them.
var countAfterPrice = regexp.MustCompile(`^\d+(?: \d{3})* [1-9]\d\d (\pL+)`)

// rateWords go on with a price.
var rateWords = strings.Fields("per a an each ea pa pcm pw p monthly yearly annually to or and plus inc incl including ex excl excluding net gross ono obo off only")

// runsIntoCount reports whether an amount such as "£10 100 sold" may be two numbers. Those who put these
// signs first seldom group digits with a space.
func (r *Reader) runsIntoCount(text string, a Amount) bool {
	m := countAfterPrice.FindStringSubmatch(text[a.At:])
	return m != nil && a.From < a.At && strings.ContainsAny(a.Sign, "£$") && r.locale().decimal != ',' && r.page().decimal != ',' &&
		!slices.Contains(rateWords, strings.ToLower(m[1]))
}

// followsNumber reports whether a is a later part of a date, a time or a code.
func followsNumber(text string, last, a Amount) bool {
	return last.To > 0 && a.At == last.To+1 && strings.ContainsRune("-/:", rune(text[last.To]))
}

// isStray reports whether a number with no currency stands among words, in a column whose prices mostly have one.
func (r *Reader) isStray(text string, a Amount) bool {
	words := text[:a.From] + " " + text[a.To:]
	if a.Sign != "" || !strings.ContainsFunc(words, unicode.IsLetter) || namedCurrencies(words) != "" || priceLabel.MatchString(words) {
		return false
	}
	if slices.Contains(vagueSigns, strings.Trim(words, " .")) {
		return false
	}
	return r.own().signed >= max(r.own().unsigned, 1)
}

// vagueSigns stand for money beside a price, but are too short or too widely shared to tell a currency.
var vagueSigns = []string{"R", "Р", "L", "Q", "N", "Bs", "Gs", "DA", "DT", "F", "FCFA", "CFA", "تومان", "ریال", "ريال", "دينار"}

// priceLabel matches the words beside a number if they only call it a price.
var priceLabel = regexp.MustCompile(`(?i)^\PL*(?:(?:our|your|sale|now|only|from|each|ab|nur|desde|vanaf|от|price|preis|prix|precio|preço|prezzo|prijs|pris|cena|цена|价格|価格)\PL*)+$`)

// isFree reports whether all that text says is that there is nothing to pay.
func isFree(text string) bool {
	switch strings.ToLower(strings.Trim(text, " !¡.*")) {
	case "free", "gratis", "grátis", "gratuit", "gratuite", "gratuito", "gratuita", "kostenlos", "zdarma", "za darmo", "ücretsiz",
		"бесплатно", "безкоштовно", "無料", "免费", "免費", "무료":
		return true
	}
	return false
}
