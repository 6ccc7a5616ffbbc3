package dom

import (
	"strings"

	"github.com/trawl/trawl/shared/charref"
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

// UnescapeAttr decodes an attribute's value, and replaces its NULs.
func UnescapeAttr(value string) string {
	if strings.IndexByte(value, 0) >= 0 {
		value = strings.ReplaceAll(value, "\x00", "\ufffd")
	}
	return charref.InAttribute(value)
}
