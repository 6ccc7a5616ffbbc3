package dom

import (
	"strings"

	"golang.org/x/net/html"
)

// layout sets text out. A gap is written only once text follows it, and of several the widest.
type layout struct {
	buf []byte
	// textEnd is where the last text ends, less any white space.
	textEnd int
	gap     trait
	// cells counts those that have begun since the last text.
	cells int
	set   []setting
}

func (l *layout) separate(traits trait) { l.gap |= traits & (line | word) }

func (l *layout) writeGap() {
	if l.gap != 0 && len(l.buf) > 0 && l.buf[len(l.buf)-1] != '\n' {
		if l.gap&line != 0 {
			l.buf = append(l.buf, '\n')
		} else {
			if at := int32(len(l.buf)); l.cells > 0 {
				l.set = append(l.set, setting{span: span{at, at + 1}, tabs: min(l.cells, maxTabs)})
			}
			l.buf = append(l.buf, ' ')
		}
	}
	l.gap, l.cells = 0, 0
}

// write adds text without its NULs, and returns where it starts: at or past textEnd if it was blank.
func (l *layout) write(text string, preformatted bool) (start int) {
	if preformatted {
		return l.writeVerbatim(text)
	}
	start = -1
	for i := 0; i < len(text); {
		if c := text[i]; c <= ' ' {
			if classes[c]&isSpace != 0 {
				l.gap |= word
			}
			i++
			continue
		}
		// Words with single spaces between them are copied as one run.
		from := i
		i = runEnd(text, i)
		if l.writeGap(); start < 0 {
			start = len(l.buf)
		}
		l.buf = append(l.buf, text[from:i]...)
		l.textEnd = len(l.buf)
	}
	if start < 0 {
		return l.textEnd
	}
	return start
}

// runEnd returns where text stops being words with single spaces between them.
func runEnd(text string, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	// Eight bytes at a time, while none is a control character and no two blanks are adjacent.
	for ; i+8 < len(text); i += 7 {
		s := text[i : i+8]
		w := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 | uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
		control := ^((w | highs) - ' '*ones) &^ w & highs
		blank := ^((w | highs) - '!'*ones) &^ w & highs
		if control|blank&(blank>>8) != 0 {
			break
		}
	}
	for i < len(text) && (text[i] > ' ' || text[i] == ' ' && i+1 < len(text) && text[i+1] > ' ') {
		i++
	}
	return i
}

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "")

func (l *layout) writeVerbatim(text string) (start int) {
	if strings.IndexByte(text, '\r') >= 0 || strings.IndexByte(text, 0) >= 0 {
		text = newlines.Replace(text)
	}
	if l.gap&line != 0 {
		text = strings.TrimPrefix(text, "\n") // the line break after <pre> is not content
	}
	l.writeGap()
	start, l.buf = len(l.buf), append(l.buf, text...)
	if trimmed := strings.TrimRight(text, " \t\n\f"); trimmed != "" {
		l.textEnd = start + len(trimmed)
	}
	return start
}

// OneLine returns text with all its white space collapsed.
func OneLine(text string) string {
	if text == "" || text[0] > ' ' && runEnd(text, 0) == len(text) {
		return text
	}
	l := layout{buf: make([]byte, 0, len(text))}
	l.write(text, false)
	return string(l.buf)
}

// usualReferences are nearly all that pages use.
var usualReferences = [...]struct{ written, text string }{
	{"&lt;", "<"}, {"&gt;", ">"}, {"&nbsp;", "\u00a0"}, {"&quot;", `"`}, {"&amp;", "&"}, {"&#39;", "'"},
}

// unescape decodes a run of text, and leaves it to the library from the first reference that is not usual.
func unescape(text string) string {
	at := strings.IndexByte(text, '&')
	if at < 0 {
		return text
	} else if decoded, size := usualReference(text); size == len(text) { // as between the tags of code and tables
		return decoded
	}
	var out strings.Builder
	out.Grow(len(text))
	for ; at >= 0; at = strings.IndexByte(text, '&') {
		decoded, size := usualReference(text[at:])
		if size == 0 {
			decoded, size = html.UnescapeString(text[at:]), len(text)-at
		}
		out.WriteString(text[:at])
		out.WriteString(decoded)
		text = text[at+size:]
	}
	out.WriteString(text)
	return out.String()
}

// usualReference decodes the one that text starts with. size is 0 if there is none.
func usualReference(text string) (decoded string, size int) {
	for i := range usualReferences {
		if r := &usualReferences[i]; strings.HasPrefix(text, r.written) {
			return r.text, len(r.written)
		}
	}
	return "", 0
}

// UnescapeAttr decodes an attribute's value, in which "&copy=1" and "&copyright" are no references.
func UnescapeAttr(value string) string {
	if strings.IndexByte(value, 0) >= 0 {
		value = strings.ReplaceAll(value, "\x00", "\ufffd")
	}
	if strings.IndexByte(value, '&') < 0 {
		return value
	}
	var out strings.Builder
	out.Grow(len(value))
	for {
		before, after, found := strings.Cut(value, "&")
		if out.WriteString(before); !found {
			return out.String()
		}
		end := 0
		for end < len(after) && (isLetter(after[end]) || after[end]-'0' < 10 || end == 0 && after[end] == '#') {
			end++
		}
		if strings.HasPrefix(after[end:], ";") {
			end++
		}
		reference := value[len(before):][:end+1]
		value = after[end:]
		out.WriteString(decodeReference(reference, strings.HasPrefix(value, "=")))
	}
}

func decodeReference(reference string, beforeEquals bool) string {
	switch {
	case reference == "&amp;":
		return "&"
	case strings.HasPrefix(reference, "&#"):
		return unescape(reference)
	case beforeEquals && !strings.HasSuffix(reference, ";"):
		return reference
	}
	// A name that only begins with a known one leaves its last character behind.
	if decoded := unescape(reference); decoded[len(decoded)-1] != reference[len(reference)-1] || reference == "&semi;" {
		return decoded
	}
	return reference
}
