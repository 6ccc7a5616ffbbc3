// Package fit chooses a column's field. Of the places where its value stands, and the selectors for
// each, it takes the one that is likeliest to be right on other pages or items.
//
// Whatever it returns has been run on every case. It tries a bounded number of fields.
package fit

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/few"
	"github.com/trawl/trawl/controlplane/internal/learn/locate"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/workflow"
)

const (
	// Fields are written from maxSeeds cases, which are sought among maxSought.
	maxSeeds, maxSought = 3, 12
	maxTrials           = 240
	maxFinalists        = 24
	// margin is how much more than the best so far an option may cost before it is tried, and still be worth trying.
	margin = 1.0
)

// Case is an item or a page, and the value that the field must give there. With no value it must give none.
type Case struct {
	Doc *workflow.Document
	// Scope is the item, or nil for the page.
	Scope *html.Node
	Want  draft.Cell
	// Row, if set, is the whole example. Of several places on a page, the one among its other values is preferred.
	Row draft.Example
}

// Scope is an item or a page whose value is not known. A nil Node is the page.
type Scope struct {
	Doc  *workflow.Document
	Node *html.Node
}

// option is a field that may be the one.
type option struct {
	field config.Field
	// cost is all that speaks against it, and locatorCost the selector's part of that.
	cost, locatorCost float64
	// place is the element that it was written for, or the first of them.
	place *html.Node
	// order is the number of that element in its page.
	order int
	// standby is set if it is named for the column and stands in the body of the page, so that it may stand in for another.
	standby bool
	// extra counts the elements that it gives beyond those of the wanted lists, and the lists that it gives in another order.
	extra int
	// elsewhere is what it gives in the other scopes.
	elsewhere []any
}

// Column returns the best field that gives every case its value, and something alike in the others.
// If no field gives just the elements of a wanted list, it takes one that gives more or has another order, with a Doubt.
func Column(cases []Case, others []Scope) (draft.Column, bool) { return Most(cases, others, 0) }

// Most is Column for a field that may be wrong in a share of the cases, from 0 to 1. Fewer misses are preferred.
func Most(cases []Case, others []Scope, misses float64) (draft.Column, bool) {
	cases = slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return c.Doc.Root == nil })
	var filled []Case
	for i := range cases {
		if cases[i].Scope = cmp.Or(cases[i].Scope, cases[i].Doc.Root); !isEmpty(cases[i].Want.Value) {
			filled = append(filled, cases[i])
		}
	}
	if len(filled) == 0 {
		return draft.Column{}, false
	}
	t := trial{cases: cases, filled: filled, others: few.Spread(others, maxOthers), everyOther: others, allowed: int(misses * float64(len(cases)))}
	all := options(filled)
	finalists := t.finalists(all)
	if len(finalists) == 0 || stopped(filled[0].Doc) {
		return draft.Column{}, false
	}
	best := finalists[0]
	if len(cases) == 1 && len(others) == 0 && cases[0].Scope == cases[0].Doc.Root {
		best.field = t.widened(best, all)
	}
	return draft.Column{Name: filled[0].Want.Name, Field: best.field, Doubt: doubt(finalists)}, true
}

// options returns the fields that a few of the cases suggest, the cheapest first.
func options(filled []Case) (all []option) {
	seeds := 0
	for _, c := range few.Spread(filled, maxSought) {
		if seeds == maxSeeds || stopped(c.Doc) {
			break
		}
		s := newSurvey(c)
		write := s.scalarOptions
		if _, ok := c.Want.Value.([]any); ok {
			write = s.listOptions
		}
		if found := write(c.Want); len(found) > 0 {
			all, seeds = append(all, found...), seeds+1
		}
	}
	slices.SortStableFunc(all, byCost)
	return all
}

func byCost(a, b option) int {
	return cmp.Or(cmp.Compare(a.extra, b.extra), cmp.Compare(a.cost, b.cost))
}

func doubt(finalists []option) string {
	best := finalists[0]
	switch {
	case best.extra > 0:
		return "It gives more values than the example has, or gives them in another order."
	case best.field.Label != "" && best.locatorCost >= locate.BareLabel && !slices.ContainsFunc(best.elsewhere, field.IsFilled):
		return fmt.Sprintf("It is found by the words before it, %q, which may be no label.", best.field.Label)
	case best.locatorCost >= locate.Weak:
		return "It is found by its position, or by names that mean little, so it may be wrong where the layout differs."
	}
	for _, rival := range finalists[1:] {
		if rival.place != best.place && rival.cost < best.cost+0.5 && disagree(best.elsewhere, rival.elsewhere) {
			return "The value also stands at " + cmp.Or(rival.field.Selector, rival.field.XPath, rival.field.Label, "the item itself") +
				", which gives other values elsewhere. Another example would settle it."
		}
	}
	return ""
}

func stopped(doc *workflow.Document) bool {
	select {
	case <-doc.Stop:
		return true
	default:
		return false
	}
}

// shaped returns a locator's field with a shape.
func shaped(locator, shape config.Field) config.Field {
	shape.Selector, shape.XPath, shape.Label = locator.Selector, locator.XPath, locator.Label
	return shape
}
