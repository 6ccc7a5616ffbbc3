package label

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/shared/tree"
)

// maxHeaderRows is how many rows of one header are read.
const maxHeaderRows = 8

// findHeaders marks the rows that name columns. before gives the table that ends where this one begins, or nil.
func (t *table) findHeaders(before func() *table) {
	var first *row
	names := map[string]bool{}
	inBody, hasTh := false, false
	for _, r := range t.rows {
		if len(r.cells) == 0 || r.isBanner() && r.node.Parent.DataAtom != atom.Thead {
			continue
		}
		if first == nil {
			first = r
		}
		hasTh = hasTh || slices.ContainsFunc(r.cells, isTh)
		inHead := r.node.Parent.DataAtom == atom.Thead
		inBody = inBody || !inHead && first.node.Parent.DataAtom == atom.Thead
		r.header = inHead || r.isAllTh(!inBody) && (!inBody || r.namesColumns(names))
		if inBody = inBody || !r.header; !inBody {
			for _, c := range r.cells {
				names[keyOf(textOf(c.node).text)] = true
			}
		}
	}
	if first == nil || len(names) > 0 {
		return
	}
	if t.inherited = first.continues(before()); t.inherited == nil && !hasTh && first.index+1 < len(t.rows) {
		t.guessHeader(first)
	}
}

func isTh(c cell) bool { return c.node.DataAtom == atom.Th }

// isAllTh reports whether the row's only td are blank ones: a corner, or at the top any beside two th.
// A label with a blank value is thus no header.
func (r *row) isAllTh(atTop bool) bool {
	adjacent, blankAfter := false, false
	for i, c := range r.cells {
		switch {
		case isTh(c) && tree.Attr(c.node, "scope") == "row":
			return false
		case isTh(c):
			adjacent = adjacent || i > 0 && isTh(r.cells[i-1])
		case !textOf(c.node).isBlank():
			return false
		default:
			blankAfter = blankAfter || i > 0
		}
	}
	if blankAfter {
		return atTop && adjacent
	}
	return adjacent || isTh(r.cells[len(r.cells)-1]) && (atTop || len(r.cells) == 1)
}

// namesColumns tells a header that is repeated or new, further down, from a row of totals.
func (r *row) namesColumns(names map[string]bool) bool {
	known, digits := 0, false
	for _, c := range r.cells {
		text := textOf(c.node).text
		if digits = digits || hasDigit(text); text != "" && names[keyOf(text)] {
			known++
		}
	}
	isLast := r.index+1 == len(r.table.rows) || r.node.Parent.DataAtom == atom.Tfoot
	return known*2 > len(r.cells) || !digits && !isLast && (len(r.cells) > 1 || r.table.width == 1)
}

// guessHeader makes a first row of td the header, unless its colons or its bold type show labels and values.
func (t *table) guessHeader(first *row) {
	bold, colons, filled, valueDigits := 0, 0, 0, false
	for i, c := range first.cells {
		text := textOf(c.node)
		if text.isBlank() {
			continue
		}
		filled++
		if isBold(c.node) {
			bold++
		}
		if hasColon(text.text) {
			colons++
		}
		valueDigits = valueDigits || i == 1 && hasDigit(text.text)
	}
	if colons > 0 && (colons < filled || filled == 1) || bold > 0 && bold*2 <= filled {
		return
	}
	first.header, t.guessed = true, true
	numbered := !slices.ContainsFunc(t.rows[first.index+1:], func(r *row) bool {
		return len(r.cells) > 0 && !hasDigit(textOf(r.cells[0].node).text)
	})
	if (bold < 2 || bold < filled) && !numbered && (t.width == 2 || t.width%2 == 0 && valueDigits) {
		t.pairs = map[string]bool{}
		for i := 0; i < len(first.cells); i += 2 {
			t.pairs[keyOf(textOf(first.cells[i].node).text)] = true
		}
	}
}

func isBold(cell *html.Node) bool {
	for n := range cell.Descendants() {
		if n.Type == html.TextNode && !isFiller(n) {
			return false
		}
		if n.DataAtom == atom.B || n.DataAtom == atom.Strong {
			return true
		}
	}
	return false
}

// named returns the leftmost cell of a header that has a label. One under others also goes by their
// words and its own together, as "Yield 2024".
func named(header []*row, key string) (first cell, found bool) {
	type title struct {
		cell
		path shortText
	}
	var above []title
	for _, r := range header[max(len(header)-maxHeaderRows, 0):] {
		if r.isBanner() {
			continue
		}
		var titles []title
		for _, c := range r.cells[:min(len(r.cells), maxWidth)] {
			text := textOf(c.node)
			path := text
			for _, outer := range slices.Backward(above) {
				if outer.overlaps(c) {
					path = outer.path.join(text)
					break
				}
			}
			if (!found || c.from < first.from) && (text.is(key) || path.is(key)) {
				first, found = c, true
			}
			titles = append(titles, title{c, path})
		}
		above = append(above, titles...)
	}
	return first, found
}
