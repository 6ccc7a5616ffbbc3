package office

import (
	"iter"
	"regexp"
	"slices"
	"strings"
)

// The size of the largest sheet that a spreadsheet program makes.
const (
	maxColumns = 1 << 14
	maxRows    = 1 << 24
)

// Sheet is one of a workbook's sheets. Rows gives those that hold something, once, and before the next sheet.
type Sheet struct {
	Name   string
	Hidden bool
	Rows   iter.Seq[Row]
}

// Row has a row's cells from the first column to its last that holds something.
type Row struct {
	Number int
	Cells  []Cell
}

// Cell has a cell's text as it is shown, and the target of its hyperlink.
type Cell struct{ Text, Link string }

var linkFormula = regexp.MustCompile(`(?i)^(?:\w+:)?=?\s*HYPERLINK\(\s*"((?:[^"]|"")*)"\s*[,;)]`)

// IsWorkbook reports whether the file has sheets.
func (f *File) IsWorkbook() bool { return f.kind == xlsx || f.kind == ods }

// Sheets gives a workbook's sheets in order. Check [File.Err] afterwards.
func (f *File) Sheets() iter.Seq[Sheet] {
	if f.kind == ods {
		return f.odsSheets
	}
	return f.xlsxSheets
}

// formulaLink returns the target of a HYPERLINK formula that spells it out.
func formulaLink(formula string) string {
	if found := linkFormula.FindStringSubmatch(formula); found != nil {
		return strings.ReplaceAll(found[1], `""`, `"`)
	}
	return ""
}

// put sets a cell, unless it is empty.
func (f *File) put(row *Row, column int, cell Cell) {
	if cell == (Cell{}) {
		return
	} else if column >= maxColumns {
		f.fail(ErrDamaged)
	}
	missing := max(column+1-len(row.Cells), 0)
	// A cell may be far larger than its XML, if it is shared, repeated or far to the right.
	if size := len(cell.Text) + len(cell.Link); f.hold(size+missing*overhead) && f.unpack(int64(size+missing)) {
		row.Cells = append(row.Cells, make([]Cell, missing)...)
		row.Cells[column] = cell
	}
}

// gather returns rows as a table, less the columns that are empty throughout.
func (f *File) gather(rows iter.Seq[Row]) (table [][]string) {
	var used []bool
	for row := range rows {
		texts := make([]string, len(row.Cells))
		used = append(used, make([]bool, max(len(texts)-len(used), 0))...)
		f.hold(overhead)
		for i, cell := range row.Cells {
			f.hold(len(cell.Text) + overhead/2)
			texts[i], used[i] = cell.Text, used[i] || cell.Text != ""
		}
		table = append(table, texts)
	}
	for i, texts := range table {
		column := -1
		table[i] = slices.DeleteFunc(texts, func(string) bool { column++; return !used[column] })
	}
	return table
}

func (f *File) writeSheets(out Sink) {
	for sheet := range f.Sheets() {
		held := f.left.Held
		if table := f.gather(sheet.Rows); len(table) > 0 && f.mayWrite(out) {
			out.Heading(1, sheet.Name)
			out.Table(table)
		}
		f.left.Held = held
	}
}
