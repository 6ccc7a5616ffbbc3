package date

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

var (
	shortEra    = regexp.MustCompile(`(?:\b([RHS])\.?|(令和?|平成?|昭和?) ?)(\d\d?|元)([./年-] ?\d\d?[./月-] ?\d\d?)\b`)
	eraInitials = map[string]string{"R": "令和", "令": "令和", "H": "平成", "平": "平成", "S": "昭和", "昭": "昭和"}
)

// withoutEra gives a Japanese date such as "R6.7.15" its common year, so that the 6 is not taken for 2006.
func withoutEra(text string) string {
	if !strings.ContainsAny(text, "RHSＲＨＳ令平昭") {
		return text
	}
	narrow := width.Fold.String(text)
	m := shortEra.FindStringSubmatchIndex(narrow)
	if m == nil {
		return text
	}
	name := narrow[max(m[2], m[4]):max(m[3], m[5])]
	if full, ok := eraInitials[name]; ok {
		name = full
	}
	year, _ := strconv.Atoi(narrow[m[6]:m[7]]) // 元 is the first
	return narrow[:m[0]] + " " + strconv.Itoa(eras[name]+max(year, 1)) + narrow[m[8]:]
}
