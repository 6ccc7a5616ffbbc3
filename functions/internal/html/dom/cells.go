package dom

// This file makes each row of a table whole: with the labels of its icons, and the cells that reach down into it.

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"
)

const (
	maxColumns = 64
	// maxRepeated is the most text of a cell that is repeated. More, or many lines, is a part of a page's layout.
	maxRepeated = 300
	maxLabel    = 60
)

// grid follows the last group of rows in which a cell has spanned several.
type grid struct {
	group       ID
	row, column int
	// above holds, for each column, the cell that last spanned rows in it.
	above []spanning
	// repeated counts what has been added, which must stay in proportion to the document.
	repeated int
}

type spanning struct {
	// until is the first row that it does not reach.
	until int
	text  string
}

// Span returns how many rows or columns a cell covers, by the attribute of the given name.
func (t *Tree) Span(cell ID, name string) int {
	n, _ := strconv.ParseUint(t.Attr(cell, name), 10, 16) // what is no number spans one
	return max(int(n), 1)
}

// inGrid reports whether the open element is a row of the grid.
func (b *builder) inGrid() bool {
	return len(b.grid.above) > 0 && b.top().Tag == Tr && b.top().Parent == b.grid.group && !b.top().Hidden
}

// repeatCells adds to the open row the cells that reach down into its next columns.
func (b *builder) repeatCells() {
	g := &b.grid
	for ; g.column < len(g.above) && g.above[g.column].until > g.row; g.column++ {
		b.separate(word)
		b.cells++
		const nodeSize = 16
		if text := g.above[g.column].text; text != "" && g.repeated < len(b.doc)+4<<10 {
			g.repeated += len(text) + nodeSize
			b.add(Td, span{}, span{}).Role = Repeated
			cell := ID(len(b.Nodes) - 1)
			b.open = append(b.open, opened{id: cell})
			b.insert(text, 0)
			b.open = b.open[:len(b.open)-1]
			b.Nodes[cell].End, b.Nodes[cell].To = ID(len(b.Nodes)), int32(b.textEnd)
		}
	}
}

// endRow comes before the open row ends.
func (b *builder) endRow() {
	if b.inGrid() {
		b.repeatCells()
		b.grid.row, b.grid.column = b.grid.row+1, 0
	}
}

// endCell comes after a cell has ended.
func (b *builder) endCell(cell opened) {
	g, rows, columns := &b.grid, 1, 1
	if cell.spans {
		rows, columns = b.Span(cell.id, "rowspan"), min(b.Span(cell.id, "colspan"), maxColumns)
		b.cells += columns - 1
	}
	if row := b.top(); rows > 1 && row.Tag == Tr && !b.inGrid() && !b.options.literal {
		*g = grid{group: row.Parent, above: g.above[:0], repeated: g.repeated}
		for before, steps := b.Nodes[cell.id].Parent+1, 0; before < cell.id && steps < 2*maxColumns; before, steps = b.Nodes[before].End, steps+1 {
			if n := &b.Nodes[before]; !n.Hidden && (n.Tag == Td || n.Tag == Th) {
				g.column += b.Span(before, "colspan")
			}
		}
		g.above = append(g.above, make([]spanning, maxColumns)...)
	}
	if !b.inGrid() {
		return
	}
	for i := g.column; rows > 1 && i < min(g.column+columns, maxColumns); i++ {
		g.above[i] = spanning{until: g.row + rows}
		if text := b.laidOut(cell.id); i == g.column && len(text) <= maxRepeated && bytes.Count(text, []byte("\n")) < 2 {
			g.above[i].text = string(text)
		}
	}
	g.column += columns
}

// labelIcons gives the open cell, which has no text, the label of an icon in it. An icon in a link or
// a button names an action, and says nothing of the row.
func (b *builder) labelIcons(cell ID) {
	const reach = 12 // nodes
	for id, steps := cell+1, 0; int(id) < len(b.Nodes) && steps < reach; steps++ {
		n := &b.Nodes[id]
		if n.Hidden || n.Tag == A || n.Tag == Button || n.Tag == Table {
			id = n.End
			continue
		}
		if label := OneLine(b.iconLabel(id)); label != "" && len(label) <= maxLabel {
			for inner := id; inner < n.End; inner++ {
				b.Nodes[inner].Hidden = true
			}
			b.insert(label, 0)
			return
		}
		id++
	}
}

func (b *builder) iconLabel(id ID) string {
	switch n := &b.Nodes[id]; n.Tag {
	case Img:
		const largest = 40 // pixels
		width, err := strconv.Atoi(strings.TrimSuffix(b.Attr(id, "width"), "px"))
		source := b.Attr(id, "src")
		file := strings.ToLower(b.Attr(id, "class") + " " + source[max(len(source)-40, 0):])
		isIcon := err == nil && width > 1 && width <= largest ||
			err != nil && (strings.HasPrefix(source, "data:image/svg") || containsAny(file, "icon", "tick", "check", "cross", "/yes.", "/no.", ".svg"))
		// One that starts its row is a bullet or a logo.
		if isIcon && b.gap&line == 0 {
			return cmp.Or(b.Attr(id, "alt"), b.Attr(id, "aria-label"), b.Attr(id, "title"))
		}
	case SVG:
		if label := b.Attr(id, "aria-label"); label != "" || n.End == id+1 || b.Nodes[id+1].Tag != Title {
			return label
		}
		return b.written(id + 1)
	case I, Span, Div, Other:
		return cmp.Or(b.Attr(id, "aria-label"), b.Attr(id, "title"))
	}
	return ""
}
