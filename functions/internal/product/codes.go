package product

import (
	"strings"

	"github.com/trawl/trawl/functions/internal/meta"
)

// code returns a SKU without its label, or "" for what a template left in its place.
func code(text string) string {
	if label, rest, found := strings.Cut(text, ":"); found {
		if kind, size := labelIn(label); kind >= looseSKUField && size >= len(strings.TrimRight(label, ". ")) {
			text = strings.TrimSpace(rest)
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
