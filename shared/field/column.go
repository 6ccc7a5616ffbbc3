package field

import (
	"slices"

	"github.com/trawl/trawl/shared/config"
)

// column is one field's values in a table.
type column struct {
	*Field
	// path names it in the page's counts.
	path string
	// cells has one for each row, or a single one for all if the field is the page's.
	cells []cell
	seen  evidence
}

type cell struct {
	value any
	// converted is set if the page gave it a value of the field's type.
	converted bool
	// failed is set if it is null because its value could not be converted or computed.
	failed bool
}

func (c *column) at(row int) *cell { return &c.cells[min(row, len(c.cells)-1)] }

// change replaces each cell's value, or each of its values if the field is an array.
func (c *column) change(to func(row int, value any) any) {
	for i := range c.cells {
		list, ok := c.cells[i].value.([]any)
		if !ok || !c.IsArray() {
			c.cells[i].value = to(i, c.cells[i].value)
			continue
		}
		changed := make([]any, len(list)) // the list may be the answer's own
		for n, value := range list {
			changed[n] = to(i, value)
		}
		c.cells[i].value = changed
	}
}

// noteTexts keeps the column's texts as evidence of how numbers and dates are written.
func (c *column) noteTexts() {
	if !isNumeric(c.As) && !isDate(c.As) {
		return
	}
	for _, cell := range c.cells {
		for _, value := range appendAll(nil, cell.value) {
			if text, ok := value.(string); ok && text != "" {
				c.seen.own = append(c.seen.own, text)
			}
		}
	}
}

// informs reports whether the column's texts may show how another's are written.
func (c *column) informs(other *column) bool {
	alike := isNumeric(c.As) && isNumeric(other.As) || isDate(c.As) && isDate(other.As)
	return alike && c != other && c.seen.machine == other.seen.machine && c.Locale == other.Locale && c.Format == ""
}

// convert gives the values the field's type.
func (c *column) convert(pg *Page, all []*column) {
	if c.As == "" {
		return
	}
	for _, other := range all {
		if other.informs(c) {
			c.seen.others = append(c.seen.others, other.seen.own...)
		}
	}
	convert := c.converter(pg, c.seen)
	c.change(func(row int, value any) any {
		if value == nil || value == "" && c.As != config.AsText || !pg.Search.Allows(c.Source) {
			return nil
		}
		typed, err := convert(value)
		if err != nil {
			c.cells[row].failed = true
			pg.fail(c.path, value, err)
			return nil
		}
		return typed
	})
	for i, cell := range c.cells { // one script may hold the whole list
		if documents, _ := cell.value.([]any); c.As == config.AsJSON && c.IsArray() && c.expr == nil && len(documents) == 1 {
			c.cells[i].value = appendAll([]any{}, documents[0])
		}
	}
}

// compute runs the field's expression for a cell, whose row has the fields that it uses.
func (c *column) compute(pg *Page, cell *cell, row Row) {
	run := func(value any) any {
		row[c.Name] = value
		result, err := pg.evaluate(c.expr, row, c.Field)
		if err != nil {
			if cell.failed = true; c.IsComputed() {
				value = c.Expr
			}
			pg.fail(c.path, value, err)
		}
		return result
	}
	switch documents, _ := cell.value.([]any); {
	case c.IsArray() && c.IsComputed():
		cell.value = appendAll([]any{}, run(nil))
	case c.IsArray() && c.As == config.AsJSON: // each match is a document, in which the expression finds the list
		all := []any{}
		for _, document := range documents {
			all = appendAll(all, run(document))
		}
		cell.value = all
	default:
		cell.value = run(cell.value)
	}
}

// usesItem reports whether the field's expression may give each item another value.
func (c *column) usesItem(set Set) bool {
	return slices.ContainsFunc(c.expr.Names(), func(name string) bool {
		return name == config.VarItem || name != c.Name && set.Get(name) != nil
	})
}

// appendAll appends a list's items, nothing for a null, and any other value itself.
func appendAll(list []any, value any) []any {
	if items, isList := value.([]any); isList || value == nil {
		return append(list, items...)
	}
	return append(list, value)
}
