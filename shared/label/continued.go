package label

// This file finds the header of a table that has none, in the table that it continues.

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// tableBefore returns the table that ends where element begins, with no words between them, or nil.
func tableBefore(element *html.Node) *html.Node {
	const maxSteps = 64
	for child := range element.ChildNodes() {
		if child.DataAtom == atom.Caption && !textOf(child).isBlank() {
			return nil
		}
	}
	n, outer := element.PrevSibling, element.Parent
	for range maxSteps {
		switch {
		case n == nil && outer == nil:
			return nil
		case n == nil:
			n, outer = outer.PrevSibling, outer.Parent
		case isUnread(n) || textOf(n).isBlank():
			n = n.PrevSibling
		case n.DataAtom == atom.Table:
			return n
		case n.Type == html.TextNode:
			return nil
		default:
			n, outer = n.LastChild, n
		}
	}
	return nil
}

// continues returns the header of the table before, if r, the first row of its own table, is more of that one's data.
func (r *row) continues(before *table) []*row {
	const maxSamples = 8
	if before == nil || before.pairs != nil || r.table.width < 2 {
		return nil
	}
	header, data := before.lastSection()
	if !slices.ContainsFunc(header, func(h *row) bool { return !h.isBanner() }) {
		return nil
	}
	last := header[len(header)-1].cells
	for _, c := range r.cells[:min(len(r.cells), maxWidth)] {
		text := textOf(c.node)
		repeats := c.from < len(last) && text.is(keyOf(textOf(last[c.from].node).text))
		if repeats || hasColon(text.text) {
			return nil
		}
	}
	agrees := before.width == r.table.width
	if len(data) > 0 {
		agrees = agrees && slices.ContainsFunc(data[max(len(data)-maxSamples, 0):], r.resembles)
	} else {
		// A header above a scrolling body may end in a blank cell, as wide as the scroll bar.
		agrees = agrees || before.width == r.table.width+1 && textOf(last[len(last)-1].node).isBlank()
		agrees = agrees && slices.ContainsFunc(r.cells, func(c cell) bool { return !isBold(c.node) }) && (r.table.width > 2 || !isTh(r.cells[0]))
	}
	if !agrees {
		return nil
	}
	return header
}

// lastSection returns the header that holds at the table's end, and the rows under it.
func (t *table) lastSection() (header, data []*row) {
	header = t.inherited
	for i, r := range t.rows {
		switch {
		case !r.header && len(r.cells) > 0 && !r.isBanner():
			data = append(data, r)
		case r.header && i > 0 && t.rows[i-1].header:
			header = append(header, r)
		case r.header:
			header, data = []*row{r}, nil
		}
	}
	return header, data
}

// resembles reports whether two rows have the same columns, with bold type and digits in the same ones.
func (r *row) resembles(other *row) bool {
	return slices.EqualFunc(r.cells, other.cells, func(a, b cell) bool {
		x, y := textOf(a.node), textOf(b.node)
		return a.from == b.from && isTh(a) == isTh(b) &&
			(x.text == "" || y.text == "" || hasDigit(x.text) == hasDigit(y.text) && isBold(a.node) == isBold(b.node))
	})
}
