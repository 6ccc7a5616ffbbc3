package outline

import (
	"strconv"
	"strings"
)

// Word is up to twelve letters at five bits each, under four bits that say where it was met.
type Word uint64

// Where a word can be met, and how String shows each.
const (
	inName  Word = iota << 60 // a class, id, role or the like
	asTag                     // the name of an element
	inTitle                   // near the start of the heading that opens a box
	inText                    // near the start of a line
	leading                   // the first word of a line

	places      = ".<#~^"
	wordLetters = 12
	// alphabet has a sign for all digits, and one for all bytes beyond ASCII.
	alphabet     = " abcdefghijklmnopqrstuvwxyz0_"
	digit, alien = 27, 28
)

// letters gives each byte its place in alphabet, or 0 if it ends a word.
var letters = func() (table [256]uint8) {
	for c := range table {
		switch {
		case c >= 0x80:
			table[c] = alien
		case c >= '0' && c <= '9':
			table[c] = digit
		case c|0x20 >= 'a' && c|0x20 <= 'z':
			table[c] = uint8(c|0x20) - 'a' + 1
		}
	}
	return table
}()

// nextWord returns the first word of text from i on, or 0, and where it ends. A capital after a
// small letter starts a word, and a run of digits counts as one.
func nextWord(text string, i int) (w Word, end int) {
	for i < len(text) && letters[text[i]] == 0 {
		i++
	}
	for last := byte(0); i < len(text); i++ {
		c := text[i]
		letter := Word(letters[c])
		if letter == 0 || c-'A' < 26 && last-'a' < 26 {
			break
		}
		if last = c; w < 1<<(5*(wordLetters-1)) && (letter < digit || letter != w&31) {
			w = w<<5 | letter
		}
	}
	return w, i
}

// InText reports whether the word is of a line's text, and not of the markup.
func (w Word) InText() bool { return w >= inText }

func (w Word) String() string {
	var text string
	for rest := w & (1<<60 - 1); rest != 0; rest >>= 5 {
		text = string(alphabet[rest&31]) + text
	}
	return string(places[w>>60]) + text
}

func parseWord(text string) (w Word) {
	for _, c := range text[1:] {
		w = w<<5 | Word(strings.IndexRune(alphabet, c))
	}
	return w | Word(strings.IndexByte(places, text[0]))<<60
}

// WeightUnit is the weight that stands for 1 in log odds.
const WeightUnit = 32

// MaxWords is the most words that a lexicon may be given, which leaves its table half empty.
const MaxWords = 1 << (lexiconBits - 1)

const lexiconBits = 13

// Lexicon knows how far each word speaks for content or against it.
type Lexicon [1 << lexiconBits]entry

type entry struct {
	word   Word
	weight int32
	marks  Mark
}

// NewLexicon reads a list of word=weight.
func NewLexicon(list string) *Lexicon {
	l := new(Lexicon)
	for field := range strings.FieldsSeq(list) {
		text, number, _ := strings.Cut(field, "=")
		weight, _ := strconv.Atoi(number) // the list is generated
		l.add(text).weight = int32(weight)
	}
	for mark, words := range markWords {
		for text := range strings.FieldsSeq(words) {
			l.add(text).marks |= mark
		}
	}
	return l
}

func (l *Lexicon) add(text string) *entry {
	w := parseWord(text)
	e := l.find(w)
	e.word = w
	return e
}

// find returns a word's entry, which is blank if the word is unknown.
func (l *Lexicon) find(w Word) *entry {
	for slot := w * 0x9e3779b97f4a7c15 >> (64 - lexiconBits); ; slot++ {
		if e := &l[slot%Word(len(l))]; e.word == w || e.word == 0 {
			return e
		}
	}
}
