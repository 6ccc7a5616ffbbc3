package topics

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// shortText is the size in bytes under which a word need not recur to be a topic.
	shortText = 500
	// shortlist is how many terms are looked at, enough to leave Max once near-repeats are dropped.
	shortlist = 3 * Max
)

type candidate struct {
	term  int
	score float32
}

// rank draws up the shortlist, with the earlier term first among equals.
func (t *tally) rank(isShort bool) {
	ranked := t.ranked[:0]
	for i := range t.terms {
		if of := &t.terms[i]; of.kind != word && of.uses[inText]+of.uses[inTitle] < 2 {
			continue
		}
		score := t.score(&t.terms[i], isShort)
		if score == 0 || len(ranked) == shortlist && score <= ranked[shortlist-1].score {
			continue
		}
		ranked = append(ranked[:min(len(ranked), shortlist-1)], candidate{})
		at := len(ranked) - 1
		for ; at > 0 && ranked[at-1].score < score; at-- {
			ranked[at] = ranked[at-1]
		}
		ranked[at] = candidate{i, score}
	}
	t.ranked = ranked
}

// shortWords returns the words of the shortlist that are short enough to be function words.
func (t *tally) shortWords() string {
	words := make([]byte, 0, 256)
	for _, c := range t.ranked {
		if of := &t.terms[c.term]; of.kind == word && of.to-of.from <= 8 {
			words = append(append(words, t.spelling(of)...), ' ')
		}
	}
	return string(words)
}

// best returns the top of the shortlist, without near-repeats.
func (t *tally) best() (topics []string) {
	topics = slices.Grow(topics, min(Max, len(t.ranked)))
	for _, c := range t.ranked {
		topic := string(t.spelling(&t.terms[c.term]))
		if !slices.ContainsFunc(topics, func(chosen string) bool { return repeats(chosen, topic) }) {
			if topics = append(topics, topic); len(topics) == Max {
				break
			}
		}
	}
	return topics
}

// score is 0 for what is no topic.
func (t *tally) score(of *term, isShort bool) float32 {
	text, heading, title := of.uses[inText], min(of.uses[inHeading], 2), min(of.uses[inTitle], 1)
	// The text holds the headings as a rule, so those are no second use.
	recurs := text+title >= 2
	if of.kind == stop || of.kind == link || !recurs && !isShort && (text == 0 || heading == 0) {
		return 0
	}
	if text == 0 { // perhaps the site's name, or a heading of its menus
		return float32(title)
	}
	score := float32(2*text+min(of.capitals, text)+3*heading+8*title) / 2
	size := float32(of.to - of.from)
	switch {
	case of.kind == word && size < float32(t.list.minLetters) && 3*of.capitals < text && t.list.minLetters > minLetters:
		return 0 // a function word that was first met in capitals
	case of.kind == phrase && t.list.minLetters > minLetters:
		return 0
	case of.kind == phrase && text >= 2:
		// It comes before its words if it accounts for about half their uses.
		return score * 2.25
	case of.kind == phrase:
		return score * 0.75
	case of.kind == gram && (of.before != varied || of.after != varied):
		return 0
	case of.kind == gram:
		return score * min(size, 4*cjkSize) / (2 * cjkSize)
	}
	// Longer words tend to be rarer, and so to say more.
	return score * (11 + min(size, 10)) / 16
}

// foldPlurals gives the uses of a word, and of the same with an s, to the commoner of the two.
func (t *tally) foldPlurals() {
	for i := range t.terms {
		from := &t.terms[i]
		if from.kind != word || from.to-from.from < 4 || t.lower[from.to-1] != 's' {
			continue
		}
		into := &t.terms[*t.slot(hashOf(bytes.TrimSuffix(t.spelling(from), []byte("s"))))]
		if into.kind != word {
			continue
		}
		if from.uses[inText] > into.uses[inText] {
			from, into = into, from
		}
		for at, uses := range from.uses {
			into.uses[at] += uses
		}
		into.capitals += from.capitals
		from.kind = stop
	}
}

// repeats reports whether two topics say nearly the same: one is a form of the other, or a part of it.
func repeats(a, b string) bool {
	if first, _ := utf8.DecodeRuneInString(a); isHan(first) || isKatakana(first) {
		return strings.Contains(a, b) || strings.Contains(b, a)
	}
	a1, a2 := ends(a)
	b1, b2 := ends(b)
	if a1 == a2 || b1 == b2 {
		return sameWord(a1, b1) || sameWord(a1, b2) || sameWord(a2, b1) || sameWord(a2, b2)
	}
	// Phrases that overlap are most often the halves of a longer one.
	return sameWord(a1, b1) && sameWord(a2, b2) || a2 == b1 || a1 == b2
}

func ends(topic string) (first, last string) {
	space := strings.IndexByte(topic, ' ')
	if space < 0 {
		return topic, topic
	}
	// The last word of "système d'exploitation" is "exploitation".
	return topic[:space], topic[strings.LastIndexAny(topic, " '")+1:]
}

// endings are those of number, gender and case in the languages that have a stop list.
var endings = strings.Fields(`s es e en n er ern em y ies a as o os i x al aux ux ão ões ón ones nya ed ing
	а я ы и у ю е о ь й ов ев ей ом ем ам ям ах ях ой ами ями ый ий ая ое ые ых ого`)

// sameWord reports whether two words differ at most in their endings.
func sameWord(a, b string) bool {
	if a == "" || b == "" || a[0] != b[0] {
		return false
	}
	stem := 0
	for stem < len(a) && stem < len(b) && a[stem] == b[stem] {
		stem++
	}
	for stem > 0 && stem < len(a) && !utf8.RuneStart(a[stem]) {
		stem--
	}
	isEnding := func(s string) bool { return s == "" || slices.Contains(endings, s) }
	switch {
	case a == b:
		return true
	case stem < 3:
		return false
	case b == a+"-"+a || a == b+"-"+b: // an Indonesian plural
		return true
	case stem == 3:
		return a+"s" == b || b+"s" == a
	}
	return isEnding(a[stem:]) && isEnding(b[stem:]) || isEnding(a[stem-1:]) && isEnding(b[stem-1:])
}
