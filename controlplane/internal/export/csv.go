package export

import (
	"context"
	"encoding/csv"
	"io"

	"github.com/trawl/trawl/shared/exportformat"
)

// byteOrderMark is how Excel knows UTF-8.
const byteOrderMark = "\uFEFF"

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
		e.cells = append(e.cells, exportformat.CSVCell(c.name))
	}
	return e, e.w.WriteAll([][]string{e.cells})
}

func (e *csvEncoder[R]) Encode(_ context.Context, record R) error {
	for i, value := range e.table.row(record) {
		e.cells[i] = exportformat.CSVCell(textOf(value))
	}
	if len(e.cells) == 1 && e.cells[0] == "" { // readers pass over a blank line
		_, err := io.WriteString(e.file, `""`+"\n")
		return err
	}
	return e.w.WriteAll([][]string{e.cells})
}

func (*csvEncoder[R]) Finish(context.Context) error { return nil }
