package language

import (
	_ "embed" // for common.txt
	"math/bits"
	"strings"
	"sync"
	"unicode/utf8"
)

// commonText has a line to a language: its code, then its commonest words.
//
//go:embed common.txt
var commonText string

const (
	maxLanguages = 32
	maxWord      = 8 // bytes, so that a word is a number
)

// lexicon gives, for a packed word, a bit for each of the languages in which it is common.
type lexicon struct {
	codes []string
	users map[uint64]uint32
}

var common = sync.OnceValue(func() lexicon {
	l := lexicon{users: map[uint64]uint32{}}
	for line := range strings.Lines(commonText) {
		code, words, _ := strings.Cut(line, " ")
		eachWord(words, func(word uint64) { l.users[word] |= 1 << len(l.codes) })
		l.codes = append(l.codes, code)
	}
	delete(l.users, 0)
	return l
})

// eachWord visits the words of text, packed with their ASCII in lower case. One too long to pack is 0.
func eachWord(text string, visit func(uint64)) {
	var word uint64
	size := 0
	for i := range len(text) + 1 {
		if i < len(text) {
			if c := text[i]; c|0x20-'a' < 26 {
				word, size = word<<8|uint64(c|0x20), size+1
				continue
			} else if c >= utf8.RuneSelf || c == '_' || c == '-' || c == '/' || c-'0' < 10 {
				word, size = word<<8|uint64(c), size+1
				continue
			}
		}
		if size > maxWord {
			word = 0
		}
		if size > 0 {
			visit(word)
		}
		word, size = 0, 0
	}
}

// poll counts a text's words, and for each language those that are common in it.
type poll struct {
	words int
	hits  [maxLanguages]int
	// kinds has a bit for each distinct word, near enough: one word repeated shows nothing.
	kinds [maxLanguages]uint64
}

// kindOf hashes a word to one bit.
func kindOf(word uint64) uint64 { return 1 << (word * 0x9E3779B97F4A7C15 >> 58) }

func vote(text string) (p poll) {
	l := common()
	eachWord(text, func(word uint64) {
		p.words++
		for users := l.users[word]; users != 0; users &= users - 1 {
			i := bits.TrailingZeros32(users)
			p.hits[i]++
			p.kinds[i] |= kindOf(word)
		}
	})
	return p
}

// winner returns the language that has a clear lead and a fair share of the words, or "".
func (p *poll) winner() string {
	var best, top, second int
	for i, hits := range p.hits {
		if score := hits + 2*bits.OnesCount64(p.kinds[i]); score > top {
			best, top, second = i, score, top
		} else {
			second = max(second, score)
		}
	}
	code, oneIn := common().codes[best], 8
	// A small share may be that of a relative which is not listed. English has none so close, and is
	// the language of most tables and reference pages.
	if code == "en" && top >= 2*second {
		oneIn = 30
	}
	if bits.OnesCount64(p.kinds[best]) < 2 || p.hits[best]*oneIn < p.words || top-second < max(3, top/8) {
		return ""
	}
	return code
}

// Among returns the language other than English that has the most of its common words among these,
// if it has at least three. It finds the second language of a text that is partly translated.
func Among(words string) string {
	p := vote(words)
	found, most := "", 2
	for i, code := range common().codes {
		if p.hits[i] > most && code != "en" {
			found, most = code, p.hits[i]
		}
	}
	return found
}
