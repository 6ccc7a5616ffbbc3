package field

import (
	"encoding/json"
	"fmt"
	"slices"
)

// Items is what a set is read from.
type Items struct {
	All []Match
	// Listed is set unless the one item is the page itself. A listed item in which nothing matches,
	// such as a heading, gets no default and no computed value.
	Listed bool
	// Find, if set, may return a field's matches for each item, in place of those that are in the item.
	// For a Shared field it returns those of the page, once.
	Find func(f *Field) [][]Match
}

// table is a set's fields being read from some items: a page's, or the objects nested in those.
type table struct {
	Items
	set     Set
	page    *Page
	columns []*column
	rows    []Row
	// matched tells the items in which one of their own fields did.
	matched []bool
	// prefix starts the paths of nested fields. owners then gives the page's item that each row is in.
	prefix string
	owners []int
}

// Read returns a row for each item, and whether any of its own fields matched. It adds to the page's counts.
func (s Set) Read(pg *Page, items Items) (rows []Row, matched []bool) {
	if pg.Filled == nil {
		pg.Filled = map[string]int64{}
	}
	t := &table{Items: items, set: s, page: pg}
	t.read()
	return t.rows, t.matched
}

func (t *table) read() {
	t.rows, t.matched = make([]Row, len(t.All)), make([]bool, len(t.All))
	for i := range t.rows {
		t.rows[i] = t.set.Blank()
	}
	for _, f := range t.set.inOrderOfUse() {
		t.columns = append(t.columns, t.take(f))
	}
	for _, c := range t.columns {
		if c.IsComputed() {
			continue
		}
		if c.convert(t.page, t.columns); c.expr == nil {
			t.nest(c)
		}
		t.noteMatches(c)
	}
	for _, c := range t.columns {
		if c.expr != nil {
			t.compute(c)
			t.nest(c)
		}
		t.count(c)
		t.fillIn(c)
	}
}

// take returns a field's column, with its values as far as the regex.
func (t *table) take(f *Field) *column {
	c := &column{Field: f, path: t.prefix + f.Name, cells: make([]cell, len(t.All))}
	var given [][]Match
	if t.Find != nil && !f.IsComputed() && len(t.All) > 0 {
		if given = t.Find(f); given != nil {
			c.cells = c.cells[:len(given)]
		}
	}
	for i := range c.cells {
		var matches []Match
		switch cell := &c.cells[i]; {
		case given != nil:
			matches, cell.value = given[i], f.take(t.page, given[i])
		case f.IsComputed():
			cell.value = f.take(t.page, nil)
		default:
			matches, cell.value = f.findAndTake(t.page, t.All[i])
		}
		c.seen.machine = c.seen.machine || len(matches) > 0 && f.isForMachines(matches[0])
	}
	c.noteTexts()
	return c
}

// noteMatches counts a value that could not be converted as a match, so that its item is kept.
func (t *table) noteMatches(c *column) {
	for i, row := range t.rows {
		cell := c.at(i)
		cell.converted = IsFilled(cell.value)
		t.matched[i] = t.matched[i] || (cell.converted || cell.failed) && !c.Shared
		row[c.Name] = cell.value
	}
}

// isItem reports whether a row is to have defaults and computed values.
func (t *table) isItem(row int) bool {
	return t.matched[row] || !t.Listed || !slices.ContainsFunc(t.set, func(f *Field) bool { return !f.IsComputed() && !f.Shared })
}

// compute runs a field's expression. With nothing to find, the field's type is that of the result.
func (t *table) compute(c *column) {
	if len(c.cells) < len(t.rows) && c.usesItem(t.set) {
		c.cells = slices.Repeat(c.cells, len(t.rows))
	}
	for i := range c.cells {
		if (t.isItem(i) || len(c.cells) < len(t.rows)) && t.page.Search.Allows(c.Expr) {
			c.compute(t.page, &c.cells[i], t.rows[i])
		}
	}
	if c.IsComputed() {
		c.seen.machine = slices.ContainsFunc(c.cells, func(made cell) bool { _, isNumber := made.value.(json.Number); return isNumber })
		c.noteTexts()
		c.convert(t.page, t.columns)
	}
}

// nest turns a field's values into objects. It drops those in which nothing matches, or no required field.
func (t *table) nest(c *column) {
	if c.nested == nil {
		return
	}
	inner := &table{Items: Items{Listed: true}, set: c.nested, page: t.page, prefix: c.path + ".", owners: []int{}}
	var places []int
	c.change(func(row int, value any) any {
		m, isElement := value.(Match)
		if !isElement {
			m = Match{Value: c.object(t.page, value)}
		}
		if value != nil {
			inner.All, inner.owners, places = append(inner.All, AsHTML(m)), append(inner.owners, t.owner(row)), append(places, row)
		}
		return nil
	})
	inner.read()
	for i := range c.cells {
		c.cells[i].value = c.blank()
	}
	for i, object := range inner.rows {
		cell := &c.cells[places[i]]
		switch missing := c.nested.Missing(object); {
		case !inner.isItem(i):
		case missing != nil:
			t.page.fail(c.path, object, fmt.Errorf("it lacks the required field %q", missing.Name))
		case c.IsArray():
			list, _ := cell.value.([]any)
			cell.value = appendAll(list, object)
		default:
			cell.value = object
		}
	}
}

func (t *table) owner(row int) int {
	if t.owners == nil {
		return row
	}
	return t.owners[row]
}

// count counts the page's items in which the field was given a value, and its expression has left one.
func (t *table) count(c *column) {
	if c.IsComputed() {
		return
	}
	var filled int64
	last := -1
	for i := range t.rows {
		if cell := c.at(i); cell.converted && IsFilled(cell.value) && t.owner(i) != last {
			filled, last = filled+1, t.owner(i)
		}
	}
	t.page.Filled[c.path] += filled
}

// fillIn puts a column in the rows. Its default is not for a value that failed, nor in place of one that
// a step before has carried.
func (t *table) fillIn(c *column) {
	hasDefault := c.Default != nil && (t.prefix != "" || !IsFilled(t.page.Carried[c.Name]))
	for i, row := range t.rows {
		cell := c.at(i)
		if row[c.Name] = cell.value; hasDefault && !IsFilled(cell.value) && !cell.failed && t.isItem(i) {
			row[c.Name] = c.Default
		}
	}
}
