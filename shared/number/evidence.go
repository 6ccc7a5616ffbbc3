package number

import "strings"

// marks records which decimal marks some numbers have shown.
type marks struct{ point, comma bool }

func (m marks) with(mark byte) marks { return marks{m.point || mark == '.', m.comma || mark == ','} }

// decimal returns the mark on which the numbers agree, or 0.
func (m marks) decimal() byte {
	switch {
	case m.point == m.comma:
		return 0
	case m.point:
		return '.'
	}
	return ','
}

// evidence is what some texts show of how their page writes numbers.
type evidence struct {
	all    marks
	bySign map[string]marks
	// currencies holds the codes of those that are named beyond doubt.
	currencies map[string]bool
	// markedDollars holds those that are written like NT$, and so set apart from a bare $.
	markedDollars map[string]bool
	// signed and unsigned count the texts whose numbers have a currency, and have none.
	signed, unsigned int
	hasUnbracketed   bool
}

func gather(texts []string) *evidence {
	e := &evidence{bySign: map[string]marks{}, currencies: map[string]bool{}, markedDollars: map[string]bool{}}
	for _, text := range texts {
		text = joinCents(plain(text))
		if a := FirstAmount(text); a.Sign != "" {
			e.signed++
		} else if a.Number != "" {
			e.unsigned++
		}
		hasBracket := strings.Contains(text, "(")
		if code := SoleCurrency(text); code != "" {
			e.currencies[code] = true
		}
		for a := range Amounts(text) {
			e.hasUnbracketed = e.hasUnbracketed || !hasBracket && strings.Trim(a.Number, "0") != ""
			if code := SoleCurrency(a.Sign); code != "" {
				e.markedDollars[code] = e.markedDollars[code] || strings.Contains(a.Sign, "$")
				e.currencies[code] = true
			}
			if n, err := parse(text[a.At : a.At+Size(text[a.At:])]); err == nil && !n.isAmbiguous {
				e.all, e.bySign[a.Sign] = e.all.with(n.mark), e.bySign[a.Sign].with(n.mark)
			}
		}
	}
	return e
}
