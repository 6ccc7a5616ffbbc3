package office

import (
	"cmp"
	"iter"
)

func (f *File) odsSheets(yield func(Sheet) bool) {
	o := f.newODF()
	for e := range o.content() {
		if e.name == "table" && f.countPage() && !yield(Sheet{e.attr("name"), o.styles.hidden[e.attr("style-name")], o.rows(e)}) {
			return
		}
	}
}

// rows reads a table. A run of empty rows or cells costs nothing, and a run of others counts as unpacked.
func (o *odf) rows(table element) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		f, number := o.file, 1
		for e := range table.descendants("table-row", "shapes") {
			if e.name == "shapes" {
				e.skip()
				continue
			}
			held, unpacked := f.left.Held, f.left.Unpacked
			row, times := o.row(e), max(e.number("number-rows-repeated", 1), 1)
			if f.kind == ods { // elsewhere a cell may have left a footnote behind
				f.left.Held = held
			}
			if len(row.Cells) > 0 && f.unpack(int64(times-1)*(unpacked-f.left.Unpacked+overhead)) {
				for row.Number = number; row.Number < number+times; row.Number++ {
					if f.fail(f.ctx.Err()); f.err != nil || !yield(row) {
						return
					}
				}
			}
			number += times
		}
	}
}

func (o *odf) row(e element) (row Row) {
	f, column := o.file, 0
	for inner := range e.elements() {
		times := max(inner.number("number-columns-repeated", 1), 1)
		if inner.name == "table-cell" {
			o.link = formulaLink(inner.attr("formula"))
			text := f.flatten(func(out Sink) { o.blocks(inner, out) })
			// A program that is no spreadsheet may write the value alone.
			cell := Cell{cmp.Or(text, inner.attr("string-value"), inner.attr("date-value"), inner.attr("value")), o.link}
			for i := 0; i < times && cell != (Cell{}) && f.err == nil; i++ {
				f.put(&row, column+i, cell)
			}
		}
		column += times
	}
	return row
}
