// Package words splits texts and queries into the words that search goes by. Postgres's own parser is
// not used, since it depends on the database's locale and takes a Chinese sentence for one word.
package words

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxBytes is how much of a word counts.
const maxBytes = 128

// Word is a run of letters and digits, or one character of a script that needs no spaces.
type Word struct {
	// Text is in lower case and has no accents. Accented keeps them, as stemmers expect.
	Text, Accented string
	// Spaceless is set for one character of Chinese, Japanese, Korean, Thai and the like.
	Spaceless bool
	// Joined is the word together with the next, if both are Spaceless and touch, or they make a code such as KT-100.
	Joined string
	// Start and End are its bytes in the text.
	Start, End int
}

// Split returns the words of a text.
func Split(text string) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		for word, found := next(text, 0); found; {
			following, more := next(text, word.End)
			if more && joins(word, text[word.End:following.Start], following) {
				word.Joined = word.Text + following.Text
			}
			if !yield(word) {
				return
			}
			word, found = following, more
		}
	}
}

func joins(a Word, between string, b Word) bool {
	if a.Spaceless || b.Spaceless {
		// A document's lines break in the middle of such words.
		return a.Spaceless && b.Spaceless && (between == "" || between == "\n" || between == "\r\n")
	}
	last, _ := utf8.DecodeLastRuneInString(a.Text)
	first, _ := utf8.DecodeRuneInString(b.Text)
	return unicode.IsLetter(last) && unicode.IsDigit(first) && (between == "-" || between == "\u2010" || between == "\u2011")
}

// next returns the first word at or after a byte of text.
func next(text string, at int) (Word, bool) {
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		if !isLetterOrDigit(r) {
			at += size
			continue
		}
		w := Word{Start: at, End: at + size, Spaceless: isSpaceless(r)}
		for w.End < len(text) {
			if r, size = utf8.DecodeRuneInString(text[w.End:]); !isAttached(r) && (w.Spaceless || !isLetterOrDigit(r) || isSpaceless(r)) {
				break
			}
			w.End += size
		}
		if w.End == at+1 {
			w.End += languageSign(text[at:])
		}
		w.Accented = Clip(lower(Clip(text[at:w.End], 4*maxBytes)), maxBytes)
		if w.Text = Unaccent(w.Accented); w.Text != "" {
			return w, true
		}
		at = w.End
	}
	return Word{}, false
}

// languageSign returns the length of the ++ or # after the letter that text starts with, as in C++.
func languageSign(text string) int {
	for _, sign := range []string{"++", "#"} {
		if strings.HasPrefix(text[1:], sign) && unicode.IsLetter(rune(text[0])) {
			return len(sign)
		}
	}
	return 0
}

// Clip returns the whole characters in the first bytes of text.
func Clip(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	for bytes > 0 && !utf8.RuneStart(text[bytes]) {
		bytes--
	}
	return text[:bytes]
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// isAttached is true of what belongs to the character before it: marks, half-width voicing signs and a Korean syllable's later letters.
func isAttached(r rune) bool {
	return r >= utf8.RuneSelf && (unicode.IsMark(r) || isInvisible(r) || r == 0xFF9E || r == 0xFF9F || r >= 0x1160 && r <= 0x11FF)
}

// isInvisible is true of the soft hyphen, joiners and variation selectors.
func isInvisible(r rune) bool {
	return r == 0xAD || r == 0x200C || r == 0x200D || r == 0x2060 || unicode.Is(unicode.Variation_Selector, r)
}

func isSpaceless(r rune) bool {
	return r >= 0xE00 && (r == 'ー' || r == 'ｰ' || r == '〆' || !unicode.IsDigit(r) &&
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// lower also gives ligatures and full-width or half-width letters their usual form.
func lower(word string) string {
	if isASCII(word) {
		return strings.ToLower(word)
	}
	return strings.Map(func(r rune) rune {
		if isInvisible(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(word))
}

// plainLetters are those that Unicode does not take apart.
var plainLetters = map[rune]string{'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ð': "d", 'þ': "th", 'ħ': "h", 'ı': "i", 'ς': "σ"}

// Unaccent takes the accents off a word in lower case. It keeps the marks that make another letter, as in й, が and Hindi's vowels.
func Unaccent(word string) string {
	if first, _ := utf8.DecodeRuneInString(word); isASCII(word) || isSpaceless(first) {
		return word
	}
	var (
		plain strings.Builder
		last  rune
	)
	for _, r := range norm.NFD.String(word) {
		const breve, tatweel = 0x306, 0x640
		isAccent := unicode.IsMark(r) && (r <= 0x36F || r >= 0x591 && r <= 0x6FF) && (r != breve || last != 'и')
		if letters, ok := plainLetters[r]; ok {
			plain.WriteString(letters)
		} else if !isAccent && r != tatweel {
			plain.WriteRune(r)
		}
		last = r
	}
	return norm.NFC.String(plain.String())
}
