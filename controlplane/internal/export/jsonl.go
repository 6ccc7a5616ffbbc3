package export

import (
	"context"
	"io"

	"github.com/trawl/trawl/controlplane/internal/store"
)

// jsonlEncoder writes a line for each record, with no head and no end.
type jsonlEncoder struct {
	w      io.Writer
	source Source
	line   []byte
}

func (e *jsonlEncoder) Encode(_ context.Context, record store.Record) error {
	e.line = e.source.Line(e.line[:0], record)
	_, err := e.w.Write(e.line)
	return err
}

func (*jsonlEncoder) Finish(context.Context) error { return nil }
