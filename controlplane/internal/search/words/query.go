package words

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// MaxWords is the most words in a query, and so in a phrase.
	MaxWords = 64
	// MaxQuery is the most characters in a query.
	MaxQuery = 1000

	quotes = `"“”„«»＂「」`
)

var wildcard = regexp.MustCompile(`^\pL{2,}\*$`)

// Phrase is one word, or several that must stand together.
type Phrase []Word

// Query matches a text that has one phrase of each of Wanted, and none of Excluded.
type Query struct {
	Wanted   [][]Phrase
	Excluded []Phrase
}

// Parse reads words, "phrases", -exclusions and or. A wildcard is refused, and all other signs only part words.
// Its errors continue a sentence that starts with the query's name.
func Parse(text string) (Query, error) {
	if length := utf8.RuneCountInString(text); length > MaxQuery {
		return Query{}, fmt.Errorf("has %d characters, and the most is %d", length, MaxQuery)
	}
	var (
		q     Query
		count int
		// mayOr is set after a wanted phrase, and or after an "or" that follows one.
		mayOr, or bool
	)
	for rest := strings.TrimSpace(text); rest != ""; {
		var t term
		t, rest = cutTerm(rest)
		phrase := Phrase(slices.Collect(Split(t.text)))
		count += len(phrase)
		switch {
		case len(phrase) == 0:
		case t.text == "AND" && !t.quoted && !t.excluded && rest != "" && len(q.Wanted) > 0: // which all words are anyway
		case !t.quoted && wildcard.MatchString(t.text):
			return Query{}, fmt.Errorf("has %.40q, but a star is no wildcard; write the whole word, and its other forms are found too", t.text)
		case t.excluded:
			q.Excluded, mayOr, or = append(q.Excluded, phrase.spellings()...), false, false
		case mayOr && !t.quoted && rest != "" && strings.EqualFold(t.text, "or"):
			mayOr, or = false, true
		case or:
			last := &q.Wanted[len(q.Wanted)-1]
			*last, mayOr, or = append(*last, phrase.spellings()...), true, false
		default:
			q.Wanted, mayOr = append(q.Wanted, phrase.spellings()), true
		}
	}
	switch {
	case count > MaxWords:
		return Query{}, fmt.Errorf("has %d words, and the most is %d; in Chinese, Japanese, Korean and Thai each character is one", count, MaxWords)
	case len(q.Wanted) == 0 && len(q.Excluded) > 0:
		return Query{}, errors.New("only excludes; add a word to look for")
	case len(q.Wanted) == 0:
		return Query{}, errors.New("has no word to look for")
	}
	return q, nil
}

type term struct {
	text             string
	quoted, excluded bool
}

// cutTerm takes the first term off a query that starts with no space. A quotation that is left open runs to the end.
func cutTerm(query string) (t term, rest string) {
	query, t.excluded = strings.CutPrefix(query, "-")
	isQuote := func(r rune) bool { return strings.ContainsRune(quotes, r) }
	ends := func(r rune) bool { return isQuote(r) || unicode.IsSpace(r) }
	if first, size := utf8.DecodeRuneInString(query); isQuote(first) {
		query, t.quoted, ends = query[size:], true, isQuote
	}
	end := strings.IndexFunc(query, ends)
	if end < 0 {
		end = len(query)
	}
	if t.text, rest = query[:end], query[end:]; t.quoted {
		_, size := utf8.DecodeRuneInString(rest)
		rest = rest[size:]
	}
	return t, strings.TrimSpace(rest)
}

// spellings returns the phrase, and for a code such as KT-100 also KT100.
func (p Phrase) spellings() []Phrase {
	if code := p[0].Joined; len(p) == 2 && code != "" && !p[0].Spaceless {
		return []Phrase{p, {{Text: code, Accented: code}}}
	}
	return []Phrase{p}
}

// Phrases returns all that the query wants.
func (q Query) Phrases() []Phrase { return slices.Concat(q.Wanted...) }
