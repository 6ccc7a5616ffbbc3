// Package export writes records as files: JSON lines, CSV, Parquet and WARC.
//
// An encoder's memory does not grow with the records, and it writes straight through, so a file
// can be sent as it is made. The tables, CSV and Parquet, are cut from a record's JSON line, so
// every format has the same names and values.
package export

import (
	"context"
	"io"

	"github.com/trawl/trawl/controlplane/internal/store"
	"github.com/trawl/trawl/shared/archive"
	"github.com/trawl/trawl/shared/exportformat"
)

// Encoder writes one file.
type Encoder interface {
	Encode(ctx context.Context, record store.Record) error
	// Finish writes the end of the file. After a failure it must not be called, so that what has
	// been written does not look whole.
	Finish(ctx context.Context) error
}

// Source is what encoders need besides the records.
type Source struct {
	// Line appends a record's JSON line.
	Line func([]byte, store.Record) []byte
	// Metadata calls each with the metadata of every record to come, for a table's columns.
	Metadata func(ctx context.Context, each func(object string)) error
	Archive  archive.Archive
}

// New starts a file on w.
func New(ctx context.Context, format exportformat.Format, w io.Writer, source Source) (Encoder, error) {
	switch format {
	case exportformat.CSV:
		return newCSV(ctx, w, source)
	case exportformat.Parquet:
		return newParquet(ctx, w, source)
	case exportformat.WARC, exportformat.WARCGz:
		return newWARC(w, source.Archive, format == exportformat.WARCGz)
	default:
		return &jsonlEncoder{w: w, source: source}, nil
	}
}
