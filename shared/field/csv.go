package field

import (
	"slices"

	"github.com/trawl/trawl/shared/label"
)

// cell returns what a row of CSV has in the column that a selector or a label names.
func (pg *Page) cell(name string, item any) (Match, bool) {
	if pg.Table == nil {
		return Match{}, false
	}
	column, known := pg.columns[name]
	if !known {
		column = name
		if all := pg.Table.Columns; !slices.Contains(all, name) {
			if i := slices.IndexFunc(all, func(header string) bool { return label.Same(header, name) }); i >= 0 {
				column = all[i]
			}
		}
		if pg.columns == nil {
			pg.columns = map[string]string{}
		}
		pg.columns[name] = column
	}
	object, _ := item.(Row)
	value, ok := object[column]
	// Semicolons are what a spreadsheet writes where the comma is in numbers.
	return Match{Value: value, prose: pg.Table.Delimiter == ';'}, ok
}
