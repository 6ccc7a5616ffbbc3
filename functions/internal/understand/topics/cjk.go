package topics

import (
	"strings"
	"unicode/utf8"
)

const (
	cjkSize = 3 // bytes to a character
	maxGram = 6 // characters
	// varied stands for the neighbour of a gram that has had several, or none.
	varied rune = -1
)

func isHan(r rune) bool      { return 0x4E00 <= r && r <= 0x9FFF || r == '々' }
func isKatakana(r rune) bool { return 0x30A1 <= r && r <= 0x30FA || r == 'ー' }

// readOther counts the run of Han or katakana that text starts with, or passes over one character.
// It returns how much of text it took.
func (t *tally) readOther(text string, at place) int {
	first, size := utf8.DecodeRuneInString(text)
	switch {
	case isKatakana(first):
		size = runOf(text, isKatakana)
		t.countRun(text[:size], 3, at)
	case isHan(first) && t.lang == "ja":
		size = runOf(text, isHan)
		t.countRun(text[:size], 2, at)
	case isHan(first):
		size = runOf(text, isHan)
		t.countChinese(text[:size], at)
	}
	return size
}

func runOf(text string, is func(rune) bool) int {
	if end := strings.IndexFunc(text, func(r rune) bool { return !is(r) }); end >= 0 {
		return end
	}
	return len(text)
}

// countRun counts a Japanese word: its grammar is in hiragana, so a run of another script is one.
func (t *tally) countRun(run string, least int, at place) {
	hash := hashOf(run)
	if _, listed := t.list.kinds[hash]; !listed && len(run) >= least*cjkSize && len(run) <= maxWord {
		t.lower = append(t.lower, run...)
		t.count(hash, len(t.lower)-len(run), len(t.lower), word, at)
	}
}

// countChinese counts the grams of what lies between a run's stop words and function characters.
func (t *tally) countChinese(run string, at place) {
	kinds, from := stopListOf("zh").kinds, 0
	for i := 0; i < len(run); {
		size := min(2*cjkSize, len(run)-i)
		for ; size > 0; size -= cjkSize {
			if _, listed := kinds[hashOf(run[i:i+size])]; listed {
				break
			}
		}
		if size == 0 {
			i += cjkSize
			continue
		}
		t.countGrams(run[from:i], at)
		i += size
		from = i
	}
	t.countGrams(run[from:], at)
}

// countGrams counts every part of run that may be a word, and notes its neighbours: a part that
// always has the same one is a fragment of something longer.
func (t *tally) countGrams(run string, at place) {
	base := len(t.lower)
	t.lower = append(t.lower, run...)
	for from := 0; from < len(run); from += cjkSize {
		before, _ := utf8.DecodeLastRuneInString(run[:from])
		for to := from + 2*cjkSize; to <= min(len(run), from+maxGram*cjkSize); to += cjkSize {
			after, _ := utf8.DecodeRuneInString(run[to:])
			found, isNew := t.count(hashOf(run[from:to]), base+from, base+to, gram, at)
			if isNew {
				found.before, found.after = before, after
			}
			if from == 0 || found.before != before {
				found.before = varied
			}
			if to == len(run) || found.after != after {
				found.after = varied
			}
		}
	}
}
