package spot

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold returns a text without what a person who types it would not keep: its case, its white space,
// and the kinds of its quotes and dashes.
func Fold(text string) string { return string(appendFolded(nil, text, nil)) }

// appendFolded tells each, if set, where in text every character is, and where in out it begins.
func appendFolded(out []byte, text string, each func(from, to, at int)) []byte {
	var size int
	for i := 0; i < len(text); i += size {
		var r rune
		r, size = utf8.DecodeRuneInString(text[i:])
		if unicode.IsSpace(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) {
			continue
		} else if each != nil {
			each(i, i+size, len(out))
		}
		if r >= utf8.RuneSelf && !isQuote(r) {
			if parts := norm.NFKD.PropertiesString(text[i:]).Decomposition(); parts != nil {
				for _, part := range string(parts) {
					out = utf8.AppendRune(out, foldRune(part))
				}
				continue
			}
		}
		out = utf8.AppendRune(out, foldRune(r))
	}
	return out
}

func isQuote(r rune) bool {
	return strings.ContainsRune("\"`´‘’‚‛“”„‟′″«»‹›", r)
}

func foldRune(r rune) rune {
	switch {
	case r < utf8.RuneSelf && r != '"' && r != '`':
	case isQuote(r):
		return '\''
	case r == '−' || unicode.Is(unicode.Pd, r):
		return '-'
	case r == 'ς':
		return 'σ'
	}
	return unicode.ToLower(r)
}

// joined reports whether two characters side by side are of one word or one number.
func joined(a, b rune) bool {
	spaced := func(r rune) bool {
		return unicode.IsLetter(r) && (r < utf8.RuneSelf || !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Hangul))
	}
	return unicode.IsDigit(a) && unicode.IsDigit(b) || spaced(a) && spaced(b)
}

func firstRune(text string) rune { r, _ := utf8.DecodeRuneInString(text); return r }
func lastRune(text string) rune  { r, _ := utf8.DecodeLastRuneInString(text); return r }

// foldLink returns a link without its escapes, which differ between a page, a browser and a person.
func foldLink(link string) string {
	var out strings.Builder
	for i := 0; i < len(link); i++ {
		if link[i] == '%' && i+3 <= len(link) {
			if plain, err := url.PathUnescape(link[i : i+3]); err == nil {
				out.WriteString(plain)
				i += 2
				continue
			}
		}
		out.WriteByte(link[i])
	}
	return strings.ToLower(strings.ReplaceAll(strings.Join(strings.Fields(out.String()), ""), `\`, "/"))
}
