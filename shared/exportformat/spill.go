package exportformat

import (
	"strings"
	"unicode"
	"unicode/utf16"
)

const (
	// excelCell is the most UTF-16 units that Excel puts in a cell.
	excelCell = 32767
	// spillSlack allows for versions of Excel that break a few characters sooner or later.
	spillSlack = 16
)

// defuseSpill guards a cell that is too long for Excel, which spills the rest into further rows and
// reads that as if it were not quoted. So a new cell may start where the text breaks, and after any
// separator from there on. A formula sign in such a place gets apostrophes in front: enough of them
// to move it clear of a break. No character is taken out.
func defuseSpill(cell string) string {
	if len(cell) <= excelCell || len(utf16.Encode([]rune(cell))) <= excelCell {
		return cell
	}
	var (
		guarded strings.Builder
		at      spillPlace
	)
	for _, r := range cell {
		for strings.ContainsRune(formulaSigns, r) && (at.cellStart || at.nearBreak()) {
			guarded.WriteByte('\'')
			at.pass('\'')
		}
		guarded.WriteRune(r)
		at.pass(r)
	}
	return guarded.String()
}

// spillPlace is a place in a long cell.
type spillPlace struct {
	// offset counts UTF-16 units. comma and semicolon are where the spilled cell began, if that is Excel's separator.
	offset, comma, semicolon int
	// cellStart is set if only spaces and quotes have come since a cell may have started.
	cellStart bool
}

func (p *spillPlace) nearBreak() bool {
	for _, start := range [...]int{0, p.comma, p.semicolon} {
		if n := p.offset - start + spillSlack; n >= excelCell && n%excelCell <= 2*spillSlack {
			return true
		}
	}
	return false
}

func (p *spillPlace) pass(r rune) {
	blank := r == '"' || unicode.IsSpace(r) || unicode.IsControl(r)
	p.cellStart = blank && (p.cellStart || p.nearBreak())
	if p.offset += utf16.RuneLen(r); p.offset < excelCell-spillSlack {
		return
	}
	switch r {
	case ',':
		p.comma, p.cellStart = p.offset, true
	case ';':
		p.semicolon, p.cellStart = p.offset, true
	case '\n', '\r':
		p.comma, p.semicolon, p.cellStart = p.offset, p.offset, true
	case '\t':
		p.cellStart = true
	}
}
