package fit

// This file writes the options for a list of values.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/few"
	"github.com/trawl/trawl/controlplane/internal/learn/locate"
	"github.com/trawl/trawl/controlplane/internal/learn/spot"
	"github.com/trawl/trawl/shared/field"
)

const (
	maxElements = 48
	maxRuns     = 4
	// costNoEntry is for markup within a list's entry. Elsewhere an entry may have several such elements, or none.
	costNoEntry = 2.0
	// costSplit is for cutting one text into a list, which elements of their own would do better.
	costSplit = 1.5
)

// separators stand between the values of a list that is one text.
var separators = []string{",", ";", "|", "/", "·", "•"}

func (s *survey) listOptions(want draft.Cell) (all []option) {
	wanted := withoutBlanks(want.Value.([]any))
	var spots [][]spot.Spot
	for _, value := range few.Spread(wanted, maxElements) {
		found := nearBest(s.spots(element(want, value)))
		if len(found) == 0 {
			return s.splitOptions(want, wanted)
		}
		slices.SortStableFunc(found, func(a, b spot.Spot) int { return s.extents[a.Node].first - s.extents[b.Node].first })
		spots = append(spots, found)
	}
	runs := s.runs(spots)
	if len(runs) == 0 {
		runs = [][]spot.Spot{s.cluster(spots)}
	}
	places := make([]*html.Node, len(runs))
	for i, run := range runs {
		places[i] = run[len(run)/2].Node
	}
	for i, cost := range s.placeCosts(places) {
		dearest := slices.MaxFunc(runs[i], func(a, b spot.Spot) int { return cmp.Compare(a.Cost, b.Cost) })
		if isHidden(dearest) {
			cost += costHidden
		}
		shape := dearest.Shape
		shape.Type = "array"
		for _, targets := range s.levels(runs[i]) {
			cost := cost
			if targets[0] != s.Scope && isWithinEntry(targets[0]) {
				cost += costNoEntry
			}
			for _, c := range locate.ListProposals(s.Doc, s.Scope, targets...) {
				all = append(all, option{field: shaped(c.Field, shape), place: places[i], locatorCost: c.Cost, cost: cost + dearest.Cost + s.wordingCost(c)})
			}
		}
	}
	return append(all, s.splitOptions(want, wanted)...)
}

// isWithinEntry reports whether n is a paragraph in a list's entry, or nameless styling around all of an entry's text.
func isWithinEntry(n *html.Node) bool {
	if n.Data == "p" {
		return n.Parent.Data == "li"
	}
	class, _ := field.Attribute(n, "class")
	return class == "" && slices.Contains([]string{"span", "font"}, n.Data) && (n.Parent.Data == "li" || n.Parent.Data == "p") && soleChild(n.Parent) == n
}

// runs returns the stretches of the page that have a spot for each value in turn. Each is as short as it can be.
func (s *survey) runs(spots [][]spot.Spot) (runs [][]spot.Spot) {
	for from := -1; len(runs) < maxRuns; {
		run := make([]spot.Spot, len(spots))
		for i, found := range spots {
			next := slices.IndexFunc(found, func(at spot.Spot) bool { return s.extents[at.Node].first > from })
			if next < 0 {
				return runs
			}
			run[i], from = found[next], s.extents[found[next].Node].last
		}
		for i := len(run) - 2; i >= 0; i-- {
			for _, at := range spots[i] {
				if e := s.extents[at.Node]; e.first > s.extents[run[i].Node].last && e.last < s.extents[run[i+1].Node].first {
					run[i] = at
				}
			}
		}
		runs = append(runs, run)
	}
	return runs
}

// cluster returns a spot for each value in the page's order, for values that were given in another.
// They are those nearest to the value that stands in the fewest places.
func (s *survey) cluster(spots [][]spot.Spot) (run []spot.Spot) {
	order := func(at spot.Spot) int { return s.extents[at.Node].first }
	centre := order(slices.MinFunc(spots, func(a, b []spot.Spot) int { return len(a) - len(b) })[0])
	distance := func(at spot.Spot) int { return max(order(at)-centre, centre-order(at)) }
	for _, found := range spots {
		run = append(run, slices.MinFunc(found, func(a, b spot.Spot) int { return distance(a) - distance(b) }))
	}
	slices.SortStableFunc(run, func(a, b spot.Spot) int { return order(a) - order(b) })
	return run
}

// levels returns the sets of elements that could stand for a run, since a value may be in several wrappers, and not each in the same.
func (s *survey) levels(run []spot.Spot) (levels [][]*html.Node) {
	layers := make([][]*html.Node, len(run))
	for i, at := range run {
		if layers[i] = []*html.Node{at.Node}; at.Shape.Attribute == "" {
			layers[i] = s.layers(at.Node)
		}
	}
	if len(run) == 1 { // what is around a list's only entry may be the list itself
		entry := slices.IndexFunc(layers[0], func(n *html.Node) bool { return n.Data == "li" })
		if entry < 0 {
			entry = slices.IndexFunc(layers[0], func(n *html.Node) bool { return n.Data == "p" })
		}
		return [][]*html.Node{{layers[0][max(entry, 0)]}}
	}
	for _, model := range slices.Concat(layers[len(run)/2], layers[len(run)-1]) {
		for _, outermost := range []bool{true, false} {
			level := make([]*html.Node, len(run))
			for i, own := range layers {
				level[i] = likest(own, model, outermost)
			}
			if !slices.ContainsFunc(levels, func(known []*html.Node) bool { return slices.Equal(known, level) }) {
				levels = append(levels, level)
			}
		}
	}
	return levels
}

// likest returns the layer that has the model's tag and class, or else its tag, or else the one at an end.
func likest(layers []*html.Node, model *html.Node, outermost bool) *html.Node {
	class, _ := field.Attribute(model, "class")
	likeness := func(n *html.Node) int {
		if own, _ := field.Attribute(n, "class"); n.Data != model.Data {
			return 0
		} else if own != class {
			return 1
		}
		return 2
	}
	if outermost {
		layers = slices.Clone(layers)
		slices.Reverse(layers)
	}
	return slices.MaxFunc(layers, func(a, b *html.Node) int { return likeness(a) - likeness(b) })
}

// splitOptions returns those that cut the list out of one text, such as "red, green".
func (s *survey) splitOptions(want draft.Cell, wanted []any) (all []option) {
	var texts []string
	for _, value := range wanted {
		if text, ok := value.(string); ok {
			texts = append(texts, text)
		}
	}
	if len(texts) < 2 || len(texts) < len(wanted) || len(texts) > maxElements {
		return nil
	}
	for _, separator := range separators {
		for _, between := range []string{separator + " ", " " + separator + " ", separator} {
			found := s.scalarOptions(draft.Cell{Name: want.Name, Value: strings.Join(texts, between), Typed: true})
			for _, o := range found {
				o.field.Expr, o.cost = fmt.Sprintf("map(split(value, %q), trim(#))", separator), o.cost+costSplit
				all = append(all, o)
			}
			if len(found) > 0 {
				return all
			}
		}
	}
	return nil
}
