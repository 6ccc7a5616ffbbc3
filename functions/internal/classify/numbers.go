package classify

import "strings"

var currencies = []string{"$", "€", "£", "¥", "￥", "₹", "₽", "₩", "₺", "₫", "円", "元", "원", "Rp", "Rs", "RM", "kr", "zł", "Kč", "Ft", "lei", "TL", "руб", "грн", "USD", "EUR", "GBP", "CHF", "IDR", "AED", "SEK"}

// isPrice reports whether a number starts at text[from] and has a currency beside it.
// The currency may be in a neighbouring element.
func isPrice(text string, from int) bool {
	if from > 0 && (isDigit(text[from-1]) || from > 1 && isDigit(text[from-2])) {
		return false
	}
	end := from
	for end < min(len(text), from+16) && (isDigit(text[end]) || text[end] == '.' || text[end] == ',' || text[end] == ' ' || text[end] == '-') {
		end++
	}
	if strings.Trim(text[from:end], "0., ") == "" { // an empty basket
		return false
	}
	before := strings.TrimRight(strings.TrimSuffix(text[max(0, from-10):from], "\u00a0"), " .\n")
	after := strings.TrimPrefix(text[end:], "\u00a0")
	for _, currency := range currencies {
		if before != "" && before[len(before)-1] == currency[len(currency)-1] && strings.HasSuffix(before, currency) && !isLetterAt(before, len(before)-len(currency)-1, currency) ||
			after != "" && after[0] == currency[0] && strings.HasPrefix(after, currency) && !isLetterAt(after, len(currency), currency) {
			return true
		}
	}
	return false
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
