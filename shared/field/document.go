package field

import (
	"github.com/trawl/trawl/shared/jsonvalue"
)

// bestDocument returns, of several matches, the first whose JSON has the most of what the field wants.
// A page has many scripts, and often several of JSON-LD.
func (f *Field) bestDocument(pg *Page, matches []Match) []Match {
	best, most := matches, 0
	for i, m := range matches {
		if score := f.wants(pg, f.Take(pg, m)); score > most {
			best, most = matches[i:i+1], score
		}
		if most > len(f.nested) {
			break
		}
	}
	return best
}

// wants is 0 for no JSON, or none that the expression can use, and else 1 more than the nested fields that it has.
func (f *Field) wants(pg *Page, value any) (score int) {
	if text, ok := value.(string); ok {
		value, _ = jsonvalue.Embedded(text) // what is no JSON is nil
	}
	if f.expr != nil && value != nil {
		value, _ = pg.evaluate(f.expr, Row{f.Name: value}, f) // as is a result that fails
	}
	if !IsFilled(value) {
		return 0
	}
	for _, inner := range f.nested {
		if len(inner.Find(pg, Match{Value: value})) > 0 {
			score++
		}
	}
	return 1 + score
}
