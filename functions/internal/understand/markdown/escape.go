package markdown

import "strings"

// appendEscaped appends text that is to stay text, whatever is written on either side of it.
func appendEscaped(out []byte, text string) []byte {
	for i := range len(text) {
		escape := false
		switch text[i] {
		case '\\', '`', '*', '[', ']', '~':
			escape = true
		case '_':
			escape = i == 0 || i == len(text)-1 || !isAlphanumeric(text[i-1]) || !isAlphanumeric(text[i+1])
		case '<':
			escape = !strings.HasPrefix(text[i+1:], " ")
		case '&':
			rest := afterName(text[i+1:])
			escape = rest == "" || rest[0] == ';'
		}
		if escape {
			out = append(out, '\\')
		}
		out = append(out, text[i])
	}
	return out
}

// afterName returns what follows the name or number of a character reference.
func afterName(text string) string {
	for text != "" && (isAlphanumeric(text[0]) || text[0] == '#') {
		text = text[1:]
	}
	return text
}

func isAlphanumeric(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 }

// escapeStart keeps a paragraph's line from starting a block of another kind.
func escapeStart(line string) string {
	if strings.IndexByte("#>-+=:|", line[0]) >= 0 {
		return `\` + line
	}
	rest := strings.TrimLeft(line, "0123456789")
	if len(rest) < len(line) && rest != "" && (rest[0] == '.' || rest[0] == ')') && (len(rest) == 1 || rest[1] == ' ') {
		return line[:len(line)-len(rest)] + `\` + rest
	}
	return line
}

// appendTarget closes a link's text, and appends where it leads.
func appendTarget(out []byte, url string) []byte {
	const hex = "0123456789ABCDEF"
	out = append(out, "]("...)
	for i := range len(url) {
		switch c := url[i]; {
		case c <= ' ' || c > '~' || c == '<' || c == '>' || c == '`' || c == '\\':
			out = append(out, '%', hex[c>>4], hex[c&15])
		case c == '(' || c == ')':
			out = append(out, '\\', c)
		case c == '&' && strings.HasPrefix(afterName(url[i+1:]), ";"):
			out = append(out, "&amp;"...)
		default:
			out = append(out, c)
		}
	}
	return append(out, ')')
}
