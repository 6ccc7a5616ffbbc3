package topics

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// maxWord is the size in bytes of the longest word that may be a topic.
const maxWord = 40

// token is a word that has been copied to the end of tally.lower.
type token struct {
	hash     uint64
	from     int
	capitals int
	// irregular is set if it has more than ASCII letters.
	irregular bool
}

// read counts the words of text, and the pairs of them that only a space or a link word parts.
func (t *tally) read(text string, at place) {
	var last token // the word that a phrase would start with, if its hash is not 0
	inSentence := false
	for i := 0; i < len(text); {
		if text[i] == ' ' {
			t.lower = append(t.lower, ' ')
			i++
			continue
		}
		tok, size := t.scan(text[i:])
		if size == 0 {
			last, inSentence = token{}, text[i] == ','
			i += t.readOther(text[i:], at)
			continue
		}
		i += size
		found, isNew := t.count(tok.hash, tok.from, len(t.lower), word, at)
		if isNew {
			found.kind = t.kindOf(tok)
		}
		switch found.kind {
		case word:
			if tok.capitals > 0 && inSentence {
				found.capitals++
			}
			if last.hash != 0 && last.hash != tok.hash && len(t.lower)-last.from <= 2*maxWord {
				t.count(last.hash*31+tok.hash, last.from, len(t.lower), phrase, at)
			}
			last = tok
		case link: // the phrase goes on
		default:
			last = token{}
		}
		inSentence = true
	}
}

// scan copies the word that text starts with, if any, and returns how much of text it took.
// An address or a path is one word, so that its parts are not counted.
func (t *tally) scan(text string) (tok token, size int) {
	lower, hash := t.lower, hashStart
	tok.from = len(lower)
	for size < len(text) {
		c := text[size]
		if small := c | 0x20; small-'a' < 26 {
			lower, hash = append(lower, small), hashByte(hash, small)
			tok.capitals += int(small-c) >> 5
			size++
			continue
		}
		if c == ' ' {
			break
		}
		r, width := utf8.DecodeRuneInString(text[size:])
		if !isWordRune(r) {
			if !isJoiner(r) || size == 0 && r != '/' {
				break
			}
			if next, _ := utf8.DecodeRuneInString(text[size+width:]); !isWordRune(next) && next != '/' {
				break
			}
		}
		size += width
		if r == '\u00ad' { // a soft hyphen
			continue
		}
		if r == '’' {
			r = '\''
		}
		if r == '\'' && t.list.elides(lower[tok.from:]) {
			lower = append(lower, '\'')
			tok, hash = token{from: len(lower)}, hashStart
			continue
		}
		small := unicode.ToLower(r)
		if small != r {
			tok.capitals++
		}
		lower, tok.irregular = utf8.AppendRune(lower, small), true
	}
	if tok.irregular {
		lower = bytes.TrimSuffix(lower, []byte("'s"))
		hash = hashOf(lower[tok.from:])
	}
	t.lower, tok.hash = lower, hash
	return tok, size
}

func isJoiner(r rune) bool {
	switch r {
	case '\'', '’', '-', '_', '.', '/', ':', '@', '=', '\u00ad':
		return true
	}
	return false
}

// isWordRune reports whether r is a digit, or a letter of a script that puts spaces between bare words.
func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return uint32(r|0x20-'a') < 26 || uint32(r-'0') < 10
	}
	const thai, latinAdditional, punctuation = 0x0E00, 0x1E00, 0x2000
	return (r < thai || latinAdditional <= r && r < punctuation) && (unicode.IsLetter(r) || unicode.IsMark(r)) || r == '\u200c'
}

// kindOf tells whether a word may be a topic.
func (t *tally) kindOf(tok token) kind {
	if k, listed := t.list.kinds[tok.hash]; listed {
		return k
	}
	spelling := t.lower[tok.from:]
	letters := len(spelling)
	if tok.irregular {
		letters = 0
		digits := 0
		for _, r := range string(bytes.TrimSuffix(spelling, []byte(".js"))) {
			switch {
			case r == '.' || r == '/' || r == ':' || r == '@' || r == '=' || r == '\'':
				return stop
			case unicode.IsDigit(r):
				digits++
			case r != '-' && r != '_':
				letters++
			}
		}
		if digits > 3 || digits > letters || digits > 0 && spelling[0]-'0' < 10 {
			return stop
		}
	}
	if isAcronym := letters >= 2 && tok.capitals == letters; len(spelling) > maxWord || letters < t.list.minLetters && !isAcronym {
		return stop
	}
	return word
}
