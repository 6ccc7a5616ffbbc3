package classify

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trawl/trawl/shared/number"
)

var currencies = []string{
	"$", "€", "£", "¥", "￥", "₹", "₽", "₩", "₺", "₫", "₪", "฿", "₱", "₦", "₴", "円", "元", "원", "万円", "万元", "만원",
	"Rp", "Rs", "RM", "kr", "zł", "Kč", "Ft", "lei", "TL", "руб", "грн", "лв", "USD", "EUR", "GBP", "CHF",
}

// spaceSize returns the size of the no-break or thin space that text begins with, or 0.
func spaceSize(text string) int {
	for _, space := range [...]string{"\u00a0", "\u202f", "\u2009"} {
		if strings.HasPrefix(text, space) {
			return len(space)
		}
	}
	return 0
}

// isPrice reports whether a number starts at text[from] and has a currency beside it.
// The currency may be in a neighbouring element.
func isPrice(text string, from int) bool {
	if from > 0 && (isDigit(text[from-1]) || from > 1 && isDigit(text[from-2])) {
		return false
	}
	end := from
	for end < min(len(text), from+20) {
		if c := text[end]; isDigit(c) || c == '.' || c == ',' || c == ' ' || c == '-' || c == '\'' {
			end++
		} else if size := spaceSize(text[end:]); size > 0 {
			end += size
		} else {
			break
		}
	}
	number := strings.TrimSpace(text[from:end])
	if strings.Trim(number, "0., ") == "" { // an empty basket
		return false
	}
	before, after := text[max(0, from-10):from], text[end:]
	if before != "" && before[len(before)-1] >= utf8.RuneSelf {
		before = strings.TrimRightFunc(before, unicode.IsSpace)
	}
	before = strings.TrimRight(before, " .\n")
	if (isCodeAt(before, len(before)-3) || isCodeAt(after, 0)) && !isVersion(number) {
		return true
	}
	for _, currency := range currencies {
		if before != "" && before[len(before)-1] == currency[len(currency)-1] && strings.HasSuffix(before, currency) && !isLetterAt(before, len(before)-len(currency)-1, currency) ||
			after != "" && after[0] == currency[0] && strings.HasPrefix(after, currency) && !isLetterAt(after, len(currency), currency) {
			return true
		}
	}
	return false
}

// isCodeAt reports whether the word that starts at text[i] is a currency's code.
func isCodeAt(text string, i int) bool {
	return 0 <= i && i+3 <= len(text) && number.IsCurrencyCode(text[i:i+3]) && !isLetterAt(text, i-1, text[i:]) && !isLetterAt(text, i+3, text[i:])
}

// isVersion knows the numbers in "PHP 8" and "PHP 8.1.10".
func isVersion(number string) bool {
	return len(number) < 3 || number[1] == '.' && (len(number) == 3 || !isDigit(number[3]))
}

// isLetterAt reports whether text[i] makes a currency that is spelled in letters part of a longer word.
func isLetterAt(text string, i int, currency string) bool {
	return currency[0]|0x20-'a' < 26 && 0 <= i && i < len(text) && text[i]|0x20-'a' < 26
}

// hasDate reports whether text has a recent year, and another number that may be its day.
func hasDate(text string) bool {
	var year, day bool
	for i := 0; i < len(text); i++ {
		from := i
		for i < len(text) && isDigit(text[i]) {
			i++
		}
		year = year || i-from == 4 && text[from:from+2] == "20"
		day = day || i-from == 1 || i-from == 2
	}
	return year && day
}
