package search

import (
	"context"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trawl/trawl/controlplane/internal/search/words"
	"github.com/trawl/trawl/shared/database"
)

// A snippet has up to lead bytes before its first match. It ends after snippetBytes, or with a match that starts within reach of the first.
const (
	lead         = 60
	reach        = 160
	snippetBytes = 260
)

// Snippet is the passage of a record that matches best, on one line.
type Snippet struct {
	Text string
	// Matches are in order and apart, and count Text's characters.
	Matches  []Range
	Place    Place
	Field    string
	Document *Document
}

// Range stops before End.
type Range struct{ Start, End int }

// passage is a section's matches, from the one that a snippet would start with.
type passage struct {
	section
	matches []match
	wanted  uint64
}

// snippet chooses the first passage with the most of what was asked. The title comes last, since a hit shows it
// anyway. A document is chosen if the page would not have matched without it.
func (q query) snippet(ctx context.Context, db database.Querier, lang string, sections []section) (Snippet, error) {
	var own, titles, documents []section
	for _, s := range sections {
		switch {
		case s.place == InDocument:
			documents = append(documents, s)
		case sections[0].place == InTitle && s.text == sections[0].text:
			titles = append(titles, s)
		default:
			own = append(own, s)
		}
	}
	var (
		best   passage
		onPage uint64
	)
	for _, s := range append(append(own, titles...), documents...) {
		if bits.OnesCount64(best.wanted) == len(q.Wanted) {
			break
		}
		matches, err := q.matches(ctx, db, lang, s.text)
		if err != nil {
			return Snippet{}, err
		}
		for i, m := range matches {
			p := passage{section: s, matches: matches[i:]}
			for _, near := range p.matches {
				if near.start > m.start+reach {
					break
				}
				p.wanted |= near.wanted
			}
			if s.place != InDocument {
				onPage |= p.wanted
			}
			if p.worth(onPage) > best.worth(onPage) {
				best = p
			}
		}
	}
	if best.wanted == 0 && len(sections) > 0 {
		best.section = sections[0]
	}
	return best.snippet(), nil
}

func (p passage) worth(onPage uint64) int {
	return bits.OnesCount64(p.wanted&^onPage)*words.MaxWords + bits.OnesCount64(p.wanted)
}

func (p passage) snippet() Snippet {
	from, to := p.bounds()
	s := Snippet{Place: p.place, Field: p.field, Document: p.document}
	var text []rune
	if from > 0 {
		text = append(text, '…')
	}
	matches, matchEnd := p.matches, 0
	for i, r := range p.text[from:to] {
		for ; len(matches) > 0 && matches[0].start <= from+i; matches = matches[1:] {
			if n := len(s.Matches); n == 0 || s.Matches[n-1].End < len(text) {
				s.Matches = append(s.Matches, Range{Start: len(text)})
			}
			matchEnd = max(matchEnd, matches[0].end)
		}
		if !unicode.IsSpace(r) && !unicode.IsControl(r) {
			text = append(text, r)
		} else if len(text) > 0 && text[len(text)-1] != ' ' {
			text = append(text, ' ')
		}
		if from+i < matchEnd {
			s.Matches[len(s.Matches)-1].End = len(text)
		}
	}
	if s.Text = strings.TrimRight(string(text), " "); to < len(p.text) {
		s.Text += "…"
	}
	return s
}

// bounds returns the bytes to show. They start and end at a space if one is near, and never inside a match.
func (p passage) bounds() (from, to int) {
	var first int
	if len(p.matches) > 0 {
		first = p.matches[0].start
	}
	if from = max(first-lead, 0); from > 0 {
		from += strings.IndexAny(p.text[from:first], " \n") + 1
		for from < first && !utf8.RuneStart(p.text[from]) {
			from++
		}
	}
	if to = from + len(words.Clip(p.text[from:], snippetBytes)); to < len(p.text) {
		if space := strings.LastIndexAny(p.text[:to], " \n"); space > max(first, to-lead/2) {
			to = space
		}
	}
	for _, m := range p.matches {
		if m.start <= first+reach || m.start < min(to, from+snippetBytes) {
			to = max(to, min(m.end, from+len(words.Clip(p.text[from:], 4*snippetBytes))))
		}
	}
	return from, to
}
