package exportformat

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// formulaSigns start a formula. Some spreadsheets take the full-width forms too.
const formulaSigns = "=+-@＝＋－＠"

// signedAmount matches a number, a price or a percentage, which can call nothing.
var signedAmount = regexp.MustCompile(`^[+-]\p{Sc}?[\d.,]*\d([eE][+-]?\d+)?(\p{Zs}?[%\p{Sc}])?$`)

// CSVCell returns text as a cell of which no spreadsheet runs any part.
func CSVCell(text string) string { return defuseSpill(defuse(text)) }

// defuse puts an apostrophe before what a spreadsheet could run. It does so too where the text has
// one there already, so that a program can always take the added one off.
func defuse(cell string) string {
	bare := strings.TrimLeftFunc(cell, func(r rune) bool { return r == '\'' || unicode.IsSpace(r) || unicode.IsControl(r) })
	lead := cell[:len(cell)-len(bare)]
	first, _ := utf8.DecodeRuneInString(bare)
	if strings.ContainsRune(formulaSigns, first) && !signedAmount.MatchString(cell) || strings.ContainsAny(lead, "\t\r") {
		return "'" + cell
	}
	return cell
}
