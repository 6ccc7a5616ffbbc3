// Package warc writes and reads the records of the archive: WARC/1.1 response records, each its
// own gzip member. Records joined end to end are a standard .warc.gz file, and any one of them can
// be read back from its byte range alone.
//
// A record holds the body after content decoding, under HTTP/1.1 headers that describe it as
// stored. It never holds a Set-Cookie header.
//
// Records are not written through nlnwa/gowarc, because every page comes this way: with the same
// pooled compressor, it allocates 87 kB for a 29 kB page, and Encode 6 kB. That also leaves gowarc
// independent, as the strict reader in the tests.
package warc

import (
	"net/http"
	"time"
)

// Response is an HTTP response as the archive keeps it.
type Response struct {
	// URL is stored as given, so it must hold no credentials.
	URL    string
	Date   time.Time
	Status int
	Header http.Header
	// Body is content-decoded.
	Body []byte
}

const (
	version   = "WARC/1.1"
	recordEnd = "\r\n\r\n"
)
