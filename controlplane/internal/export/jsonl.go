package export

import (
	"context"
	"io"
)

// jsonlEncoder writes a line for each record, with no head and no end.
type jsonlEncoder[R any] struct {
	w    io.Writer
	rows Rows[R]
	line []byte
}

func (e *jsonlEncoder[R]) Encode(_ context.Context, record R) error {
	e.line = e.rows.Line(e.line[:0], record)
	_, err := e.w.Write(e.line)
	return err
}

func (*jsonlEncoder[R]) Finish(context.Context) error { return nil }
