package number

import (
	"regexp"
	"strings"
	"unicode"
)

// plain returns text with ASCII digits and separators, single spaces, and a digit before every
// decimal mark. A mark that can only be a decimal one becomes CentsMark.
func plain(text string) string {
	text = strings.Join(strings.Fields(strings.Map(plainRune, text)), " ")
	if strings.ContainsRune(text, elementGap) {
		text = closeGaps(text)
	}
	if strings.ContainsAny(text, "¼½¾") {
		text = quarters.Replace(text)
	}
	var out strings.Builder
	from := 0
	for at := range len(text) {
		if isLeadingMark(text[:at], text[at], text[at+1:]) {
			out.WriteString(text[from:at] + "0")
			from = at
		}
	}
	if out.Len() == 0 {
		return text
	}
	return out.String() + text[from:]
}

// elementGap parts numbers that stand in separate elements. Unlike a space, it never groups digits.
const elementGap = '\u2063'

var elementGaps = regexp.MustCompile(` ?\x{2063}[ \x{2063}]*`)

// closeGaps keeps an elementGap only between digits.
func closeGaps(text string) string {
	var out strings.Builder
	from := 0
	for _, at := range elementGaps.FindAllStringIndex(text, -1) {
		out.WriteString(text[from:at[0]])
		from = at[1]
		if at[0] > 0 && isDigit(text[at[0]-1]) && digits(text[from:]) > 0 {
			out.WriteRune(elementGap)
		} else if strings.Contains(text[at[0]:from], " ") {
			out.WriteByte(' ')
		}
	}
	return strings.TrimSpace(out.String() + text[from:])
}

var quarters = strings.NewReplacer(" ¼", "\x0125", " ½", "\x015", " ¾", "\x0175", "¼", "\x0125", "½", "\x015", "¾", "\x0175")

// isLeadingMark tells the point of ".75" from that of "Rs.75" and "₹.75".
func isLeadingMark(before string, mark byte, after string) bool {
	if mark != '.' && mark != ',' && mark != CentsMark || digits(after) == 0 {
		return false
	}
	last := lastRune(before)
	if mark == CentsMark {
		return !unicode.IsDigit(last)
	}
	isApart := before == "" || strings.ContainsRune(" (+-−–<>~", last) || unicode.Is(unicode.Sc, last) && last != '₹'
	return isApart && digits(after) == Size(after)
}

func plainRune(c rune) rune {
	switch {
	case c == CentsMark || c == '\x02':
		return ' '
	case c < 0x80, c == elementGap:
		return c
	case c == '٫':
		return CentsMark
	case c == '٬' || c == '’' || c == 'ʼ':
		return '\''
	case '！' <= c && c <= '～':
		return c - '！' + '!'
	case unicode.Is(unicode.Cf, c): // marks of direction, and joiners
		return -1
	case unicode.IsDigit(c):
		// Unicode gives each script's digits in runs of ten, from zero.
		zero := c
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (c-zero)%10
	}
	return c
}
