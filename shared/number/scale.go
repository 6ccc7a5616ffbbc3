package number

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// factorOf returns what a word after a number multiplies it by, or 0.
func factorOf(word string) float64 {
	switch word {
	case "k", "K", "rb", "Rb", "RB", "ribu", "Ribu", "mil", "nghìn", "ngàn", "thousand", "Thousand", "Tsd", "Tausend", "mila", "tys", "тыс", "千", "천":
		return 1e3
	case "万", "萬", "만":
		return 1e4
	case "lakh", "Lakh", "lakhs", "Lakhs":
		return 1e5
	case "M", "jt", "Jt", "JT", "juta", "Juta", "million", "Million", "millions", "millones", "Millionen", "millón", "milhão", "milhões", "milione", "milioni", "miljoen", "miljoner",
		"Mio", "mln", "tr", "triệu", "млн":
		return 1e6
	case "crore", "Crore", "crores", "Crores", "Cr":
		return 1e7
	case "億", "亿", "억":
		return 1e8
	case "bn", "billion", "Billion", "miliar", "Miliar", "milyar", "Mrd", "Milliarde", "Milliarden", "milliard", "milliards", "miliardi", "miljard", "mld", "tỷ", "млрд":
		return 1e9
	case "trillion", "Trillion":
		return 1e12
	}
	return 0
}

// scaleAfter returns the factor that text begins with, or 0, and where its word ends.
func scaleAfter(text string) (factor float64, end int, isIdeograph bool) {
	const longest = len("Milliarden")
	rest := trimGapLeft(text)
	if rest == "" || rest[0] < 'A' {
		return 0, 0, false
	}
	size := strings.IndexFunc(rest[:min(len(rest), longest+1)]+" ", func(c rune) bool { return !isLetter(c) })
	if isIdeograph = size == 0; isIdeograph {
		_, size = utf8.DecodeRuneInString(rest)
	}
	if factor = factorOf(rest[:min(size, len(rest))]); factor == 0 {
		return 0, 0, false
	}
	end = len(text) - len(rest) + size
	after := strings.TrimPrefix(text[end:], ".")
	if sign, _ := SignAfter(after); sign != "" {
		return factor, len(text) - len(after), isIdeograph
	}
	// One character that stands apart is as likely a size, or the start of a name: "$20 M", "$9 K-Cup".
	if utf8.RuneCountInString(rest[:size]) == 1 && len(rest) < len(text) && (rest[0] == 'M' || after != "" && after[0] != '\n') {
		return 0, 0, false
	}
	return factor, end, isIdeograph
}

// takeScale writes out a number that text cuts short, as in "150rb", "1,2 jt" and "1万2800". One that
// can be read in two ways becomes 0, which is no price.
func (a *Amount) takeScale(text string) {
	factor, size, isIdeograph := scaleAfter(text[a.To:])
	if factor == 0 {
		return
	}
	total := Float(Decimal(a.Number, false)) * factor
	// "1,250 jt" may be one million and a quarter, and Indonesian has M for a thousand million.
	isUnclear := !isIdeograph && Decimal(a.Number, false) != Decimal(a.Number, true) || text[a.To+size-1] == 'M' && Currencies(a.Sign) == "IDR"
	for a.To += size; a.To < len(text); a.To += size {
		rest := text[a.To:]
		if isIdeograph {
			rest = strings.TrimPrefix(rest, " ")
		}
		if digits(rest) == 0 {
			break
		}
		number := rest[:Size(rest)]
		lesser, end, _ := scaleAfter(rest[len(number):])
		if sign, _ := SignAfter(rest[len(number)+end:]); len(rest) < len(text[a.To:]) && (sign == "" || lesser >= factor) {
			break // it is another number
		}
		total += Float(Decimal(number, false)) * max(lesser, 1)
		// "1tr2" and "1万2" leave the rest of their digits unsaid.
		isUnclear = isUnclear || !isIdeograph || lesser >= factor || lesser == 0 && len(number) < 3
		size = len(text[a.To:]) - len(rest) + len(number) + end
	}
	if isUnclear {
		total = 0
	}
	a.Number = strconv.FormatFloat(math.Round(total), 'f', 0, 64)
}
