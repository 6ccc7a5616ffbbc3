package doctext

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// clean returns text as one line that reads as it would be typed: composed, with single spaces, and
// with no ligature, soft hyphen or control character.
func clean(text string) string {
	var line strings.Builder
	space := false
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
			space = line.Len() > 0
			continue
		case isInvisible(r):
			continue
		case space:
			line.WriteByte(' ')
			space = false
		}
		if isVariantForm(r) {
			line.WriteString(norm.NFKC.String(string(r)))
		} else {
			line.WriteRune(r)
		}
	}
	return norm.NFC.String(line.String())
}

// isInvisible spares the joiners, which are part of Persian and Indic spelling.
func isInvisible(r rune) bool {
	return unicode.IsControl(r) || r > '~' && (r >= 0xFFFD && r <= 0xFFFF || r != '\u200C' && r != '\u200D' && unicode.Is(unicode.Cf, r))
}

// isVariantForm holds for ligatures, Arabic letters' shapes, and the radicals that fonts give for Han
// characters. NFKC of all the text would also turn "m²" into "m2".
func isVariantForm(r rune) bool {
	return r >= 0xFB00 && r <= 0xFDFF || r >= 0xFE70 && r <= 0xFEFC || r >= 0x2F00 && r <= 0x2FD5
}
