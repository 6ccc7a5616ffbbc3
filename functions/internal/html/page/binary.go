package page

import (
	"bytes"
	"net/http"
	"strings"
)

// sniffSize is how much of a body tells its kind.
const sniffSize = 512

// IsBinary reports whether body is plainly no text, whatever its Content-Type says: a PDF, an image,
// an archive. Only its first 512 bytes matter. A few stray control bytes do not make a page binary,
// and nor does UTF-16.
func IsBinary(body []byte) bool {
	head := body[:min(len(body), sniffSize)]
	switch sniffed := http.DetectContentType(head); {
	case strings.HasPrefix(sniffed, "text/"):
		return false
	case sniffed == "application/pdf", sniffed == "application/postscript":
		return true
	case sniffed != "application/octet-stream":
		// Some signatures, such as "BM" and "ID3", can also start a sentence.
		return controlBytes(head) > 0
	}
	// Without its NULs, UTF-16 with no byte-order mark reads as ASCII.
	text := bytes.ReplaceAll(head, []byte{0}, nil)
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("<")) || controlBytes(text) == 0 && len(text) >= len(head)/2 {
		return false
	}
	// A tenth of compressed data is control bytes.
	return controlBytes(head) > max(2, len(head)/20)
}

// controlBytes counts what the MIME Sniffing Standard calls binary data bytes.
func controlBytes(data []byte) (n int) {
	for _, c := range data {
		if c < ' ' && strings.IndexByte("\t\n\f\r\x1b", c) < 0 {
			n++
		}
	}
	return n
}
