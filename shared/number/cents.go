package number

import (
	"math/big"
	"regexp"
	"strings"
	"unicode"
)

var (
	centsApart = regexp.MustCompile(`^(?:\p{Sc} ?[\d.,]*\d[.,] \d\d|[\d., ]*\d[.,] \d\d ?\p{Sc})$`)
	// looseCents matches, after a number, two digits that are raised or stand apart.
	looseCents = regexp.MustCompile(`^(?:[.,]? ?([⁰¹²³⁴-⁹]{2})|[ \x{2063}](\d\d))(?:$|[^\pN%.,:/-]|[.,/](?:$|\D))`)
)

// joinCents closes the gap that markup leaves before the cents, as in "$7. 50", "$7 50" and "7⁵⁰ €".
func joinCents(text string) string {
	if centsApart.MatchString(text) {
		mark := strings.LastIndexAny(text, ".,")
		return text[:mark+1] + text[mark+2:]
	}
	for a := range Amounts(text) {
		written := text[a.At : a.At+Size(text[a.At:])]
		end := a.At + len(written)
		sign := strings.TrimSpace(text[end:a.To]) // "19€⁹⁹"
		m := looseCents.FindStringSubmatchIndex(text[a.To:])
		if m == nil || sign != "" && (sign != a.Sign || m[2] < 0) {
			continue
		}
		cents, rest := text[a.To+max(m[2], m[4]):a.To+max(m[3], m[5])], text[a.To+max(m[3], m[5]):]
		after, _ := SignAfter(rest)
		if n, err := parse(written); err != nil || n.fraction != "" && !n.isAmbiguous || HasNoCents(SoleCurrency(a.Sign)) || HasNoCents(SoleCurrency(after)) {
			continue
		}
		// A space also stands before a count, as in "$19 12 reviews", and after a size, as in "Size 42 19 €".
		isClosed := a.Sign != "" && !unicode.IsLetter(firstRune(strings.TrimSpace(rest))) || after != "" && (a.Sign != "" || a.At == 0)
		if m[2] >= 0 || text[a.To] != ' ' || isClosed {
			return text[:end] + string(CentsMark) + plainExponent.Replace(cents) + sign + rest
		}
	}
	return text
}

var smallUnits = regexp.MustCompile(`^(?:( ?[¢￠]| ?[Cc]ents?\b|c\b)|p\b| ?pence\b)`)

// smallChange finds a price in cents or pence, unless first, the text's first price, has a better claim.
// sign is that of the whole unit. The amount is empty for pence where nothing speaks of pounds.
func (r *Reader) smallChange(text string, first Amount) (small Amount, sign string, ok bool) {
	for a := range Amounts(text) {
		m := smallUnits.FindStringSubmatch(text[a.To:])
		switch {
		case a.Sign != "":
			return Amount{}, "", false
		case m == nil, first.Sign != "" && (a.At > 0 || digits(a.Number) > 2): // "Save 50p: £2", "1080p screen, £90"
		case m[1] != "" && r.own().currencies["EUR"]:
			return a, "€", true
		case m[1] != "":
			return a, "$", true
		case m[0] != "p", first.Sign == "£", r.isInPounds():
			return a, "£", true
		default:
			return Amount{}, "", first.Sign == ""
		}
	}
	return Amount{}, "", false
}

func (r *Reader) isInPounds() bool {
	return r.locale().currency("GBP") != "" || r.page().currency("GBP") != "" || r.own().currencies["GBP"] || r.others().currencies["GBP"]
}

// hundredth keeps at least two places.
func hundredth(value string) string {
	v := exact(value)
	places, _ := v.Quo(v, big.NewRat(100, 1)).FloatPrec()
	return v.FloatString(max(places, 2))
}
