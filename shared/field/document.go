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
func (f *Field) wants(pg *Page, value any) int {
	if text, ok := value.(string); ok {
		value, _ = jsonvalue.Embedded(text) // what is no JSON is nil
	}
	if f.expr != nil && value != nil {
		value, _ = pg.evaluate(f.expr, Row{f.Name: value}, f) // as is a result that fails
	}
	if !IsFilled(value) {
		return 0
	}
	return 1 + f.nestedIn(pg, f.object(pg, value))
}

// nestedIn counts the nested fields that find something in a JSON value.
func (f *Field) nestedIn(pg *Page, value any) (count int) {
	for _, inner := range f.nested {
		if inner.Source != "" && len(inner.Find(pg, Match{Value: value})) > 0 {
			count++
		}
	}
	return count
}

// object returns what the nested fields are read from. JSON often has a list where one object is
// wanted, and that is then the first with the most of them, unless their paths lead into the list itself.
func (f *Field) object(pg *Page, value any) any {
	list, isList := value.([]any)
	if !isList || f.IsArray() || f.nestedIn(pg, value) > 0 {
		return value
	}
	most := 0
	for _, item := range list {
		if count := f.nestedIn(pg, item); count > most {
			value, most = item, count
		}
	}
	return value
}
