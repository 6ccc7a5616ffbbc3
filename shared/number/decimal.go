package number

import (
	"strconv"
	"strings"
)

// CentsMark stands between the units and the cents of a price that markup alone sets apart.
const CentsMark = '\x01'

// maxNumber bounds the bytes of a number as it is written.
const maxNumber = 32

func isDigit(c byte) bool { return c-'0' < 10 }

func digits(s string) (n int) {
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}

// Size returns the size of the number that text begins with, its separators included.
func Size(text string) int {
	n := digits(text)
	for group, hasPoint := n, false; n < len(text); {
		rest := text[n:]
		if c := rest[0]; c == '.' || c == ',' || c == CentsMark {
			if group = digits(rest[1:]); group == 0 {
				break
			}
			n, hasPoint = n+1+group, true
			continue
		}
		gap := 0
		for _, separator := range [...]string{" ", "'", "’", "\u00a0", "\u202f", "\u2009"} {
			if strings.HasPrefix(rest, separator) {
				gap = len(separator)
			}
		}
		if gap == 0 || hasPoint || group > 3 || digits(rest[gap:]) != 3 {
			break
		}
		n, group = n+gap+3, 3
	}
	return n
}

// Decimal returns a number as people write it, with a point and no grouping, or "" if it is no price.
// A lone separator before three digits groups them, unless the currency has thousandths.
func Decimal(number string, thousandths bool) string {
	if number == "" || len(number) > maxNumber {
		return ""
	}
	whole, fraction := number, ""
	if last := strings.LastIndexAny(number, ".,\x01"); last >= 0 {
		before, mark, after := number[:last], number[last], number[last+1:]
		isGrouped := digits(before) < len(before)
		if strings.IndexByte(before, mark) < 0 && (len(after) != 3 || isGrouped || thousandths || len(before) > 3 || before == "0") {
			whole, fraction = before, after
		}
	}
	groups, ok := groupsOf(whole)
	if !ok {
		return ""
	}
	whole = strings.TrimLeft(strings.Join(groups, ""), "0")
	// What is left of binary arithmetic, as in 19.989999999999998, is rounded away.
	if len(fraction) > 9 {
		whole, fraction, _ = strings.Cut(strings.TrimLeft(strconv.FormatFloat(Float(whole+"."+fraction), 'f', 9, 64), "0"), ".")
		thousandths = false
	}
	for len(fraction) > 2 && !thousandths && strings.HasSuffix(fraction, "0") {
		fraction = fraction[:len(fraction)-1]
	}
	switch {
	case whole == "" && strings.Trim(fraction, "0") == "": // shops write 0 for a price that they do not give
		return ""
	case whole == "":
		return "0." + fraction
	case fraction == "":
		return whole
	}
	return whole + "." + fraction
}

// groupsOf splits the whole part of a number, and reports whether its groups have the right sizes.
func groupsOf(whole string) (groups []string, ok bool) {
	groups = strings.FieldsFunc(whole, func(c rune) bool { return c < '0' || c > '9' })
	for i, group := range groups {
		// Indian grouping has pairs before the last three digits.
		if len(groups) > 1 && len(group) > 3 || i > 0 && len(group) != 3 && (len(group) != 2 || i == len(groups)-1) {
			return nil, false
		}
	}
	return groups, true
}

// Float returns the value of what Decimal gave.
func Float(price string) float64 {
	v, _ := strconv.ParseFloat(price, 64) // Decimal's results always parse
	return v
}
