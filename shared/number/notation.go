package number

import (
	"math/big"
	"regexp"
	"slices"
	"strings"
)

var (
	denominator = regexp.MustCompile(`^/([1-9]\d{0,3})(?:$|[^\d/.,]|[.,](?:$|\D))`)
	measure     = regexp.MustCompile(`(?i)^[ -]?(?:["″”]|''|in(?:$|[^\pL ]| x)|(?:inch(?:es)?|ft|foot|feet|yd|yard|mi|mile|acre|cup|tsp|tbsp|teaspoon|tablespoon|` +
		`oz|ounce|lb|pound|pint|quart|gal|gallon|kg|g|mg|l|liter|litre|ml|mm|cm|km|hp|ct|carat|ton|hour|hr|sec|s|zoll|tl|el|tasse|taza)s?(?:$|\PL))`)
	counted = regexp.MustCompile(`(?i)(?:page|step|part|photo|image|rated|rating|score|seite|página)\PL*$`)
)

// fractionAt reads "1/2 cup". It gives "" if the slash means "out of" or "for", as in "4/5" and "$5/2 items".
func fractionAt(before, written, rest string) (string, error) {
	m := denominator.FindStringSubmatch(rest)
	if m == nil || digits(written) != len(written) || written[0] == '0' {
		return "", nil
	}
	v := new(big.Rat).Quo(exact(written), exact(m[1]))
	isMeasure := measure.MatchString(rest[1+len(m[1]):])
	// People halve and third things, in lowest terms, and rate them out of five or ten.
	isUsual := slices.Contains([]string{"2", "3", "4", "8", "16", "32", "64"}, m[1]) && v.Denom().String() == m[1] && v.Num().Cmp(v.Denom()) < 0
	places, isExact := v.FloatPrec()
	switch {
	case isUsual && isMeasure && isExact:
		return v.FloatString(places), nil
	case isMeasure, isUsual && !counted.MatchString(before):
		return "", errFraction
	}
	return "", nil
}

var numerator = regexp.MustCompile(`^[ \x{2063}-](\d\d?)(/.*)`)

// mixedAt reads "1 1/2 cups". It gives "" unless the fraction could be read by itself.
func mixedAt(written, rest string) string {
	m := numerator.FindStringSubmatch(rest)
	if m == nil || digits(written) != len(written) {
		return ""
	}
	fraction, err := fractionAt("", m[1], m[2])
	if err != nil || fraction == "" {
		return ""
	}
	return numeral{whole: written, fraction: strings.TrimPrefix(fraction, "0.")}.String()
}

var raised = regexp.MustCompile(`^(?:(⁻?[⁰¹²³⁴-⁹]+)|\^([-−]?\d+))`)

// powerAt reads a power of ten. It gives "" if there is none, or if raised digits are a footnote's.
func powerAt(written, rest string) (string, error) {
	m := raised.FindStringSubmatch(rest)
	if m == nil {
		return "", nil
	}
	exponent := plainExponent.Replace(m[1] + m[2])
	switch {
	case written == "10" && len(strings.TrimPrefix(exponent, "-")) > 2:
		return "", errTooLong
	case written == "10":
		v := exact("1e" + exponent)
		places, _ := v.FloatPrec()
		return v.FloatString(places), nil
	case exponent != "1" && (len(written) == 1 || m[2] != "" || exponent[0] == '-'):
		return "", errPower
	}
	return "", nil
}

// yearInLabel matches a year and the rest of the label that holds it, up to the label's number.
var yearInLabel = regexp.MustCompile(`^(?:19|20)\d\d(?:[/–-]\d\d(?:\d\d)?)?(?:[\pL )]*[\pL)] ?:|: )[^\pL\d]*\d`)

// firstNumber passes over numbers that are part of a name, as in "COVID-19" and "2024 sales:", if another stands free.
func firstNumber(text string) (Amount, error) {
	var first, last Amount
	for a := range Amounts(text) {
		isInName := a.Sign == "" && (isLetter(lastRune(strings.TrimSuffix(text[:a.At], "-"))) || yearInLabel.MatchString(text[a.At:])) ||
			followsNumber(text, last, a)
		switch {
		case !isInName && first.Number != "" && strings.Count(text[first.To:a.At], "(") > strings.Count(text[first.To:a.At], ")"):
			return a, errWhich // "ORD-7 (2 items)" and "B12 (500 mg)"
		case !isInName:
			return a, nil
		case first.Number == "":
			first = a
		}
		last = a
	}
	if first.Number == "" {
		return first, errNoNumber
	}
	return first, nil
}
