// Package terminal writes for people. Text from crawled sites may hold anything, so nothing that
// passes through this package can move the cursor, ring the bell or reorder a line.
package terminal

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// isUnsafe reports whether a terminal would act on r rather than show it.
func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Escape returns s as one line of valid UTF-8, with each control character spelled out, like \x1b.
func Escape(s string) string {
	var b strings.Builder
	for _, r := range s {
		if isUnsafe(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// EscapeJSON returns JSON lines with the same meaning and no control character but their newlines.
// JSON itself lets DEL, the C1 controls and the bidirectional ones stand in a string.
func EscapeJSON(text []byte) []byte {
	safe := make([]byte, 0, len(text))
	for _, r := range string(text) {
		if r >= ' ' && isUnsafe(r) {
			safe = fmt.Appendf(safe, `\u%04x`, r)
		} else {
			safe = append(safe, string(r)...)
		}
	}
	return safe
}

// Excerpt returns the start of s, with its white space collapsed, in at most limit characters.
func Excerpt(s string, limit int) string {
	return clip(strings.Join(strings.Fields(s), " "), limit)
}

func clip(s string, limit int) string {
	if runes := []rune(s); len(runes) > limit {
		return string(runes[:max(limit-1, 0)]) + "…"
	}
	return s
}

// ShellQuote returns s as one word of a shell command.
func ShellQuote(s string) string {
	needsQuotes := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:,@%+=", r)
	}
	if s != "" && !strings.ContainsFunc(s, needsQuotes) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
