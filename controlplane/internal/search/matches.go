package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/trawl/trawl/controlplane/internal/search/words"
	"github.com/trawl/trawl/shared/database"
)

// maxMatches is how many matches of one phrase in one section a snippet is chosen among.
const maxMatches = 500

// match is the bytes of a section that hold a phrase. wanted has one bit, for which of the query's Wanted that is.
type match struct {
	start, end int
	wanted     uint64
}

// matches finds the query's phrases in a text, in the order of their starts.
func (q query) matches(ctx context.Context, db database.Querier, lang, text string) ([]match, error) {
	if err := q.fetchStems(ctx, db, lang, text); err != nil {
		return nil, err
	}
	type progress struct {
		phrase words.Phrase
		wanted uint64
		// Bit n of begun is set if the last n+1 words are the phrase's first.
		begun uint64
		found int
	}
	var phrases []progress
	for i, choice := range q.Wanted {
		for _, p := range choice {
			phrases = append(phrases, progress{phrase: p, wanted: 1 << i})
		}
	}
	var (
		found  []match
		starts [words.MaxWords]int
		count  int
		last   words.Word
	)
	for w := range words.Split(text) {
		starts[count%len(starts)] = w.Start
		count++
		stems := q.lex.stems[spelling{lang, w.Accented}]
		for i := range phrases {
			p := &phrases[i]
			p.begun = p.begun<<1 | 1
			for n, asked := range p.phrase {
				if p.begun&(1<<n) == 0 {
					continue
				}
				same := asked.Text == w.Text || slices.ContainsFunc(stems, func(stem string) bool { return slices.Contains(q.lex.of(lang, asked), stem) })
				if mustTouch := n > 0 && asked.Spaceless && p.phrase[n-1].Joined != ""; !same || mustTouch && last.Joined == "" {
					p.begun &^= 1 << n
				}
			}
			start := starts[(count+len(starts)-len(p.phrase))%len(starts)]
			isCode := len(p.phrase) == 1 && !w.Spaceless && p.phrase[0].Text == last.Joined
			if isCode {
				start = last.Start
			}
			if (isCode || p.begun&(1<<(len(p.phrase)-1)) != 0) && p.found < maxMatches {
				found, p.found = append(found, match{start, w.End, p.wanted}), p.found+1
			}
		}
		last = w
	}
	slices.SortStableFunc(found, func(a, b match) int { return cmp.Compare(a.start, b.start) })
	return found, nil
}

// fetchStems stems those words of a text that may be forms of the query's: they have the start of one of its stems.
func (q query) fetchStems(ctx context.Context, db database.Querier, lang, text string) error {
	var starts []string
	for _, asked := range slices.Concat(q.Phrases()...) {
		for _, stem := range q.lex.stems[spelling{lang, asked.Accented}] {
			letters := []rune(strings.TrimPrefix(stem, q.lex.lexeme(lang, "")))
			starts = append(starts, string(letters[:min(max(len(letters)-2, 1), len(letters), 3)]))
		}
	}
	if len(starts) == 0 {
		return nil
	}
	for w := range words.Split(text) {
		if slices.ContainsFunc(starts, func(start string) bool { return strings.Contains(w.Text, start) }) {
			q.lex.ask(lang, w)
		}
	}
	return q.lex.fetch(ctx, db)
}
