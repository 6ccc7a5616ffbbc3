package label

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/shared/tree"
)

const (
	// maxColspan is HTML's own limit. No span is followed past maxWidth columns.
	maxColspan = 1000
	maxWidth   = 4096
	// maxUnder is how many of one row's cells a label gives.
	maxUnder = 64
)

// table is a table's cells, each placed in its columns and rows.
type table struct {
	rows  []*row
	width int
	// inherited is the header of the table that this one continues.
	inherited []*row
	// guessed is set if the header is a first row of td.
	guessed bool
	// pairs holds the keys in such a header that may as well be labels with their values beside them.
	pairs map[string]bool
	// columns holds, for a label's key, each row's cells under it.
	columns map[string][][]*html.Node
}

type row struct {
	table *table
	node  *html.Node
	index int
	// cells are those that begin in this row.
	cells  []cell
	byNode map[*html.Node]cell
	header bool
}

// cell covers the columns from from up to to, and the rows from its own up to until.
type cell struct {
	node            *html.Node
	from, to, until int
}

func isCell(n *html.Node) bool { return n.DataAtom == atom.Td || n.DataAtom == atom.Th }

// row returns nil unless n is a table's row.
func (f *Finder) row(n *html.Node) *row {
	if n.DataAtom != atom.Tr {
		return nil
	}
	if f.rows[n] == nil && n.Parent != nil && n.Parent.Parent != nil && n.Parent.Parent.DataAtom == atom.Table {
		f.table(n.Parent.Parent)
	}
	return f.rows[n]
}

// table lays an element out once. It returns nil for nil.
func (f *Finder) table(element *html.Node) *table {
	if element != nil && f.tables[element] == nil {
		t := layOut(element)
		t.findHeaders(func() *table { return f.table(tableBefore(element)) })
		f.tables[element] = t
		for _, r := range t.rows {
			f.rows[r.node] = r
		}
	}
	return f.tables[element]
}

func layOut(element *html.Node) *table {
	t := &table{columns: map[string][][]*html.Node{}}
	for group := range element.ChildNodes() {
		first := len(t.rows)
		for n := range group.ChildNodes() {
			if n.DataAtom == atom.Tr {
				t.rows = append(t.rows, &row{table: t, node: n, index: len(t.rows)})
			}
		}
		var busy []int // for each column, the first row in which it is free
		for _, r := range t.rows[first:] {
			busy = t.place(r, busy)
		}
	}
	return t
}

// place gives a row's cells their columns. Its group, which no span leaves, is the last in t.rows.
func (t *table) place(r *row, busy []int) []int {
	column := 0
	for n := range r.node.ChildNodes() {
		if !isCell(n) {
			continue
		}
		for column < len(busy) && busy[column] > r.index {
			column++
		}
		c := cell{node: n, from: column, to: column + max(spanOf(n, "colspan", maxColspan), 1), until: len(t.rows)}
		if rows := spanOf(n, "rowspan", len(t.rows)-r.index); rows > 0 {
			c.until = r.index + rows
		}
		for i := c.from; c.until > r.index+1 && i < min(c.to, maxWidth); i++ {
			busy = append(busy, make([]int, max(i+1-len(busy), 0))...)
			busy[i] = c.until
		}
		r.cells, column = append(r.cells, c), c.to
		t.width = max(t.width, c.from+1)
	}
	return busy
}

func spanOf(n *html.Node, name string, limit int) int {
	text, ok := tree.LookupAttr(n, name)
	if !ok {
		return 1
	}
	span, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || span < 0 {
		return 1
	}
	return min(span, limit)
}

// isBanner reports whether the row is one cell across several columns, as a title or a note is.
func (r *row) isBanner() bool {
	return len(r.cells) == 1 && r.table.width > 1 && r.cells[0].from == 0 && r.cells[0].to >= r.table.width
}

// after returns the values of a cell that is a label: the next cell, or for a th all up to the next th,
// also in the rows that it spans. A banner's value is the banner below it.
func (r *row) after(label *html.Node) (values []*html.Node) {
	rows := r.table.rows
	if r.isBanner() {
		if next := r.index + 1; next < len(rows) && rows[next].isBanner() && rows[next].cells[0].node.DataAtom == atom.Td {
			return []*html.Node{rows[next].cells[0].node}
		}
		return nil
	}
	if r.byNode == nil {
		r.byNode = map[*html.Node]cell{}
		for _, c := range r.cells {
			r.byNode[c.node] = c
		}
	}
	own := r.byNode[label]
	for _, spanned := range rows[r.index:min(own.until, r.index+maxUnder)] {
		taken := 0
		next, _ := slices.BinarySearchFunc(spanned.cells, own.to, func(c cell, column int) int { return c.from - column })
		for _, c := range spanned.cells[next:] {
			if text := textOf(c.node).text; hasColon(text) && keyOf(text) == "" {
				continue
			}
			if taken > 0 && (label.DataAtom == atom.Td || c.node.DataAtom == atom.Th || taken == maxUnder) {
				break
			}
			values = append(values, c.node)
			taken++
		}
	}
	return values
}

// under returns the row's cells under a column header.
func (r *row) under(key string) []*html.Node {
	t := r.table
	column, ok := t.columns[key]
	if !ok {
		column = t.column(key)
		t.columns[key] = column
	}
	if column == nil {
		return nil
	}
	return column[r.index]
}

// column returns each row's cells under a label, by the nearest header above it. It is nil if there are none.
func (t *table) column(key string) (column [][]*html.Node) {
	var open []cell
	header, found := named(t.inherited, key)
	for i := 0; i < len(t.rows); i++ {
		r := t.rows[i]
		if r.header {
			for i+1 < len(t.rows) && t.rows[i+1].header {
				i++
			}
			header, found = named(t.rows[r.index:i+1], key)
			open = nil
			continue
		}
		if !found || r.isBanner() && (t.width > 2 || r.cells[0].node.DataAtom == atom.Th) {
			continue
		}
		open = slices.DeleteFunc(open, func(c cell) bool { return c.until <= i })
		for _, c := range r.cells {
			if len(open) < maxUnder && c.overlaps(header) {
				open = append(open, c)
			}
		}
		slices.SortFunc(open, func(a, b cell) int { return a.from - b.from })
		if column == nil {
			column = make([][]*html.Node, len(t.rows))
		}
		for _, c := range open {
			column[i] = append(column[i], c.node)
		}
	}
	return column
}

func (c cell) overlaps(other cell) bool { return c.from < other.to && other.from < c.to }
