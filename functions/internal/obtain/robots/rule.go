package robots

import (
	"fmt"
	"strconv"
	"strings"
)

// rule is one Allow or Disallow line.
type rule struct {
	line     string
	allow    bool
	rank     int      // the longer pattern wins, and Allow wins a tie
	literals []string // the pattern's parts between its "*"s
	anchored bool     // the pattern ends in "$"
}

func newRule(key, pattern string) rule {
	// The line is shown and stored, so it must be clean text.
	line := key + ": " + strings.ReplaceAll(strings.ToValidUTF8(pattern, "\uFFFD"), "\x00", "\uFFFD")
	if pattern[0] != '/' && pattern[0] != '*' {
		pattern = "/" + pattern
	}
	r := rule{line: line, allow: key == keyAllow}
	pattern, r.anchored = strings.CutSuffix(pattern, "$")
	r.literals = strings.Split(pattern, "*")

	length := len(r.literals) - 1
	for i, literal := range r.literals {
		r.literals[i] = normalize(literal)
		length += len(r.literals[i])
	}
	if r.anchored {
		length++
	}
	if r.rank = 2 * length; r.allow {
		r.rank++
	}
	return r
}

// matches never backtracks: the earliest place for each literal leaves most room for the rest.
func (r *rule) matches(target string) bool {
	rest, ok := strings.CutPrefix(target, r.literals[0])
	if !ok {
		return false
	}
	for i, literal := range r.literals[1:] {
		if r.anchored && i == len(r.literals)-2 {
			return strings.HasSuffix(rest, literal)
		}
		if _, rest, ok = strings.Cut(rest, literal); !ok {
			return false
		}
	}
	return !r.anchored || rest == ""
}

// normalize gives patterns and targets one spelling: unreserved characters bare, escapes in upper
// case, and escaped whatever a browser might escape. So are "*" and "$", which a pattern can name
// only as %2A and %24.
func normalize(s string) string {
	s = escape(s, func(c byte) bool { return c <= ' ' || c > '~' || strings.IndexByte("\"'<>^`{|}*$", c) >= 0 })
	if !strings.Contains(s, "%") {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		if s[i] != '%' {
			out = append(out, s[i])
			continue
		}
		digits := s[i+1 : min(i+3, len(s))]
		n, err := strconv.ParseUint(digits, 16, 8)
		switch c := byte(n); {
		case err != nil || len(digits) < 2:
			out = append(out, '%')
			continue
		case isUnreserved(c):
			out = append(out, c)
		default:
			out = append(append(out, '%'), strings.ToUpper(digits)...)
		}
		i += len(digits)
	}
	return string(out)
}

// escape percent-encodes the bytes that are picked.
func escape(s string, picked func(byte) bool) string {
	var out []byte
	copied := 0
	for i := range len(s) {
		if picked(s[i]) {
			out, copied = fmt.Appendf(out, "%s%%%02X", s[copied:i], s[i]), i+1
		}
	}
	if out == nil {
		return s
	}
	return string(out) + s[copied:]
}

func isUnreserved(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '-' || c == '.' || c == '_' || c == '~'
}
