package language

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/abadojack/whatlanggo"
)

const (
	// The sample is spread over the text, so that one menu, listing or quotation does not decide.
	windows    = 6
	windowSize = 128
	// minWords is the least from which letter triples tell a language.
	minWords = 12
)

// detect tries the cheap tests first: the script, then common words. Letter triples, which know
// 80 languages, cost more than parsing a small page.
func detect(text string) string {
	text = sample(text, windows)
	count := countScripts(text)
	// A CJK character says about as much as three letters, and such texts borrow many Latin words.
	if cjk := count.han + count.kana + count.hangul; 4*cjk > count.latin+count.other {
		switch {
		case 2*count.hangul > cjk:
			return "ko"
		case 12*count.kana > cjk:
			return "ja"
		case cjk >= 8: // a few Han characters may as well be Japanese
			return "zh"
		}
		return ""
	}
	if 2*count.other > count.latin {
		text = strings.Map(withoutASCII, text)
	}
	poll := vote(text)
	if code := poll.winner(); code != "" {
		return code
	}
	// Listings and indexes are ASCII with few common words, and their triples mislead.
	if 2*count.other <= count.latin && (poll.words < minWords || count.accented == 0 && !isProse(text)) {
		return ""
	}
	if info := whatlanggo.Detect(text); info.IsReliable() {
		return primary(cmp.Or(info.Lang.Iso6391(), info.Lang.Iso6393()))
	}
	return ""
}

// sample returns n evenly spaced parts of text, cut between words where it has spaces.
func sample(text string, n int) string {
	if len(text) <= n*windowSize {
		return text
	}
	var parts strings.Builder
	parts.Grow(n * (windowSize + 1))
	for i := range n {
		part := text[len(text)/n*i:][:windowSize]
		if from, to := strings.IndexByte(part, ' '), strings.LastIndexByte(part, ' '); to-from > windowSize/2 {
			part = part[from:to]
		}
		parts.WriteString(part)
		parts.WriteByte(' ')
	}
	return parts.String()
}

// scripts counts letters. The accented ones are among the Latin.
type scripts struct{ latin, accented, han, kana, hangul, other int }

// nonLatin counts a CJK character as three letters, which say about as much.
func (s scripts) nonLatin() int { return 3*(s.han+s.kana+s.hangul) + s.other }

func (s scripts) isLatin() bool { return s.latin >= s.nonLatin() }

// words is about how many words the letters make.
func (s scripts) words() int { return (s.latin + s.nonLatin()) / 5 }

func countScripts(text string) (count scripts) {
	for _, c := range text {
		switch {
		case c < utf8.RuneSelf:
			if uint32(c|0x20-'a') < 26 {
				count.latin++
			}
		case 0x4E00 <= c && c <= 0x9FFF:
			count.han++
		case 0x3041 <= c && c <= 0x30FA:
			count.kana++
		case 0xAC00 <= c && c <= 0xD7A3:
			count.hangul++
		case !unicode.IsLetter(c):
		case unicode.Is(unicode.Latin, c):
			count.latin++
			count.accented++
		default:
			count.other++
		}
	}
	return count
}

func withoutASCII(c rune) rune {
	if c < utf8.RuneSelf {
		return ' '
	}
	return c
}

// isProse reports whether text is long lines of little but lower-case words.
func isProse(text string) bool {
	plain := 0
	for _, c := range []byte(text) {
		if c == ' ' || 'a' <= c && c <= 'z' {
			plain++
		}
	}
	return 10*plain > 9*len(text) && len(text) > 80*strings.Count(text, "\n")
}
