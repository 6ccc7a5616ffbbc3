package weburl

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

// ResolveIn is Resolve for a link on a page in the charset enc (nil for UTF-8). A browser encodes
// the path in UTF-8 but the query in the page's charset, and that is what the site expects.
func (u URL) ResolveIn(ref string, enc encoding.Encoding) (URL, error) {
	if enc == nil || len(ref) > MaxLength {
		return u.Resolve(ref)
	}
	path, query, _ := strings.Cut(clean(ref), "?")
	if !strings.ContainsFunc(query, isNonASCII) || !encodesQueries(enc) {
		return u.Resolve(ref)
	}
	out := []byte(path + "?")
	encoder := enc.NewEncoder()
	for query != "" {
		// Whole runs, because ISO-2022-JP shifts once into and out of each.
		ascii := query[0] < utf8.RuneSelf
		end := strings.IndexFunc(query, func(r rune) bool { return isNonASCII(r) == ascii })
		if end < 0 {
			end = len(query)
		}
		out, query = appendEncoded(out, query[:end], encoder), query[end:]
	}
	return u.Resolve(string(out))
}

// appendEncoded adds text to a query. A character that the charset lacks becomes "&#N;", escaped.
func appendEncoded(out []byte, text string, encoder *encoding.Encoder) []byte {
	encoded, err := encoder.String(text)
	if err != nil {
		if r, size := utf8.DecodeRuneInString(text); size == len(text) {
			return fmt.Appendf(out, "%%26%%23%d%%3B", r)
		}
		for _, r := range text {
			out = appendEncoded(out, string(r), encoder)
		}
		return out
	}
	for _, c := range []byte(encoded) {
		if escapedInQuery(c) {
			out = fmt.Appendf(out, "%%%02X", c)
		} else {
			out = append(out, c)
		}
	}
	return out
}

// encodesQueries is false for the charsets whose pages send their queries in UTF-8.
func encodesQueries(enc encoding.Encoding) bool {
	name, err := htmlindex.Name(enc)
	return err == nil && name != "replacement" && !strings.HasPrefix(name, "utf-")
}

func isNonASCII(r rune) bool { return r >= utf8.RuneSelf }
