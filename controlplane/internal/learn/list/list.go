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
	"github.com/trawl/trawl/shared/workflow"
)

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
	// shared holds the column of each value that was sought on the whole page.
	shared map[string]*column
}

// FromExamples returns the list of which the examples are rows. Some of many examples may be gone from the page.
// Missing names the columns that the list does not give. If the examples are no rows of a list, ok is false, and
// missing names the columns that are nowhere on the page.
func FromExamples(doc *workflow.Document, examples []draft.Example) (l draft.List, missing []string, ok bool) {
	examples = withoutRepeats(examples)
	p := &page{doc: doc, index: spot.NewIndex(doc), given: len(examples), byTag: map[string][]*html.Node{}, outlines: map[*html.Node]outline{}, shared: map[string]*column{}}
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
	best := p.bestPlan()
	if best == nil || p.stopped() {
		return l, p.nowhere(), false
	}
	items, extra, ok := p.itemSelector(best.guess, best.rows, best.columns)
	if !ok {
		return l, p.nowhere(), false
	}
	best, items = p.withOtherTags(best, items)
	l.Items, l.Doubts = items.Field, p.doubts(best.guess, best.columns, best.rows, items, extra)
	l.Key, l.Link = p.key(best.columns, best.rows), p.link(best.guess, best.columns, best.rows)
	missing = slices.Clone(p.names)
	for _, c := range best.columns {
		p.joinPieces(best, c)
		l.Columns, missing = append(l.Columns, c.Column), slices.DeleteFunc(missing, func(name string) bool { return name == c.Name })
	}
	return l, missing, true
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
