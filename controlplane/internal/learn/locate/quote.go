package locate

// This file writes a site's text into selectors. None of it gives "${", which a config would take for a variable.

import (
	"fmt"
	"strings"
	"unicode"
)

// identifier returns a name as CSS writes it.
func identifier(name string) string {
	var out strings.Builder
	for i, c := range name {
		first := i == 0 || i == 1 && name[0] == '-'
		switch {
		case unicode.IsLetter(c), c == '_', !first && unicode.IsDigit(c), c == '-' && i > 0 && !first:
			out.WriteRune(c)
		case strings.ContainsRune(":./", c):
			out.WriteString(`\` + string(c))
		default:
			fmt.Fprintf(&out, `\%x `, c)
		}
	}
	return out.String()
}

// cssValue returns an attribute's value as CSS writes it, with no quotes if it needs none.
func cssValue(text string) string {
	if text != "" && identifier(text) == text {
		return text
	}
	var out strings.Builder
	for _, c := range text {
		if strings.ContainsRune(`"\${`, c) || !unicode.IsPrint(c) {
			fmt.Fprintf(&out, `\%x `, c)
		} else {
			out.WriteRune(c)
		}
	}
	return `"` + out.String() + `"`
}

// xpathString returns an expression for a text. XPath has no escapes.
func xpathString(text string) string {
	if !strings.Contains(text, "'") && !strings.Contains(text, "${") {
		return "'" + text + "'"
	}
	return "concat('" + strings.NewReplacer("'", `', "'", '`, "${", "$', '{").Replace(text) + "')"
}

// Identifier returns a name as CSS writes it, for a caller that writes selectors of its own.
func Identifier(name string) string { return identifier(name) }

// CSSValue is Identifier for an attribute's value.
func CSSValue(text string) string { return cssValue(text) }
