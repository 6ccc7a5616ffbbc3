package fingerprint

import (
	"regexp"
	"strings"
)

// clock matches what follows the hour in 9:41, 09:41:07.123 or 9:41 pm.
var clock = regexp.MustCompile(`^:[0-5]\d(:[0-6]\d([.,]\d+)?)?(\s?(?i:[ap]m\b|[ap]\.m\.))?`)

// withoutClocks returns text with its times of day taken out, which say little of how alike two pages are.
func withoutClocks(text string) string {
	var kept strings.Builder
	from := 0
	for at := 0; ; at++ {
		next := strings.IndexByte(text[at:], ':')
		if next < 0 {
			break
		}
		at += next
		start := at
		for start > from && isDigit(text[start-1]) {
			start--
		}
		if hour := text[start:at]; hour == "" || len(hour) > 2 || len(hour) == 2 && hour > "24" {
			continue
		}
		end := at + len(clock.FindString(text[at:min(at+32, len(text))]))
		if end > at && (end == len(text) || !isDigit(text[end])) {
			kept.WriteString(text[from:start])
			from, at = end, end-1
		}
	}
	if from == 0 {
		return text
	}
	return kept.String() + text[from:]
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
