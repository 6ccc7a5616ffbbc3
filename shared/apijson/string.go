package apijson

import (
	"fmt"
	"unicode/utf8"
)

// AppendString appends s as a JSON string. Beyond what encoding/json escapes, it escapes DEL and
// the C1 controls, which a terminal would obey and some line readers split on.
func AppendString(b []byte, s string) []byte {
	b = append(b, '"')
	start := 0
	for i := 0; i < len(s); {
		if c := s[i]; c >= ' ' && c < 0x7f && c != '"' && c != '\\' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if r >= 0xa0 && r != '\u2028' && r != '\u2029' && size > 1 {
			i += size
			continue
		}
		b = append(b, s[start:i]...)
		switch r {
		case '"', '\\':
			b = append(b, '\\', byte(r))
		case '\n':
			b = append(b, `\n`...)
		case '\t':
			b = append(b, `\t`...)
		default:
			b = fmt.Appendf(b, `\u%04x`, r)
		}
		i += size
		start = i
	}
	return append(append(b, s[start:]...), '"')
}

// AppendText appends JSON text, with those of AppendString's escapes that JSON leaves optional.
func AppendText(b []byte, text string) []byte {
	start := 0
	for i, r := range text {
		if r >= 0x7f && (r < 0xa0 || r == '\u2028' || r == '\u2029') {
			b = fmt.Appendf(append(b, text[start:i]...), `\u%04x`, r)
			start = i + utf8.RuneLen(r)
		}
	}
	return append(b, text[start:]...)
}
