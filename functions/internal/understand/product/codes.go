package product

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/trawl/trawl/functions/internal/understand/meta"
)

// codeReader reads the SKU, the GTIN and the brand that markup left out.
type codeReader struct {
	*view
	*draft
}

// read tries the surest sources first.
func (r codeReader) read() {
	r.readLabels()
	r.readNamedCode()
	r.readDataAttributes()
	r.readOwnNumber()
	if r.SKU == "" {
		r.SKU = cmp.Or(scriptsOf(r.tree).sku(), r.model)
	}
}

// code returns a SKU without its label, or "" for what a template left in its place.
func code(text string) string {
	if label, rest, found := strings.Cut(text, ":"); found {
		if kind, size := labelIn(label); kind >= modelField && size >= len(strings.TrimRight(label, ". ")) {
			text = strings.TrimSpace(rest)
		}
	}
	if label, rest, found := strings.Cut(text, " "); found {
		if kind, size := labelIn(label); kind == skuField && size >= len(strings.TrimRight(label, ".#")) {
			text = strings.TrimLeft(rest, "# ")
		}
	}
	if len(text) > maxCode || isPlaceholder(text) {
		return ""
	}
	return text
}

func brand(text string) string {
	if text = meta.Clip(text, maxName); strings.Contains(text, "://") || isPlaceholder(text) {
		return ""
	}
	return text
}

func isPlaceholder(text string) bool {
	switch strings.ToLower(text) {
	case "n/a", "null", "none", "undefined", "false", "-", "0":
		return true
	}
	return strings.Contains(text, "{{")
}

// gtin returns the digits of a GTIN, if their count and the check digit are right.
func gtin(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "-", ""), " ", "")
	if n := len(text); digits(text) != n || n != 8 && (n < 12 || n > 14) {
		return ""
	}
	sum := 0
	for i := range len(text) {
		sum += int(text[len(text)-1-i]-'0') * (1 + i%2*2)
	}
	if sum == 0 || sum%10 != 0 {
		return ""
	}
	return text
}

// shownCode returns the code that text begins with. It has a digit, or else is capitals with a hyphen.
func shownCode(text string) string {
	rest := strings.TrimLeftFunc(text, func(c rune) bool {
		return c < unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune("-_./", c))
	})
	own := strings.TrimRight(text[:len(text)-len(rest)], "-_./")
	if len(own) < 3 || !strings.ContainsAny(own, "0123456789") && (!strings.Contains(own, "-") || own != strings.ToUpper(own)) {
		return ""
	}
	return code(own)
}

// spacedCode returns a short line if it is all one code in capitals and digits, as "AB 123 45" is.
// Only a sure label may announce one with no digit.
func spacedCode(line string, isSure bool) string {
	const longest = 20
	if len(line) < 3 || len(line) > longest || strings.Trim(line, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 -") != "" || strings.Contains(line, " - ") || !isSure && countDigits(line) == 0 {
		return ""
	}
	for part := range strings.FieldsSeq(line) {
		if kind, _ := labelIn(part); kind != noField && countDigits(part) == 0 { // "123 EAN 456"
			return ""
		}
	}
	return code(line)
}
