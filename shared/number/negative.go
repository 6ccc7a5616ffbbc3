package number

import (
	"strings"
	"unicode"
)

// isNegative reports whether an amount has a minus sign or stands in accountants' brackets.
func (r *Reader) isNegative(text string, a Amount, as kind) bool {
	before, after := text[:a.From], text[a.To:]
	if endsInMinus(before, after) {
		return true
	}
	if after == "-" || after == "−" { // "12.50-" in a ledger, but "12-" is an open range
		return strings.ContainsAny(a.Number, ".,")
	}
	// A count stands in brackets too, as after a product's stars, but then every one of them does.
	return isBracketed(before, after) && (as != integer || a.Sign != "" || r.own().hasUnbracketed)
}

// endsInMinus tells a minus sign from the hyphen of a code or a range, and from a dash between words.
func endsInMinus(before, after string) bool {
	lead := strings.TrimSuffix(before, " ")
	if strings.HasSuffix(lead, "−") {
		return true
	}
	rest, found := strings.CutSuffix(lead, "-")
	if !found {
		rest, found = strings.CutSuffix(lead, "–")
	}
	if !found {
		return false
	}
	if lead != before {
		return rest == "" && !strings.ContainsFunc(after, unicode.IsLetter)
	}
	if sign, at := SignBefore(rest); sign != "" && at == 0 {
		return true
	}
	last := lastRune(rest)
	return !unicode.IsLetter(last) && !unicode.IsDigit(last) && last != '-'
}

// isBracketed reports whether the brackets around a number hold all of its text but a currency or a percent sign.
func isBracketed(before, after string) bool {
	before, isOpened := strings.CutSuffix(strings.TrimSpace(before), "(")
	after, isClosed := strings.CutPrefix(strings.TrimLeft(after, " %"), ")")
	outside := strings.TrimSpace(before + after)
	return isOpened && isClosed && (outside == "" || outside == "%" || Currencies(outside) != "")
}
