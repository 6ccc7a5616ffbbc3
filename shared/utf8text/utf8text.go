// Package utf8text turns bytes that come from outside into text. A byte-order mark says that they
// are UTF-8 or UTF-16, and without one they are UTF-8. Nothing is guessed.
package utf8text

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns data in UTF-8, without its byte-order mark. Bytes that are no UTF-8 stay as they
// are, for the caller to refuse or to keep.
func Decode(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // its decoders never fail
	return text
}

// NewReader is Decode for a stream.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}
