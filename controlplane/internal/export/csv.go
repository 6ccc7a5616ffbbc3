package export

import (
	"context"
	"encoding/csv"
	"io"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// byteOrderMark is how Excel knows UTF-8.
	byteOrderMark = "\uFEFF"
	// formulaSigns start a formula. Some spreadsheets take the full-width forms too.
	formulaSigns = "=+-@＝＋－＠"
)

// signedAmount matches a number, a price or a percentage, which can call nothing.
var signedAmount = regexp.MustCompile(`^[+-]\p{Sc}?[\d.,]*\d([eE][+-]?\d+)?(\p{Zs}?[%\p{Sc}])?$`)

// csvEncoder ends rows with a bare newline, since encoding/csv's CRLF would change those in cells too.
type csvEncoder[R any] struct {
	table *table[R]
	file  io.Writer
	w     *csv.Writer
	cells []string
}

func newCSV[R any](w io.Writer, t *table[R]) (EncoderOf[R], error) {
	if _, err := io.WriteString(w, byteOrderMark); err != nil {
		return nil, err
	}
	e := &csvEncoder[R]{table: t, file: w, w: csv.NewWriter(w)}
	for _, c := range t.columns {
		e.cells = append(e.cells, defuse(c.name))
	}
	return e, e.w.WriteAll([][]string{e.cells})
}

func (e *csvEncoder[R]) Encode(_ context.Context, record R) error {
	for i, value := range e.table.row(record) {
		e.cells[i] = defuseSpill(defuse(textOf(value)))
	}
	if len(e.cells) == 1 && e.cells[0] == "" { // readers pass over a blank line
		_, err := io.WriteString(e.file, `""`+"\n")
		return err
	}
	return e.w.WriteAll([][]string{e.cells})
}

func (*csvEncoder[R]) Finish(context.Context) error { return nil }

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
