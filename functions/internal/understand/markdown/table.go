package markdown

import (
	"slices"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

const (
	// maxColumns bounds the empty cells that a span or a short row adds.
	maxColumns = 64
	// longCell is more text than a table without headers has in a cell, unless it lays out a page.
	longCell = 1000
)

// grid is a table of data: its rows, with a cell or else dom.Root in each column.
type grid struct {
	captions []dom.ID
	rows     [][]dom.ID
	columns  int
	// busy holds, for each column, the first row that no earlier cell reaches down to.
	busy [maxColumns]int
	// above holds the cell that each column last had.
	above [maxColumns]dom.ID
}

func isRowOrGroup(tag dom.Tag) bool {
	return tag == dom.Tr || tag == dom.Thead || tag == dom.Tbody || tag == dom.Tfoot
}

func (c *converter) table(id dom.ID, s setting) {
	var g grid
	if c.isLayout(id) || !g.read(c.tree, id) || g.columns < 2 || len(g.rows) < 2 {
		c.children(id, s)
		return
	}
	for _, caption := range g.captions {
		c.node(caption, s)
	}
	headed := false
	var written [maxColumns]struct {
		cell dom.ID
		text string
	}
	for _, row := range g.rows {
		if c.full() {
			return
		}
		cells := make([]string, g.columns)
		for i, cell := range row {
			switch last := &written[i]; {
			case cell == dom.Root:
			case cell != last.cell:
				cells[i] = strings.ReplaceAll(c.flatten(cell, s), "|", `\|`)
				last.cell, last.text = cell, cells[i]
			case len(last.text) <= longCell:
				cells[i] = last.text
			}
		}
		if !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) {
			continue
		}
		rows := [][]string{cells}
		if !headed { // Markdown has no table without a header, so that may have to be empty.
			if !c.isHeader(row) {
				rows = [][]string{make([]string, g.columns), cells}
			}
			rows, headed = slices.Insert(rows, 1, slices.Repeat([]string{"---"}, g.columns)), true
		}
		for _, cells := range rows {
			c.writeLine("| " + strings.Join(cells, " | ") + " |")
		}
	}
}

// isLayout reports whether a table holds what no cell of Markdown can. It stops at the first table
// within, so no node is looked at twice.
func (c *converter) isLayout(id dom.ID) bool {
	headers, long := false, false
	for _, n := range c.tree.Nodes[id+1 : c.tree.Nodes[id].End] {
		if n.Tag == dom.Table || n.Tag == dom.Blockquote || n.Tag.Level() > 0 && c.tree.Nodes[n.Parent].Tag != dom.Th ||
			isPreformatted(n.Tag) && strings.Contains(c.tree.Text[n.From:n.To], "\n") {
			return true
		}
		headers, long = headers || n.Tag == dom.Th, long || n.Tag == dom.Td && n.To-n.From > longCell
	}
	role := c.tree.Attr(id, "role")
	return long && !headers || role == "presentation" || role == "none"
}

func (c *converter) isHeader(row []dom.ID) bool {
	nodes := c.tree.Nodes
	return !slices.ContainsFunc(row, func(id dom.ID) bool {
		cell := &nodes[id]
		return cell.Tag == dom.Td && cell.From < cell.To && nodes[nodes[cell.Parent].Parent].Tag != dom.Thead
	})
}

// read adds the rows within an element. It reports false if they are too wide, or if there is text
// outside of the cells.
func (g *grid) read(tree *dom.Tree, id dom.ID) bool {
	for child := range tree.Children(id) {
		ok := true
		switch n := &tree.Nodes[child]; {
		case n.Hidden:
		case n.Tag == dom.Caption:
			g.captions = append(g.captions, child)
		case n.Tag == dom.Tr:
			ok = g.readRow(tree, child)
		case isRowOrGroup(n.Tag):
			ok = g.read(tree, child)
			clear(g.busy[:]) // no cell reaches beyond its group
		default:
			ok = n.From == n.To
		}
		if !ok {
			return false
		}
	}
	return true
}

func (g *grid) readRow(tree *dom.Tree, id dom.ID) bool {
	var row []dom.ID
	for cell := range tree.Children(id) {
		if n := &tree.Nodes[cell]; n.Hidden || n.Role == dom.Repeated || n.Tag != dom.Td && n.Tag != dom.Th {
			if n.From < n.To && n.Role != dom.Repeated {
				return false
			}
			continue
		}
		if row = g.carryDown(row); len(row) == maxColumns {
			return false
		}
		// A last cell that spans more columns than there are adds none.
		g.columns = max(g.columns, len(row)+1)
		until := len(g.rows) + tree.Span(cell, "rowspan")
		for range min(tree.Span(cell, "colspan"), maxColumns-len(row)) {
			g.busy[len(row)], g.above[len(row)] = until, cell
			row, cell = append(row, cell), dom.Root
		}
	}
	g.rows = append(g.rows, g.carryDown(row))
	return true
}

// carryDown adds to a row the cells that reach down into its next columns.
func (g *grid) carryDown(row []dom.ID) []dom.ID {
	for len(row) < maxColumns && g.busy[len(row)] > len(g.rows) {
		row = append(row, g.above[len(row)])
	}
	return row
}
