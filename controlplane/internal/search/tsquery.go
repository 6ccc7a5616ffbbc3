package search

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/controlplane/internal/search/words"
	"github.com/trawl/trawl/shared/database"
)

// query writes what was asked as tsqueries, for pages in any of a tenant's languages.
type query struct {
	words.Query
	lex   *lexicon
	langs []string
}

func newQuery(ctx context.Context, db database.Querier, tenant uuid.UUID, asked words.Query) (query, error) {
	rows, _ := db.Query(ctx, `SELECT lang FROM search_languages WHERE tenant_id = $1 ORDER BY lang`, tenant)
	langs, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return query{}, err
	}
	q := query{asked, newLexicon(tenant), langs}
	for _, w := range slices.Concat(append(q.Phrases(), q.Excluded...)...) {
		for _, lang := range langs {
			q.lex.ask(lang, w)
		}
	}
	return q, q.lex.fetch(ctx, db)
}

// operands returns a tsquery for each word of a phrase that it takes to find it, and their places in it.
// Characters that touch are looked for in pairs, which are far rarer.
func (q query) operands(p words.Phrase) (operands []string, places []int) {
	for i, w := range p {
		lexemes := []string{q.lex.lexeme(plainSign, w.Text)}
		switch {
		case w.Spaceless && w.Joined != "":
			lexemes[0] = q.lex.lexeme(plainSign, w.Joined)
		case w.Spaceless && i > 0 && p[i-1].Joined != "":
			continue
		}
		for _, lang := range q.langs {
			if hasStem(lang, w) {
				lexemes = append(lexemes, q.lex.of(lang, w)...)
			}
		}
		operands, places = append(operands, join(lexemes, " | ", quote)), append(places, i)
	}
	return operands, places
}

// inOrder matches a phrase, by positions.
func (q query) inOrder(p words.Phrase) string {
	operands, places := q.operands(p)
	text := operands[0]
	for i := 1; i < len(operands); i++ {
		text += " <" + strconv.Itoa(places[i]-places[i-1]) + "> " + operands[i]
	}
	return "(" + text + ")"
}

// anywhere matches a phrase's words in any order, which the index alone can tell.
func (q query) anywhere(p words.Phrase) string {
	operands, _ := q.operands(p)
	return "(" + strings.Join(operands, " & ") + ")"
}

func (q query) needsPositions(p words.Phrase) bool {
	operands, _ := q.operands(p)
	return len(operands) > 1
}

// wanted joins what write makes of each wanted phrase.
func (q query) wanted(and, or string, write func(words.Phrase) string) string {
	return join(q.Wanted, and, func(choice []words.Phrase) string { return join(choice, or, write) })
}

// exact matches what was asked, in a tsvector that has all its positions.
func (q query) exact() string {
	text := q.wanted(" & ", " | ", q.inOrder)
	for _, p := range q.Excluded {
		text += " & !" + q.inOrder(p)
	}
	return text
}

// loose matches all that exact does, with no look at positions.
func (q query) loose() string {
	text := q.wanted(" & ", " | ", q.anywhere)
	for _, p := range q.Excluded {
		if !q.needsPositions(p) {
			text += " & !" + q.anywhere(p)
		}
	}
	return text
}

// ranking has every wanted lexeme. Under an "and", ts_rank would go by their distances and not by their weights.
func (q query) ranking() string {
	return q.wanted(" | ", " | ", func(p words.Phrase) string {
		operands, _ := q.operands(p)
		return strings.Join(operands, " | ")
	})
}

// check returns SQL that is true of an entry e that matches, given that it matches loose or overflows. It adds to args.
func (q query) check(args pgx.NamedArgs) string {
	has := func(p words.Phrase) string {
		name := "phrase" + strconv.Itoa(len(args))
		args[name] = q.inOrder(p)
		matches := `words @@ @` + name + `::text::tsquery`
		return `(e.` + matches + ` OR EXISTS (SELECT FROM search_parts WHERE memory = e.memory AND key = e.key AND ` + matches + ` OFFSET 0))`
	}
	long, short := q.wanted(" AND ", " OR ", has), "true"
	for _, p := range q.Excluded {
		long += " AND NOT " + has(p)
	}
	if slices.ContainsFunc(append(q.Phrases(), q.Excluded...), q.needsPositions) {
		short, args["exact"] = `e.words @@ @exact::text::tsquery`, q.exact()
	}
	return `CASE WHEN e.long THEN ` + long + ` ELSE ` + short + ` END`
}

func join[T any](items []T, operator string, write func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = write(item)
	}
	return "(" + strings.Join(texts, operator) + ")"
}
