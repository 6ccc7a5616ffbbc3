// Package list learns how to read a page's items from some of their rows.
//
// It finds where the examples' values stand, takes the repeated element around them for the item, fits a field
// to each column, and then writes a selector for just those elements that read as rows. It tries a bounded
// number of each, so its time is in proportion to the page.
package list

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/spot"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/workflow"
)

// maxGuesses is how many kinds of element are tried as the item.
const maxGuesses = 5

// page is a document, and where the examples' values are in it.
type page struct {
	doc   *workflow.Document
	index *spot.Index
	// names are the columns', in the user's order.
	names []string
	// examples are some of those that are on the page, and given counts them all.
	examples []*example
	given    int
	byTag    map[string][]*html.Node
	outlines map[*html.Node]outline
}

// FromExamples returns the list of which the examples are rows. Some of many examples may be gone from the page.
// Missing names the columns that the list does not give. If the examples are no rows of a list, ok is false, and
// missing names the columns that are nowhere on the page.
func FromExamples(doc *workflow.Document, examples []draft.Example) (l draft.List, missing []string, ok bool) {
	p := &page{doc: doc, index: spot.NewIndex(doc), given: len(examples), byTag: map[string][]*html.Node{}, outlines: map[*html.Node]outline{}}
	for _, e := range examples {
		for _, cell := range e {
			if !slices.Contains(p.names, cell.Name) {
				p.names = append(p.names, cell.Name)
			}
		}
	}
	if doc.Root == nil {
		return l, p.names, false
	}
	for n := range doc.Root.Descendants() {
		if n.Type == html.ElementNode {
			p.byTag[n.Data] = append(p.byTag[n.Data], n)
		}
	}
	p.examples = p.locate(examples)
	guesses := p.guesses()
	for _, g := range guesses[:min(len(guesses), maxGuesses)] {
		found, works := p.build(g)
		if works && (!ok || len(found.Columns) > len(l.Columns) && !slices.ContainsFunc(found.Columns, isShared)) {
			l, ok = found, true
		}
		if p.stopped() {
			return draft.List{}, nil, false
		} else if ok && len(l.Columns) >= len(p.names)-len(p.nowhere()) {
			break
		}
	}
	if !ok {
		return l, p.nowhere(), false
	}
	return l, slices.DeleteFunc(slices.Clone(p.names), func(name string) bool {
		return slices.ContainsFunc(l.Columns, func(c draft.Column) bool { return c.Name == name })
	}), true
}

func isShared(c draft.Column) bool { return c.Shared }

// build returns the list whose items are of a guess's kind, if they read as rows.
func (p *page) build(g *guess) (l draft.List, ok bool) {
	var columns []*column
	for _, name := range p.names {
		if c := p.column(g, name); c != nil {
			columns = append(columns, c)
		}
	}
	if !slices.ContainsFunc(columns, (*column).isOwn) {
		return l, false
	}
	rows := p.rows(g, columns)
	if len(rows) < 2 || len(g.cases) == 1 && p.isOwnPage(g, columns, rows) {
		return l, false
	}
	items, extra, ok := p.itemSelector(g, rows, columns)
	if !ok {
		return l, false
	}
	l.Items, l.Doubts = items.Field, p.doubts(g, columns, rows, items, extra)
	l.Key, l.Link = p.key(columns, rows), p.link(g, columns, rows)
	for _, c := range columns {
		l.Columns = append(l.Columns, c.Column)
	}
	return l, true
}

func (p *page) stopped() bool {
	select {
	case <-p.doc.Stop:
		return true
	default:
		return false
	}
}

// holds reports whether inner is outer, or is within it.
func (p *page) holds(outer, inner *html.Node) bool {
	first, end := p.index.Place(outer)
	at, _ := p.index.Place(inner)
	return first <= at && at < end
}

func (p *page) place(n *html.Node) int {
	at, _ := p.index.Place(n)
	return at
}

// size counts an element and those within it.
func (p *page) size(n *html.Node) int {
	first, end := p.index.Place(n)
	return end - first
}

// spread returns at most count of some things, evenly from the first to the last.
func spread[T any](all []T, count int) []T {
	if len(all) <= count {
		return all
	}
	some := make([]T, count)
	for i := range some {
		some[i] = all[i*(len(all)-1)/(count-1)]
	}
	return some
}

func setOf(nodes []*html.Node) map[*html.Node]bool {
	set := make(map[*html.Node]bool, len(nodes))
	for _, n := range nodes {
		set[n] = true
	}
	return set
}

func attribute(n *html.Node, name string) string {
	value, _ := field.Attribute(n, name)
	return value
}
