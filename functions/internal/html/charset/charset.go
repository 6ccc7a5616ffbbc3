// Package charset finds a document's character encoding as a browser does, and decodes it.
//
// The first of these decides: a byte-order mark, the Content-Type header, the document's own
// <meta> or XML declaration, bytes that are valid UTF-8, a confident guess at a Chinese, Japanese,
// Korean or Cyrillic encoding, and last windows-1252.
//
// x/net/html/charset looks at only the first 1,024 bytes, so it takes undeclared UTF-8 that starts
// with as much ASCII for windows-1252. It passes 72 of html5lib's 82 cases, and this package all.
package charset

import (
	"bytes"
	"unicode/utf8"

	htmlcharset "golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/trawl/trawl/shared/utf8text"
)

const (
	nameUTF8    = "utf-8"
	nameUTF16LE = "utf-16le"
	nameUTF16BE = "utf-16be"
	nameWestern = "windows-1252"
)

// Decode returns body as valid UTF-8 with no byte-order mark, broken bytes replaced by U+FFFD.
// The text shares memory with body when nothing had to change. enc is the encoding that body was
// in, and nil for UTF-8 and undeclared ASCII.
func Decode(body []byte, contentType string) (text []byte, enc encoding.Encoding) {
	if name := marked(body); name != "" {
		if name != nameUTF8 {
			enc, _ = htmlindex.Get(name)
		}
		return bytes.ToValidUTF8(utf8text.Decode(body), []byte("\uFFFD")), enc
	}
	name := declared(body, contentType)
	if name == "" || name == nameUTF8 {
		if utf8.Valid(body) {
			return body, nil
		}
		if name == nameUTF8 || looksUTF8(body) {
			return bytes.ToValidUTF8(body, []byte("\uFFFD")), nil
		}
		name = guess(body)
	}
	enc, _ = htmlindex.Get(name) // every name here came from htmlindex
	if keepsASCII(name) && isASCII(body) {
		return body, enc
	}
	text, _ = enc.NewDecoder().Bytes(body) // these decoders replace what they cannot read
	return text, enc
}

// marked returns the encoding that body's byte-order mark names, or "".
func marked(body []byte) string {
	if head := body[:min(len(body), len("\uFEFF"))]; !isASCII(head) {
		if _, name, certain := htmlcharset.DetermineEncoding(head, ""); certain {
			return name
		}
	}
	return ""
}

// declared returns the encoding that the header or the document states, or "".
func declared(body []byte, contentType string) string {
	if name := lookup(labelAfter("charset", contentType)); name != "" {
		return name
	}
	return inDocument(body, contentType)
}

// lookup returns the name that a label stands for, or "".
func lookup(label string) string {
	enc, err := htmlindex.Get(label)
	if err != nil {
		return ""
	}
	name, _ := htmlindex.Name(enc)
	return name
}

// looksUTF8 allows for a body that was cut in the middle of its last character.
func looksUTF8(body []byte) bool {
	for cut := 1; cut < utf8.UTFMax && cut <= len(body); cut++ {
		if whole, tail := body[:len(body)-cut], body[len(body)-cut:]; utf8.RuneStart(tail[0]) && !utf8.FullRune(tail) {
			return !isASCII(whole) && utf8.Valid(whole)
		}
	}
	return utf8.Valid(body)
}

func keepsASCII(name string) bool {
	return name != nameUTF16LE && name != nameUTF16BE && name != "iso-2022-jp" && name != "replacement"
}

func isASCII(body []byte) bool {
	for _, c := range body {
		if c >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
