package quickhtml

import (
	"strings"

	"golang.org/x/net/html"
)

const whitespace = " \t\n\f\r"

func isBlank(text string) bool { return skip(text, 0, space) == len(text) }

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// withoutFirstBreak drops the line break that may follow the start tag of a pre or a textarea.
func withoutFirstBreak(text string) string {
	return strings.TrimPrefix(strings.TrimPrefix(text, "\r"), "\n")
}

func unescape(text string) string {
	if strings.IndexByte(text, '&') < 0 {
		return text
	}
	return html.UnescapeString(text)
}

// unescapeValue decodes an attribute's value. There a name counts only if it is whole and no "=" follows,
// so that "?a=1&copy=2" stays as it is.
func unescapeValue(value string) string {
	if strings.IndexByte(value, '&') < 0 {
		return value
	}
	var out strings.Builder
	out.Grow(len(value))
	for {
		at := strings.IndexByte(value, '&')
		if at < 0 {
			out.WriteString(value)
			return out.String()
		}
		out.WriteString(value[:at])
		reference := referenceAt(value[at:])
		value = value[at+len(reference):]
		decoded, last := html.UnescapeString(reference), reference[len(reference)-1]
		partly := len(decoded) > 1 && decoded[len(decoded)-1] == last
		if !strings.HasPrefix(reference, "&#") && (partly || last != ';' && strings.HasPrefix(value, "=")) {
			decoded = reference
		}
		out.WriteString(decoded)
	}
}

// referenceAt returns the "&" that starts text, with the name or number and the ";" that follow it.
func referenceAt(text string) string {
	end := 1
	for end < len(text) && (isLetter(text[end]) || text[end]-'0' < 10 || end == 1 && text[end] == '#') {
		end++
	}
	if end < len(text) && text[end] == ';' {
		end++
	}
	return text[:end]
}
