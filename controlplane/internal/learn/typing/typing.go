// Package typing picks the type of a column. It gives one only if every value converts and
// nothing is lost, so an id, a postcode or a sentence with a number in it stays text.
package typing

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/trawl/trawl/controlplane/internal/learn/naming"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/date"
	"github.com/trawl/trawl/shared/number"
)

// maxBytes is more than any number or date needs.
const maxBytes = 80

var (
	numeral     = regexp.MustCompile(`^[-+−]?(?:\d+|\d{1,3}(?:[,.'’ ]\d{2,3})*[,.'’ ]\d{3})(?:[.,]\d+)?$`)
	leadingZero = regexp.MustCompile(`^(?:0\d|\+\d{7})`)
	digits      = regexp.MustCompile(`\d+`)
	clock       = regexp.MustCompile(`(?i)\d:\d\d|\d ?[ap]\.?m\b`)
	// A version such as 1.2.10 and a code such as 12-10-15 would pass for dates.
	surelyDate = regexp.MustCompile(`\d{4}|\pL|/|^\d\d\.\d\d\.\d\d$`)
	address    = regexp.MustCompile(`^https?://\S+$`)

	codeWords = strings.Fields(`id ids uid no nr num number numero nummer code zip zipcode postcode postal plz phone telephone tel
		mobile fax sku isbn isbn10 isbn13 issn ean upc gtin gtin13 mpn asin docket case ref reference version model serial account key`)
	priceWords = strings.Fields("price cost preis prix precio prezzo preco prijs цена")
	truthWords = []string{"yes", "no", "true", "false", "in stock", "out of stock", "sold out", "✓", "✔", "✗", "✘"}
)

// Guess returns the `as` for a column's texts, or "" to leave them as they are. name is the column's, if
// it has one yet, and language the page's. Blanks, and dashes that stand for them, do not count.
func Guess(name, language string, texts []string) string {
	var filled []string
	for _, text := range texts {
		if text = strings.Join(strings.Fields(text), " "); strings.Trim(text, "-–—") != "" {
			filled = append(filled, text)
		}
	}
	switch {
	case len(filled) == 0:
		return ""
	case all(filled, address.MatchString):
		return config.AsURL
	case !all(filled, func(text string) bool { return len(text) <= maxBytes }):
		return ""
	case all(filled, isTruth):
		return config.AsBoolean
	case all(filled, numeral.MatchString):
		if as := numberType(name, language, filled); as != "" {
			return as
		}
	case all(filled, IsPrice):
		reader := number.NewReader(number.Settings{PageLanguage: language}, filled, nil)
		if converts(filled, reader.Price) && oneCurrency(filled) {
			return config.AsPrice
		}
	}
	return dateType(name, language, filled)
}

// IsCode reports whether a column's name says that its digits are no quantity.
func IsCode(name string) bool {
	words := naming.Words(name)
	return !slices.Contains(words, "of") && hasAny(words, codeWords)
}

// IsPrice reports whether a text is one amount of money and no more.
func IsPrice(text string) bool {
	if len(text) > maxBytes {
		return false
	} else if strings.EqualFold(text, "free") {
		return true
	}
	start := strings.IndexFunc(text, unicode.IsDigit)
	if start < 0 {
		return false
	}
	before, after := text[:start], text[start+number.Size(text[start:]):]
	first, at := number.SignBefore(before)
	last, end := number.SignAfter(after)
	if first != "" {
		before = before[:at]
	}
	if last != "" {
		after = after[end:]
	}
	return first+last != "" && strings.Trim(before+after, " -−–*,.") == ""
}

// oneCurrency reports whether the amounts can be compared without their signs.
func oneCurrency(texts []string) bool {
	signs := map[string]bool{}
	for _, text := range texts {
		if digits.MatchString(text) {
			signs[strings.Map(func(r rune) rune {
				if unicode.IsLetter(r) || unicode.Is(unicode.Sc, r) {
					return r
				}
				return -1
			}, text)] = true
		}
	}
	return len(signs) == 1
}

func isTruth(text string) bool {
	_, err := number.Boolean(text)
	return err == nil && slices.Contains(truthWords, strings.ToLower(text))
}

func numberType(name, language string, texts []string) string {
	// A long run of digits is likelier a code than a count.
	long := func(text string) bool { return len(digits.FindString(text)) > 9 }
	if IsCode(name) || slices.ContainsFunc(texts, leadingZero.MatchString) || slices.ContainsFunc(texts, long) {
		return ""
	}
	reader := number.NewReader(number.Settings{PageLanguage: language}, texts, nil)
	whole := true
	for _, text := range texts {
		n, err := reader.Number(text)
		if err != nil || len(strings.Join(digits.FindAllString(n.String(), -1), "")) != len(strings.Join(digits.FindAllString(text, -1), "")) {
			return ""
		}
		whole = whole && !strings.Contains(n.String(), ".")
	}
	if hasAny(naming.Words(name), priceWords) && converts(texts, reader.Price) {
		return config.AsPrice
	} else if whole {
		return config.AsInteger
	}
	return config.AsNumber
}

func dateType(name, language string, texts []string) string {
	named := slices.Contains(naming.Words(name), "date")
	if !named && (IsCode(name) || !all(texts, surelyDate.MatchString)) || !all(texts, isOnlyDate) {
		return ""
	}
	reader := date.NewReader(date.Settings{PageLanguage: language}, texts, nil)
	as, read := config.AsDate, reader.Date
	if slices.ContainsFunc(texts, clock.MatchString) {
		as, read = config.AsDateTime, reader.DateTime
	}
	if !converts(texts, read) {
		return ""
	}
	return as
}

// isOnlyDate reports whether a text has no more numbers and words than one date needs.
func isOnlyDate(text string) bool {
	numbers, words := len(digits.FindAllString(text, -1)), 0
	for _, word := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }) {
		if len([]rune(word)) > 2 && !strings.HasSuffix(word, "day") {
			words++
		}
	}
	if clock.MatchString(text) {
		return numbers >= 3 && numbers <= 9 && words <= 3
	}
	return numbers == 3 && words == 0 || numbers == 2 && words <= 2
}

func converts[T any](texts []string, read func(string) (T, error)) bool {
	return all(texts, func(text string) bool {
		_, err := read(text)
		return err == nil
	})
}

func all(texts []string, holds func(string) bool) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return !holds(text) })
}

func hasAny(words, among []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(among, word) })
}
