package classify

import (
	"math"
	"strings"
	"sync"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/meta"
	"github.com/trawl/trawl/shared/weburl"
)

// Group says where a signal comes from.
type Group byte

// The groups.
const (
	Shape   Group = 's' // a count or a share, of the page's elements, text and cues
	Markup  Group = 'm' // a schema.org type, og:type, or what else the page declares
	Path    Group = 'p' // a word of the URL's path, or the path's shape
	Title   Group = 't' // a word of the title
	Lead    Group = 'l' // a word of the text that follows the headline
	Name    Group = 'n' // a word of a class name
	Many    Group = 'r' // a word of a class name that is repeated, as on cards or posts
	Wrapper Group = 'w' // a word of the class name or id of an element that holds the headline
)

// Signal is one thing that the model weighs. The case of the ASCII letters in Word is of no account.
type Signal struct {
	Group Group
	Word  string
	Value float32

	key  uint64
	uses int32
}

const (
	slotBits   = 12
	maxSignals = 1 << (slotBits - 1)
	// repeated is how many uses make a class name Many.
	repeated = 8
	// maxWords is how many bytes of any one string are read for its words.
	maxWords = 200
)

// sheet holds a page's signals, each once.
type sheet struct {
	signals []Signal
	slots   [1 << slotBits]uint16 // a hash table of places in signals, from 1
	survey
	// countsOnly is set when only the survey is wanted.
	countsOnly bool
}

var sheets = sync.Pool{New: func() any { return new(sheet) }}

// Signals returns what the model sees of a page, for the program that fits it.
func Signals(tree *dom.Tree, facts *meta.Facts, title string, u weburl.URL) []Signal {
	var s sheet
	s.read(tree, facts, title, u)
	return s.signals
}

func (s *sheet) read(tree *dom.Tree, facts *meta.Facts, title string, u weburl.URL) {
	s.flag(Shape, Bias, true)
	s.readMarkup(facts)
	s.readPath(u.Path())
	s.words(Title, title)
	limit := maxNodes
	if len(facts.Types) == 0 && len(facts.OG) == 0 {
		limit = maxBareNodes
	}
	s.walk(tree, title, limit)
	s.noteShape(tree)
	s.flag(Shape, NoOffer, s.cues[cuePrice]+s.cues[cueBuy]+s.cues[cueStock]+s.cues[cueCode]+s.cues[cueQuantity] == 0 &&
		!hasType(facts, productTypes...) && !strings.Contains(facts.OG["type"], "product") && !hasWord(folders(u), productFolders))
}

func (s *sheet) release() {
	clear(s.signals) // which would keep the page in memory
	*s = sheet{signals: s.signals[:0]}
	sheets.Put(s)
}

func (s *sheet) flag(group Group, word string, isSet bool) {
	if isSet {
		s.note(group, word, keyOf(group, word), 1)
	}
}

// amount notes a count on a scale of logarithms, on which usual is 1.
func (s *sheet) amount(word string, count, usual int) {
	s.share(word, math.Log2(1+float64(min(count, 16*usual))/float64(usual)))
}

func (s *sheet) share(word string, value float64) {
	if value > 0 {
		s.note(Shape, word, keyOf(Shape, word), float32(value))
	}
}

// words notes each run of ASCII letters in text. A capital after a small letter starts a new one.
func (s *sheet) words(group Group, text string) {
	if s.countsOnly {
		return
	}
	text = text[:min(len(text), maxWords)]
	for i := 0; i < len(text); {
		if text[i]|0x20-'a' >= 26 {
			i++
			continue
		}
		from, key := i, mix(uint64(group), text[i])
		for i++; i < len(text) && text[i]-'A' < 26 && text[i-1] < 'a'; i++ {
			key = mix(key, text[i])
		}
		for ; i < len(text) && text[i]-'a' < 26; i++ {
			key = mix(key, text[i])
		}
		if i-from >= 3 || group != Name && group != Wrapper {
			s.note(group, text[from:i], key, 1)
		}
	}
}

func (s *sheet) note(group Group, word string, key uint64, value float32) {
	for i := key * 0x9E3779B97F4A7C15 >> (64 - slotBits); ; i++ {
		slot := &s.slots[i%(1<<slotBits)]
		if *slot == 0 {
			// Class names leave room for the signals that come after them.
			if room := maxSignals - len(s.signals); room > maxSignals/4 || room > 0 && group != Name && group != Many {
				s.signals = append(s.signals, Signal{Group: group, Word: word, Value: value, key: key, uses: 1})
				*slot = uint16(len(s.signals))
			}
			return
		}
		if known := &s.signals[*slot-1]; known.key == key {
			if known.uses++; known.uses == repeated && group == Name {
				s.flag(Many, word, true)
			}
			return
		}
	}
}

func keyOf(group Group, word string) uint64 {
	key := uint64(group)
	for i := range len(word) {
		key = mix(key, word[i])
	}
	return key
}

// mix adds a byte to a hash, in which ASCII letters have no case.
func mix(key uint64, c byte) uint64 { return key*257 + uint64(c|0x20) }
