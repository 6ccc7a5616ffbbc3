package quickhtml

import "strings"

const whitespace = " \t\n\f\r"

func isBlank(text string) bool { return skip(text, 0, space) == len(text) }

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// withoutFirstBreak drops the line break that may follow the start tag of a pre or a textarea.
func withoutFirstBreak(text string) string {
	return strings.TrimPrefix(strings.TrimPrefix(text, "\r"), "\n")
}
