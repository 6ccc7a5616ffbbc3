package warc

import (
	"bytes"
	"strconv"
	"time"

	"github.com/klauspost/compress/gzip"

	release "github.com/trawl/trawl/shared/version"
)

// Info returns the compressed warcinfo record with which an exported file begins.
func Info(date time.Time) []byte {
	var fields, head, packed bytes.Buffer
	writeField(&fields, "software", "trawl/"+release.Number)
	writeField(&fields, "format", "WARC File Format 1.1")

	startRecord(&head, "warcinfo", date)
	writeField(&head, "Content-Type", "application/warc-fields")
	writeField(&head, "Content-Length", strconv.Itoa(fields.Len()))

	// Writing to memory cannot fail.
	member := gzip.NewWriter(&packed)
	_, _ = member.Write([]byte(head.String() + "\r\n" + fields.String() + recordEnd))
	_ = member.Close()
	return packed.Bytes()
}
