package search

import (
	"slices"
	"strconv"
	"strings"

	"github.com/trawl/trawl/controlplane/internal/search/words"
)

// Postgres holds a tsvector to 1 MB, to position 16,383, and to 256 positions of one lexeme.
const (
	maxPosition = 16_000
	maxRepeats  = 250
	maxPart     = 400_000
	maxVector   = 900_000
	// lexemeCost is what a lexeme takes besides its text and positions.
	lexemeCost = 8
)

// slot is one position in a text. An empty one keeps a phrase from running on into the next section.
type slot struct {
	lexemes []string
	weight  string
}

// vectors writes a text as tsvectors. It starts a new part before any limit is met, with the end of the last,
// so that every phrase is whole in some part.
type vectors struct {
	parts []string
	// inFirst says of every lexeme so far whether the first part has it.
	inFirst   map[string]bool
	firstSize int

	slots   []slot
	repeats map[string]int
	size    int
	full    bool
}

func newVectors(lex *lexicon, lang string, sections []section) *vectors {
	v := &vectors{inFirst: map[string]bool{}, repeats: map[string]int{}}
	for _, s := range sections {
		for w := range words.Split(s.text) {
			lexemes := lex.of(lang, w)
			if w.Joined != "" {
				lexemes = append(slices.Clip(lexemes), lex.lexeme(plainSign, w.Joined))
			}
			v.add(slot{lexemes, weights[s.place]})
		}
		v.add(slot{})
	}
	v.endPart()
	return v
}

func (v *vectors) add(s slot) {
	if v.full {
		overlap := slices.Clone(v.slots[max(len(v.slots)-words.MaxWords, 0):])
		v.endPart()
		for _, again := range overlap {
			v.add(again)
		}
	}
	v.slots = append(v.slots, s)
	for _, lexeme := range s.lexemes {
		count := v.repeats[lexeme] + 1
		if v.repeats[lexeme], v.size = count, v.size+2; count == 1 {
			v.size += len(lexeme) + lexemeCost
		}
		v.full = v.full || count >= maxRepeats
	}
	v.full = v.full || len(v.slots) >= maxPosition || v.size >= maxPart
}

func (v *vectors) endPart() {
	positions := make(map[string][]byte, len(v.repeats))
	for i, s := range v.slots {
		for _, lexeme := range s.lexemes {
			positions[lexeme] = append(strconv.AppendInt(append(positions[lexeme], ','), int64(i+1), 10), s.weight...)
		}
	}
	var text strings.Builder
	for lexeme, list := range positions {
		text.WriteString(quote(lexeme) + ":" + string(list[1:]) + " ")
		v.inFirst[lexeme] = v.inFirst[lexeme] || len(v.parts) == 0
	}
	if len(v.parts) == 0 {
		v.firstSize = v.size
	}
	v.parts, v.slots, v.size, v.full = append(v.parts, text.String()), v.slots[:0], 0, false
	clear(v.repeats)
}

// whole returns the first part, and the other parts' lexemes with no positions, or overflow if they do not fit.
func (v *vectors) whole(overflow string) string {
	var rest strings.Builder
	size := v.firstSize
	for lexeme, inFirst := range v.inFirst {
		if inFirst {
			continue
		}
		if size += len(lexeme) + lexemeCost; size > maxVector {
			return v.parts[0] + quote(overflow) + " "
		}
		rest.WriteString(quote(lexeme) + " ")
	}
	return v.parts[0] + rest.String()
}
