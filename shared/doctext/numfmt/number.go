package numfmt

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

func (t token) is(code string) bool { return !t.isLiteral && t.text == code }

func (t token) isDigit() bool { return t.is("0") || t.is("#") || t.is("?") }

func countDigits(tokens []token) (n int) {
	for _, t := range tokens {
		if t.isDigit() {
			n++
		}
	}
	return n
}

// number shows a value that is not negative.
func (s *section) number(value float64) string {
	if i := s.index("general"); i >= 0 {
		return whole(s.tokens[:i], "") + general(value) + whole(s.tokens[i+1:], "")
	}
	if i := s.index("/"); i > 0 && s.tokens[i-1].isDigit() {
		return fraction(s.tokens[:i], s.tokens[i+1:], value)
	}
	if i := s.index("e+", "e-"); i >= 0 {
		return s.scientific(i, value)
	}
	return decimal(s.tokens, value)
}

func decimal(tokens []token, value float64) string {
	grouped := false
	for i, t := range tokens {
		switch {
		case t.is("%"):
			value *= 100
		case !t.is(",") || countDigits(tokens[:i]) == 0:
		case i+1 < len(tokens) && tokens[i+1].isDigit():
			grouped = true
		default:
			value /= 1000
		}
	}
	before, after := tokens, []token(nil)
	point := slices.Index(tokens, token{text: "."})
	if point >= 0 {
		before, after = tokens[:point], tokens[point+1:]
	}
	digits, decimals := round(value, countDigits(after))
	if grouped {
		digits = group(digits)
	}
	if point < 0 {
		return whole(before, digits)
	} else if countDigits(before) == 0 {
		before = append(slices.Clone(before), token{text: "#"})
	}
	shown := whole(before, digits) + "."
	decimals = strings.TrimRight(decimals, "0")
	for _, t := range after {
		switch {
		case t.isDigit() && decimals != "":
			shown, decimals = shown+decimals[:1], decimals[1:]
		case !t.is("#") && !t.is("?") && !t.is(","):
			shown += t.text
		}
	}
	return shown
}

// round rounds half up, as the value is written and not as it is stored. It gives "" for a whole part of 0.
func round(value float64, places int) (digits, decimals string) {
	places = min(places, 30)
	scale := math.Pow10(places)
	if scaled := significant(value * scale); scaled < 1e15 {
		value = math.Round(scaled) / scale
	}
	digits, decimals, _ = strings.Cut(strconv.FormatFloat(significant(value), 'f', -1, 64), ".")
	return strings.TrimLeft(digits, "0"), decimals[:min(len(decimals), places)]
}

func group(digits string) string {
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// whole fills placeholders from the right. The first takes all the digits that are left.
func whole(tokens []token, digits string) (shown string) {
	first := slices.IndexFunc(tokens, token.isDigit)
	for i, t := range slices.Backward(tokens) {
		switch {
		case t.isDigit() && digits != "":
			at := len(strings.TrimSuffix(digits, ",")) - 1
			if i == first {
				at = 0
			}
			shown, digits = digits[at:]+shown, digits[:at]
		case !t.is("#") && !t.is("?") && !t.is(","):
			shown = t.text + shown
		}
	}
	return shown
}

func (s *section) scientific(at int, value float64) string {
	mantissa, exponent, step := s.tokens[:at], 0, 1
	if point := s.index("."); point >= 0 && point < at {
		step = max(countDigits(s.tokens[:point]), 1)
	}
	if value > 1e-300 {
		exponent = int(math.Floor(math.Log10(value)/float64(step))) * step
		if digits, _ := round(value/math.Pow10(exponent), max(countDigits(mantissa)-step, 0)); len(digits) > step {
			exponent += step
		}
	}
	sign := strings.Trim(s.tokens[at].text, "e-")
	if exponent < 0 {
		sign = "-"
	}
	return decimal(mantissa, value/math.Pow10(exponent)) + "E" + sign + whole(s.tokens[at+1:], strconv.Itoa(max(exponent, -exponent)))
}

func fraction(before, after []token, value float64) string {
	numerator := len(before)
	for numerator > 0 && before[numerator-1].isDigit() {
		numerator--
	}
	units := 0.0
	if countDigits(before[:numerator]) > 0 {
		units, value = math.Modf(value)
	}
	var written string
	for len(after) > 0 && (after[0].isDigit() || len(after[0].text) == 1 && after[0].text >= "1" && after[0].text <= "9") {
		written, after = written+after[0].text, after[1:]
	}
	under, _ := strconv.ParseFloat(written, 64)
	if under < 1 {
		miss := func(under float64) float64 { return math.Abs(value - math.Round(value*under)/under) }
		under = 1
		for n := 2.0; n < math.Pow10(min(len(written), 3)); n++ {
			if miss(n) < miss(under)-1e-12 {
				under = n
			}
		}
	}
	over := math.Round(value * under)
	if over == 0 || over == under && countDigits(before[:numerator]) > 0 {
		return strings.TrimSpace(whole(before[:numerator], general(units+over/under))) + whole(after, "")
	}
	return whole(before[:numerator], strings.TrimLeft(general(units), "0")) + general(over) + "/" + general(under) + whole(after, "")
}
