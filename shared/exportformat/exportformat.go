// Package exportformat names the formats and the columns in which records are exported, in the API and
// on the command line alike. A format's name is also its files' extension.
package exportformat

import (
	"strings"

	"github.com/trawl/trawl/shared/fault"
)

// Format is a kind of file.
type Format string

// The formats.
const (
	JSONL   Format = "jsonl"
	CSV     Format = "csv"
	Parquet Format = "parquet"
	WARC    Format = "warc"
	WARCGz  Format = "warc.gz"
	// Keyed is JSON lines for a program that keeps a table: the columns, and then each row with its key. No file has it as its extension.
	Keyed Format = "keyed"
)

var names = []string{string(JSONL), "ndjson", string(CSV), string(Parquet), string(WARC), string(WARCGz)}

// Parse returns the format with the given name, which is JSONL for none, or adds a fault at path.
func Parse(path, name string, faults *fault.List) Format {
	name = strings.ToLower(name)
	if name == "" || name == "ndjson" {
		return JSONL
	} else if name == string(Keyed) {
		return Keyed
	}
	faults.OneOf(path, name, names...)
	return Format(name)
}

// OfFile returns the format that a file's extension names, or "".
func OfFile(file string) Format {
	for _, name := range names {
		if strings.HasSuffix(strings.ToLower(file), "."+name) {
			return Parse("", name, new(fault.List))
		}
	}
	return ""
}

// MediaType returns the Content-Type of a download.
func (f Format) MediaType() string {
	switch f {
	case CSV:
		return "text/csv; charset=utf-8"
	case Parquet:
		return "application/vnd.apache.parquet"
	case WARC:
		return "application/warc"
	case WARCGz:
		return "application/gzip"
	default:
		return "application/x-ndjson"
	}
}

// IsText reports whether a person could read the format on a terminal.
func (f Format) IsText() bool { return f == JSONL || f == CSV || f == Keyed }
