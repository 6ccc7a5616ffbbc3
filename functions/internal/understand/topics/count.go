package topics

import (
	"unicode"
	"unicode/utf8"
)

// WordCount counts what lies between spaces and holds a letter or a digit, so "don't" and "3.5" are
// one word each and a dash is none. A Chinese or Japanese character counts as a word.
func WordCount(text string) int {
	var count int
	var inWord uint8
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c < utf8.RuneSelf {
			// No branch, as the end of a word cannot be foretold.
			next := (inWord | asciiStarts[c]) & asciiKeeps[c]
			count += int(next &^ inWord)
			inWord = next
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		i += size - 1
		switch {
		case isHan(r) || isKatakana(r) || r > 0x3000 && unicode.In(r, unicode.Hiragana, unicode.Han):
			count, inWord = count+1, 0
		case unicode.IsSpace(r) || r == '—' || r == '\u200b' || r == '、' || r == '。' || r == '，':
			inWord = 0
		case inWord == 0 && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			count, inWord = count+1, 1
		}
	}
	return count
}

// asciiStarts is 1 for what starts a word, and asciiKeeps for what does not end one.
var asciiStarts, asciiKeeps = func() (starts, keeps [utf8.RuneSelf]uint8) {
	for c := '!'; c < utf8.RuneSelf; c++ {
		keeps[c] = 1
		if isWordRune(c) {
			starts[c] = 1
		}
	}
	return starts, keeps
}()
