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
	best := p.bestPlan()
	if best == nil || p.stopped() {
		return l, p.nowhere(), false
	}
	items, extra, ok := p.itemSelector(best.guess, best.rows, best.columns)
	if !ok {
		return l, p.nowhere(), false
	}
	l.Items, l.Doubts = items.Field, p.doubts(best.guess, best.columns, best.rows, items, extra)
	l.Key, l.Link = p.key(best.columns, best.rows), p.link(best.guess, best.columns, best.rows)
	missing = slices.Clone(p.names)
	for _, c := range best.columns {
		l.Columns, missing = append(l.Columns, c.Column), slices.DeleteFunc(missing, func(name string) bool { return name == c.Name })
	}
	return l, missing, true
}

// plan is a guess that gives rows.
type plan struct {
	*guess
	columns []*column
	rows    []*html.Node
	// complete counts the rows that have every value of their own.
	complete int
}

// bestPlan returns the likeliest that has the most columns, or nil.
func (p *page) bestPlan() (best *plan) {
	guesses := p.guesses()
	for _, g := range guesses[:min(len(guesses), maxGuesses)] {
		next := p.plan(g)
		if next != nil && (best == nil || len(next.columns) > len(best.columns) && !slices.ContainsFunc(next.columns, (*column).isShared)) {
			best = next
		}
		if best != nil && len(best.columns) >= len(p.names)-len(p.nowhere()) {
			break
		}
	}
	if best == nil || best.complete == len(best.rows) && !slices.ContainsFunc(best.columns, (*column).isInPart) {
		return best
	}
	// What seemed to be more items may be parts of fewer, and their lookalikes.
	inner, tries := best.cases[0], 0
	for _, g := range guesses {
		if outer := g.cases[0]; tries == 2 || outer.item == inner.item || !p.holds(outer.item, inner.item) || len(g.peers) < best.complete || len(g.cases) < len(best.cases) {
			continue
		}
		tries++
		if next := p.plan(g); next != nil && len(next.columns) >= len(best.columns) && next.complete >= best.complete {
			return next
		}
	}
	return best
}

// plan returns nil unless a guess's elements read as rows.
func (p *page) plan(g *guess) *plan {
	pl := &plan{guess: g}
	for _, name := range p.names {
		if c := p.column(g, name); c != nil {
			pl.columns = append(pl.columns, c)
		}
	}
	if !slices.ContainsFunc(pl.columns, (*column).isOwn) {
		return nil
	}
	pl.rows, pl.complete = p.rows(g, pl.columns)
	if len(pl.rows) < 2 || len(g.cases) == 1 && p.isOwnPage(pl) {
		return nil
	}
	return pl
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
