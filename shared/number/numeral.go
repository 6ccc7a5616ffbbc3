package number

import (
	"cmp"
	"math/big"
	"regexp"
	"strings"
)

// maxNumeral bounds the bytes of a field's number as it is written.
const maxNumeral = 128

// numeral is a number's digits, without their grouping.
type numeral struct {
	whole, fraction string
	// mark is the decimal mark that its writer uses, or 0 if it does not show that.
	mark byte
	// isAmbiguous is set if mark may as well group thousands, so that fraction is the end of whole.
	isAmbiguous bool
}

func (n numeral) String() string {
	whole := cmp.Or(strings.TrimLeft(n.whole, "0"), "0")
	if n.fraction == "" {
		return whole
	}
	return whole + "." + n.fraction
}

func otherMark(mark byte) byte { return '.' + ',' - mark }

// parse reads what Size measured.
func parse(written string) (n numeral, err error) {
	if len(written) > maxNumeral {
		return n, errTooLong
	}
	n.whole = written
	if last := strings.LastIndexAny(written, ".,\x01"); last >= 0 {
		before, mark, after := written[:last], written[last], written[last+1:]
		switch {
		case mark == CentsMark:
			n.whole, n.fraction = before, after
		case strings.IndexByte(before, mark) >= 0:
			n.mark = otherMark(mark)
		default:
			n = numeral{before, after, mark, len(after) == 3 && len(before) <= 3 && before[0] != '0'}
		}
	}
	groups, ok := groupsOf(n.whole)
	if !ok || strings.Contains(n.whole, ".") && strings.Contains(n.whole, ",") || strings.ContainsRune(n.whole, CentsMark) {
		return numeral{}, errGrouping
	}
	n.whole = strings.Join(groups, "")
	return n, nil
}

var exponents = regexp.MustCompile(`^(?:[eE]([-−+]?\d{1,3})\b| ?[×x·] ?10(?:\^([-−+]?\d{1,3})\b|(⁻?[⁰¹²³⁴-⁹]{1,3})))`)

var plainExponent = strings.NewReplacer("−", "-", "⁻", "-", "⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9")

// exponentAt returns the exponent that text begins with as JSON writes it, or "".
func exponentAt(text string) string {
	m := exponents.FindStringSubmatch(text)
	if m == nil {
		return ""
	}
	return "e" + plainExponent.Replace(m[1]+m[2]+m[3])
}

var fractions = regexp.MustCompile(`^(?: ?[⅐-⅞]|[ \x{2063}-]\d\d?/\d\d?(?:$|[^\d/])|⁄)`)

// startsWithFraction reports whether text goes on a number, as in "2 1/3".
func startsWithFraction(text string) bool { return fractions.MatchString(text) }

// exact returns the value of a JSON number.
func exact(value string) *big.Rat {
	v, _ := new(big.Rat).SetString(value) // its digits and its exponent are bounded, so it parses
	return v
}

// whole returns a JSON number without a point or an exponent.
func whole(value string) (string, error) {
	if digits(value) == len(value) {
		return value, nil
	}
	v := exact(value)
	if !v.IsInt() {
		return "", errNotWhole
	}
	if value = v.RatString(); len(value) > maxNumeral {
		return "", errTooLong
	}
	return value, nil
}
