package search

import (
	"context"
	"encoding/base64"
	"slices"
	"strings"
	"unicode"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/zeebo/xxh3"

	"github.com/trawl/trawl/controlplane/internal/search/words"
	"github.com/trawl/trawl/shared/database"
)

// stemmers names the Snowball dictionaries of the oldest Postgres that Trawl runs on.
var stemmers = map[string]string{
	"ar": "arabic", "ca": "catalan", "da": "danish", "de": "german", "el": "greek", "en": "english", "es": "spanish", "eu": "basque",
	"fi": "finnish", "fr": "french", "ga": "irish", "hi": "hindi", "hu": "hungarian", "hy": "armenian", "id": "indonesian",
	"it": "italian", "lt": "lithuanian", "nb": "norwegian", "ne": "nepali", "nl": "dutch", "nn": "norwegian", "no": "norwegian",
	"pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian", "sv": "swedish", "ta": "tamil", "tr": "turkish", "yi": "yiddish",
}

// The signs that say what a lexeme is, where a stem has its language. All but the first mark an entry, and
// let the index itself narrow a search.
const (
	plainSign  = "_"
	hostSign   = "@"
	langSign   = "%"
	memorySign = "$"
	itemSign   = "="
	// overflowSign marks an entry with more distinct words than a tsvector holds. Only its parts have them all.
	overflowSign = "!"
)

// lexicon turns words into a tenant's lexemes. They start with a short hash of the tenant, so that
// a search hardly reads what the index holds for others. A word of a language with a stemmer is only there as its stem.
type lexicon struct {
	prefix string
	stems  map[spelling][]string
	// asked holds the words whose stems are yet to be fetched, by language.
	asked map[string][]words.Word
}

type spelling struct{ lang, accented string }

func newLexicon(tenant uuid.UUID) *lexicon {
	hash := xxh3.Hash128(tenant[:]).Bytes()
	return &lexicon{prefix: base64.RawStdEncoding.EncodeToString(hash[:])[:2], stems: map[spelling][]string{}, asked: map[string][]words.Word{}}
}

func (l *lexicon) lexeme(sign, text string) string { return l.prefix + sign + words.Clip(text, 512) }

func hasStem(lang string, w words.Word) bool {
	return !w.Spaceless && stemmers[lang] != "" && !strings.ContainsFunc(w.Text, unicode.IsDigit)
}

// ask notes a word for the next fetch.
func (l *lexicon) ask(lang string, w words.Word) {
	if _, known := l.stems[spelling{lang, w.Accented}]; !known && hasStem(lang, w) {
		l.stems[spelling{lang, w.Accented}], l.asked[lang] = nil, append(l.asked[lang], w)
	}
}

// fetch has Postgres stem the words that were asked for, both with their accents and as they are typed without.
func (l *lexicon) fetch(ctx context.Context, db database.Querier) error {
	for lang, asked := range l.asked {
		var (
			forms []string
			of    []spelling
		)
		for _, w := range asked {
			for _, form := range slices.Compact([]string{w.Text, w.Accented}) {
				forms, of = append(forms, form), append(of, spelling{lang, w.Accented})
			}
		}
		// A stop word has no stem, and is kept as it is.
		rows, _ := db.Query(ctx, `
			SELECT coalesce(nullif((ts_lexize($1::text::regdictionary, form))[1], ''), form)
			FROM unnest($2::text[]) WITH ORDINALITY AS asked (form, place) ORDER BY place`, "pg_catalog."+stemmers[lang]+"_stem", forms)
		stems, err := pgx.CollectRows(rows, pgx.RowTo[string])
		if err != nil {
			return err
		}
		for i, stem := range stems {
			l.stems[of[i]] = slices.Compact(append(l.stems[of[i]], l.lexeme(lang, words.Unaccent(stem))))
		}
	}
	clear(l.asked)
	return nil
}

// of returns the lexemes of a word on a page in a language. If it has a stem, that must have been fetched.
func (l *lexicon) of(lang string, w words.Word) []string {
	if hasStem(lang, w) {
		return l.stems[spelling{lang, w.Accented}]
	}
	return []string{l.lexeme(plainSign, w.Text)}
}

var escapeLexeme = strings.NewReplacer(`'`, `''`, `\`, `\\`)

// quote writes a lexeme for the text of a tsvector or a tsquery.
func quote(lexeme string) string { return "'" + escapeLexeme.Replace(lexeme) + "'" }
