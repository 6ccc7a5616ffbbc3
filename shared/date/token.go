package date

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// token is a run of digits or of letters, with the signs that come before it.
type token struct {
	gap string
	// word is folded, and empty for a number.
	word string
	// at and end are its place in the text.
	at, end int
	// number is the value of the first nine digits.
	number, digits int
	unit           unit
	// led is set after a word such as "at" or "of".
	led bool
	// capitals is set for a word with no small letter.
	capitals bool
}

// unit is what the word after a number makes of it, as in "7月" or "14 Uhr".
type unit byte

const (
	noUnit unit = iota
	years
	months
	days
	hours
	minutes
	seconds
)

func (t token) isSmall() bool { return t.digits == 1 || t.digits == 2 }
func (t token) isYear() bool  { return t.digits == 4 }

// sign is the gap without its spaces.
func (t token) sign() string { return strings.TrimSpace(t.gap) }

// months returns what the token may mean as the name of a month.
func (t token) months() []monthMeaning {
	if t.word == "" {
		return nil
	}
	return monthsByName()[t.word]
}

type tokens []token

// at returns a token that is neither word nor number beyond the ends.
func (t tokens) at(i int) token {
	if 0 <= i && i < len(t) {
		return t[i]
	}
	return token{}
}

// tokenize appends to out until it has limit tokens.
func tokenize(text string, out tokens, limit int) tokens {
	led := false
	for at := 0; len(out) < limit; {
		gap := strings.IndexFunc(text[at:], func(c rune) bool { return unicode.IsDigit(c) || unicode.IsLetter(c) })
		if gap < 0 {
			break
		}
		t := token{gap: plainSigns(text[at : at+gap]), at: at + gap, led: led}
		t.read(text)
		at, led = t.end, false
		if last := len(out) - 1; t.word != "" && last >= 0 && out[last].digits > 0 && !t.led && t.sign() == "" {
			if u, size := unitOf(t.word); u != noUnit && out[last].unit == noUnit {
				if out[last].unit = u; size < len(t.word) {
					at = t.at + size
				}
				continue
			}
		}
		// "5 out of 2024" is no day in October.
		if led = t.word != "" && isFiller(t.word) && (t.word != "of" || out.at(len(out)-1).word != "out"); !led {
			out = append(out, t)
		}
	}
	return out
}

// read takes the run that begins at t.at.
func (t *token) read(text string) {
	first, _ := utf8.DecodeRuneInString(text[t.at:])
	t.end, t.capitals = t.at, true
	for t.end < len(text) {
		c, size := utf8.DecodeRuneInString(text[t.end:])
		switch {
		case 'a' <= c && c <= 'z' && 'A' <= first && first <= 'z':
			t.capitals = false
		case unicode.IsDigit(first):
			if !unicode.IsDigit(c) {
				return
			}
			if t.digits++; t.digits <= 9 {
				t.number = t.number*10 + digitValue(c)
			}
		case isLetterOrMark(c) && isEastAsian(c) == isEastAsian(first):
			t.capitals = t.capitals && !unicode.IsLower(c)
		case c == '.' && isThai(first): // its abbreviations have points inside
		default:
			t.word = fold(text[t.at:t.end])
			return
		}
		t.end += size
	}
	if t.digits == 0 {
		t.word = fold(text[t.at:t.end])
	}
}

func isLetterOrMark(c rune) bool { return unicode.IsLetter(c) || c >= 0x300 && unicode.IsMark(c) }
func isEastAsian(c rune) bool    { return c >= 0x3000 && c < 0xd800 && unicode.IsLetter(c) }
func isThai(c rune) bool         { return 0xe00 <= c && c < 0xe80 }

// digitValue relies on Unicode giving each script's digits in order, from zero.
func digitValue(c rune) int {
	if c <= '9' {
		return int(c - '0')
	}
	zero := c
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return int(c-zero) % 10
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// fold drops case and accents, which sites often leave out.
func fold(word string) string {
	if isASCII(word) {
		return strings.ToLower(word)
	}
	if first, _ := utf8.DecodeRuneInString(word); isEastAsian(first) {
		return word
	}
	return strings.Map(func(c rune) rune {
		switch {
		case 0x300 <= c && c < 0x370, c == '.':
			return -1
		case c == 'ı':
			return 'i'
		case c == 'ς':
			return 'σ'
		}
		return unicode.ToLower(c)
	}, norm.NFD.String(word))
}

// plainSigns gives the ASCII form of wide signs, dashes and spaces, and drops marks of direction.
func plainSigns(gap string) string {
	if isASCII(gap) {
		return gap
	}
	return strings.Map(func(c rune) rune {
		switch {
		case unicode.Is(unicode.Cf, c):
			return -1
		case unicode.IsSpace(c):
			return ' '
		case c == '−' || unicode.Is(unicode.Pd, c):
			return '-'
		case c == '’' || c == '‘':
			return '\''
		case c == '،':
			return ','
		case '！' <= c && c <= '～':
			return c - '！' + '!'
		}
		return c
	}, gap)
}

// unitOf returns the unit that a word begins with, and its size in bytes.
func unitOf(word string) (unit, int) {
	switch word {
	case "h", "hs", "hrs", "uhr", "uur", "horas", "heures":
		return hours, len(word)
	}
	if word[0] < utf8.RuneSelf {
		return noUnit, 0
	}
	switch first, size := utf8.DecodeRuneInString(word); first {
	case '年', '년':
		return years, size
	case '月', '월':
		return months, size
	case '日', '일', '号', '號':
		return days, size
	case '時', '时', '点', '點', '시':
		return hours, size
	case '分', '분':
		return minutes, size
	case '秒', '초':
		return seconds, size
	}
	return noUnit, 0
}

// isFiller reports whether a word may stand between the parts of a date and its time.
func isFiller(word string) bool {
	switch word {
	case "st", "nd", "rd", "th", "er", "º", "of", "de", "del", "the", "г", "года", "r", "roku", "พศ", "คศ",
		"at", "um", "las", "as", "alle", "ore", "om", "pukul", "kl", "klo", "godz", "saat", "в", "เวลา":
		return true
	}
	return false
}
