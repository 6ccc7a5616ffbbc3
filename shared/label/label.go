// Package label finds a page's values by the words that a reader sees beside or above them.
//
// A label matches whole, whatever its case, white space, closing colon or star, sort arrows and
// footnote marks. A search takes time in proportion to its scope, once the scope's table is laid out.
package label

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Finder searches one document, which must not change meanwhile. It is not safe for concurrent use.
type Finder struct {
	tables map[*html.Node]*table
	rows   map[*html.Node]*row
	ids    map[string]*html.Node
}

// NewFinder returns a Finder for one document.
func NewFinder() *Finder {
	return &Finder{tables: map[*html.Node]*table{}, rows: map[*html.Node]*row{}}
}

// Find returns the elements that hold a label's values, in document order. A value that is no element
// of its own, or is a form control's, comes in a detached element. The first of these that exists counts:
//
//  1. values beside the label in scope, where markup or a colon shows it to be a label;
//  2. the cells under that column header, in the rows that scope holds or is in;
//  3. what follows an element in scope that has just those words.
func (f *Finder) Find(label string, scope *html.Node) []*html.Node {
	return slices.Concat(f.find(label, scope)...)
}

// FindFirst is Find for a single value. It returns only the elements of the label's first place, or of
// a column's first row, so that a blank there is not filled with another's value.
func (f *Finder) FindFirst(label string, scope *html.Node) []*html.Node {
	found := f.find(label, scope)
	if len(found) == 0 {
		return nil
	}
	return slices.Clone(found[0])
}

func (f *Finder) find(label string, scope *html.Node) places {
	s := search{Finder: f, key: keyOf(label), scope: scope}
	if s.key == "" || scope == nil {
		return nil
	}
	s.walk(scope)
	if len(s.marked) > 0 {
		return s.marked
	}
	for n := scope.Parent; n != nil && len(s.cells) == 0; n = n.Parent {
		if r := f.row(n); r != nil {
			s.cells.add(r.under(s.key)...)
		}
	}
	if len(s.cells) > 0 {
		return s.cells
	}
	return s.unmarked
}

// places holds the values of each place where a label stands, or of each row under it.
type places [][]*html.Node

func (p *places) add(values ...*html.Node) {
	if len(values) > 0 {
		*p = append(*p, values)
	}
}

// search is one call of Find, with its three kinds of result.
type search struct {
	*Finder
	key   string
	scope *html.Node

	marked, cells, unmarked places
}

// walk returns n's text as a label, and whether that is the label and has been dealt with.
func (s *search) walk(n *html.Node) (text shortText, matched bool) {
	switch {
	case n.Type == html.TextNode:
		text = text.plus(n.Data)
		if matched = text.is(s.key); matched {
			s.beside(n, hasColon(n.Data))
		} else {
			s.inText(n)
		}
		return text, matched
	case n != s.scope && isUnread(n):
		return text, false
	}
	// A first row of td that may as well be a label and its value is a header only to a single row.
	if r := s.row(n); r != nil && (n == s.scope || !r.table.pairs[s.key]) {
		s.cells.add(r.under(s.key)...)
	}
	for child := range n.ChildNodes() {
		inner, found := s.walk(child)
		if !isMark(child) {
			text, matched = text.join(inner), matched || found
		}
	}
	if !matched && n != s.scope && text.is(s.key) {
		s.beside(n, hasColon(text.text))
		matched = true
	}
	return text, matched
}

// beside adds the value of the label n.
func (s *search) beside(n *html.Node, colon bool) {
	// The label may be only a part of an element's words, or be wrapped in the element that has the value beside it.
	for outer := n; outer != s.scope && textOf(outer).is(s.key); outer = outer.Parent {
		switch outer.DataAtom {
		case atom.Td, atom.Th:
			if s.besideCell(outer, colon) {
				return
			}
		case atom.Dt:
			s.marked.add(definitions(outer)...)
			return
		case atom.Label:
			if control := s.control(outer); control != nil {
				s.marked.add(controlValues(control)...)
				return
			}
			colon = true
		}
	}
	linked := false
	for ; n != s.scope && !isCell(n) && textOf(n).is(s.key); n = n.Parent {
		linked = linked || n.DataAtom == atom.A || n.DataAtom == atom.Button || n.DataAtom == atom.Option
		colon = colon || colonFollows(n)
		if !colon && (linked || followsWords(n) || isWithinValue(n)) { // a menu's entry, or a word in a sentence
			return
		}
		switch value := following(n, colon); {
		case value == nil:
			continue
		case isControl(value):
			s.marked.add(controlValues(value)...)
		case colon:
			s.marked.add(value)
		case !isTitle(n.Parent): // or else these words only begin a longer label
			s.unmarked.add(value)
		}
		return
	}
	if colon && !linked && n != s.scope {
		s.marked.add(holder(nil))
	}
}

// besideCell adds the value of a cell that is the label, and reports whether the cell settles the matter.
func (s *search) besideCell(cell *html.Node, colon bool) bool {
	r := s.row(cell.Parent)
	if r == nil {
		return false
	}
	isHeader := r.header && (cell.Parent == s.scope || !r.table.pairs[s.key])
	isData := !r.header && cell.DataAtom == atom.Td && !colon && !r.table.guessed && len(r.under(s.key)) > 0
	if isHeader || isData {
		return true
	}
	var values []*html.Node
	for _, value := range r.after(cell) {
		if control := soleControl(value); control != nil {
			values = append(values, controlValues(control)...)
		} else {
			values = append(values, value)
		}
	}
	s.marked.add(values...)
	return len(values) > 0
}

// definitions returns the dd elements of a term, or a blank. Terms may share a dd in HTML, but
// that looks just like a term whose value was left out.
func definitions(term *html.Node) (values []*html.Node) {
	for n := term.NextSibling; n != nil && n.DataAtom != atom.Dt; n = n.NextSibling {
		if n.DataAtom == atom.Dd {
			values = append(values, n)
		}
	}
	if len(values) == 0 {
		return []*html.Node{holder(nil)}
	}
	return values
}
