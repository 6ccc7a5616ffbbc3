package field

import (
	"fmt"
	"slices"

	"github.com/trawl/trawl/shared/config"
)

// Items is what a set is read from.
type Items struct {
	All []Match
	// Listed is set unless the one item is the page itself. A listed item in which nothing is found,
	// such as a heading, gets no default and no computed value.
	Listed bool
	// Find, if set, may return a field's matches for each item, in place of those that are in the item.
	Find func(f *Field) [][]Match
}

// table is a set's fields being read from some items: a page's, or the objects nested in those.
type table struct {
	Items
	set  Set
	page *Page
	rows []Row
	// found tells the rows in which the page gave a value.
	found []bool
	// prefix starts the paths of nested fields. owners then gives the page's item that each row is in.
	prefix string
	owners []int
	seen   map[*Field]*evidence
}

// Read returns a row for each item, and whether the page gave any of them a value. It adds to the page's counts.
func (s Set) Read(pg *Page, items Items) (rows []Row, found bool) {
	if pg.Filled == nil {
		pg.Filled = map[string]int64{}
	}
	t := &table{Items: items, set: s, page: pg}
	t.read()
	return t.rows, slices.Contains(t.found, true)
}

func (t *table) read() {
	t.rows, t.found, t.seen = make([]Row, len(t.All)), make([]bool, len(t.All)), map[*Field]*evidence{}
	onlyComputed := !slices.ContainsFunc(t.set, func(f *Field) bool { return !f.IsComputed() && !f.Shared })
	for i := range t.rows {
		t.rows[i], t.found[i] = t.set.Blank(), onlyComputed
	}
	located := slices.DeleteFunc(slices.Clone(t.set), func(f *Field) bool { return f.IsComputed() })
	for _, f := range located {
		t.take(f)
	}
	given := map[*Field][]bool{}
	for _, f := range located {
		if t.convert(f); f.expr == nil {
			t.nest(f)
		}
		given[f] = t.noteFound(f)
	}
	for _, f := range t.set.inOrderOfUse() {
		if f.expr != nil {
			t.compute(f)
			t.nest(f)
		}
		if !f.IsComputed() {
			t.count(f, given[f])
		}
		t.fillIn(f)
	}
}

func (t *table) take(f *Field) {
	var given [][]Match
	if t.Find != nil {
		given = t.Find(f)
	}
	seen := &evidence{}
	for i, item := range t.All {
		var matches []Match
		if given != nil {
			matches = given[i]
		} else {
			matches = f.Find(t.page, item)
		}
		t.rows[i][f.Name] = f.take(t.page, matches)
		seen.machine = seen.machine || len(matches) > 0 && f.isForMachines(matches[0])
	}
	t.noteTexts(f, seen)
}

// noteTexts keeps a column's texts as evidence of how numbers and dates are written.
func (t *table) noteTexts(f *Field, seen *evidence) {
	if t.seen[f] = seen; isNumeric(f.As) || isDate(f.As) {
		t.change(f, func(_ int, value any) any {
			if text, ok := value.(string); ok && text != "" {
				seen.own = append(seen.own, text)
			}
			return value
		})
	}
}

// change replaces a field's value in each row, or each of its values if it is an array.
func (t *table) change(f *Field, to func(row int, value any) any) {
	for i, row := range t.rows {
		list, ok := row[f.Name].([]any)
		if !ok || !f.IsArray() {
			row[f.Name] = to(i, row[f.Name])
			continue
		}
		changed := make([]any, len(list)) // the list may be the answer's own
		for n, value := range list {
			changed[n] = to(i, value)
		}
		row[f.Name] = changed
	}
}

func (t *table) convert(f *Field) {
	if f.As == "" {
		return
	}
	seen := *t.seen[f]
	for _, other := range t.set {
		alike := isNumeric(f.As) && isNumeric(other.As) || isDate(f.As) && isDate(other.As)
		if its := t.seen[other]; alike && other != f && its != nil && its.machine == seen.machine && other.Locale == f.Locale && other.Format == "" {
			seen.others = append(seen.others, its.own...)
		}
	}
	convert := f.converter(t.page, seen)
	t.change(f, func(_ int, value any) any {
		if value == nil || value == "" && f.As != config.AsText {
			return nil
		}
		typed, err := convert(value)
		if err != nil {
			t.page.fail(t.prefix+f.Name, value, err)
			return nil
		}
		return typed
	})
	if f.As == config.AsJSON && f.IsArray() && f.expr == nil { // one script may hold the whole list
		for _, row := range t.rows {
			documents, _ := row[f.Name].([]any)
			if len(documents) == 1 {
				row[f.Name] = appendAll([]any{}, documents[0])
			}
		}
	}
}

// nest turns a field's values into objects. It drops those in which nothing is found, or no required field.
func (t *table) nest(f *Field) {
	if f.nested == nil {
		return
	}
	inner := &table{Items: Items{Listed: true}, set: f.nested, page: t.page, prefix: t.prefix + f.Name + ".", owners: []int{}}
	var places []int
	t.change(f, func(row int, value any) any {
		m, isElement := value.(Match)
		if !isElement {
			m = Match{Value: value}
		}
		if value != nil {
			inner.All, inner.owners, places = append(inner.All, AsHTML(m)), append(inner.owners, t.owner(row)), append(places, row)
		}
		return nil
	})
	inner.read()
	for _, row := range t.rows {
		row[f.Name] = f.blank()
	}
	for i, object := range inner.rows {
		row := t.rows[places[i]]
		list, _ := row[f.Name].([]any)
		switch missing := f.nested.Missing(object); {
		case !inner.found[i]:
		case missing != nil:
			t.page.fail(t.prefix+f.Name, object, fmt.Errorf("it lacks the required field %q", missing.Name))
		case f.IsArray():
			row[f.Name] = append(list, object)
		default:
			row[f.Name] = object
		}
	}
}

func (t *table) owner(row int) int {
	if t.owners == nil {
		return row
	}
	return t.owners[row]
}

// noteFound returns the rows in which the page gave the field a value.
func (t *table) noteFound(f *Field) []bool {
	given := make([]bool, len(t.rows))
	for i, row := range t.rows {
		given[i] = IsFilled(row[f.Name])
		t.found[i] = t.found[i] || given[i] && !f.Shared
	}
	return given
}

// count counts the page's items in which the field was given a value, and its expression has left one.
func (t *table) count(f *Field, given []bool) {
	var filled int64
	last := -1
	for i, row := range t.rows {
		if given[i] && IsFilled(row[f.Name]) && t.owner(i) != last {
			filled, last = filled+1, t.owner(i)
		}
	}
	t.page.Filled[t.prefix+f.Name] += filled
}

// compute runs a field's expression. With nothing to find, the field's type is that of the result.
func (t *table) compute(f *Field) {
	run := func(row Row) any {
		result, err := t.page.evaluate(f.expr, row, f)
		if err != nil {
			example := row[f.Name]
			if f.IsComputed() {
				example = f.Expr
			}
			t.page.fail(t.prefix+f.Name, example, err)
		}
		return result
	}
	for i, row := range t.rows {
		switch documents, _ := row[f.Name].([]any); {
		case t.Listed && !t.found[i]:
		case f.IsArray() && f.IsComputed():
			row[f.Name] = appendAll([]any{}, run(row))
		case f.IsArray() && f.As == config.AsJSON: // each match is a document, in which the expression finds the list
			all := []any{}
			for _, row[f.Name] = range documents {
				all = appendAll(all, run(row))
			}
			row[f.Name] = all
		default:
			row[f.Name] = run(row)
		}
	}
	if f.IsComputed() {
		t.noteTexts(f, &evidence{})
		t.convert(f)
	}
}

// appendAll appends a list's items, nothing for a null, and any other value itself.
func appendAll(list []any, value any) []any {
	if items, isList := value.([]any); isList || value == nil {
		return append(list, items...)
	}
	return append(list, value)
}

// fillIn gives a field its default, unless a step before has carried a value for it.
func (t *table) fillIn(f *Field) {
	if f.Default == nil || t.prefix == "" && IsFilled(t.page.Carried[f.Name]) {
		return
	}
	for i, row := range t.rows {
		if !IsFilled(row[f.Name]) && (t.found[i] || !t.Listed) {
			row[f.Name] = f.Default
		}
	}
}
