package spot

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/number"
)

const (
	// maxText is the most bytes around a value that a regex is to cut away.
	maxText = 4000
	// maxTried is the most elements that are read for one value, of each way in which they may hold it.
	maxTried = 400
)

// Spot is a place that gives a value.
type Spot struct {
	Node *html.Node
	// Shape has only the keys that take, cut and convert.
	Shape config.Field
	// Cost is under 1 where the value is all of an element's text or link, and grows with the work of getting it.
	Cost float64
}

// Find returns the places of a scalar, the cheapest first and then in the page's order. Each is the innermost
// element that has the value, so those around it may give it too. Of very many places it returns the first.
func (x *Index) Find(cell draft.Cell) []Spot { return x.FindIn(x.doc.Root, cell) }

// FindIn is Find within one element. Its time depends on that element, and not on the page.
func (x *Index) FindIn(scope *html.Node, cell draft.Cell) []Spot {
	w := wantOf(cell)
	place, ok := x.places[scope]
	if !ok || w.folded == "" {
		return nil
	}
	places := x.candidates(place, w)
	slices.Sort(places)
	var spots []Spot
	tried := trials{}
	// From the last, so that an element comes after those within it.
	inner := len(x.elements)
	for _, place := range slices.Backward(slices.Compact(places)) {
		if x.stopped() {
			return nil
		}
		e := x.elements[place]
		best, ok := tried.best(x.doc, e.node, w, inner < e.end)
		if !ok {
			continue
		} else if best.shape.Attribute == "" {
			inner = place
		}
		spots = append(spots, Spot{e.node, best.shape, best.cost})
	}
	slices.Reverse(spots)
	slices.SortStableFunc(spots, func(a, b Spot) int { return cmp.Compare(a.Cost, b.Cost) })
	return spots
}

func (x *Index) candidates(scope int, w want) (all []int) {
	add := func(places []int) { all = append(all, places[:min(len(places), maxTried)]...) }
	// addShortest keeps the elements in which the value has the least around it.
	addShortest := func(places []int) {
		if len(places) > maxTried {
			places = slices.Clone(places)
			slices.SortStableFunc(places, func(a, b int) int { return len(x.textAt(a)) - len(x.textAt(b)) })
		}
		add(places)
	}
	whole, part := x.withText(scope, w.folded)
	add(whole)
	addShortest(part)
	add(x.withValue(scope, w.folded))
	if w.isLink {
		add(x.withLink(scope, w))
	}
	if w.layout != "" {
		add(x.withDate(scope, w))
	}
	if w.number != nil {
		addShortest(x.withFigure(scope, figureKey(digitsOf(w.text))))
	}
	switch {
	case w.truth != nil:
		add(x.withFewWords(scope, func(text string) bool { is, err := number.Boolean(text); return err == nil && is == *w.truth }))
	case w.number != nil && w.number.Sign() == 0:
		prices := number.NewReader(number.Settings{}, nil, nil)
		add(x.withFewWords(scope, func(text string) bool { price, _ := prices.Price(text); return price == "0" }))
	case w.isCurrency():
		add(x.withFewWords(scope, func(text string) bool { return number.FirstAmount(text).Sign != "" }))
	}
	return all
}

func (w want) isCurrency() bool {
	return len(w.text) == 3 && w.text == strings.ToUpper(w.text) && number.IsCurrencyCode(w.text)
}

// Nearest returns the text on the page that is most like a value, or "" if none is like it at all.
func (x *Index) Nearest(cell draft.Cell) string {
	if list, ok := cell.Value.([]any); ok && len(list) > 0 {
		lost := slices.IndexFunc(list, func(value any) bool { return x.Find(draft.Cell{Value: value, Typed: cell.Typed}) == nil })
		cell.Value = list[max(lost, 0)]
	}
	w := wantOf(cell)
	pairs := map[string]int{}
	for i := range len(w.folded) - 1 {
		pairs[w.folded[i:i+2]]++
	}
	var nearest *html.Node
	best, used := 0.0, map[string]int{}
	for place, e := range x.elements {
		text := x.textAt(place)
		if text == "" || len(text) > 4*len(w.folded)+maxFigure || e.end > place+1 && len(x.textAt(place+1)) == len(text) {
			continue
		}
		clear(used)
		shared := 0
		for i := range len(text) - 1 {
			if pair := text[i : i+2]; used[pair] < pairs[pair] {
				used[pair]++
				shared++
			}
		}
		if score := float64(shared) / float64(len(text)+len(w.folded)); score > best {
			nearest, best = e.node, score
		}
	}
	if nearest == nil {
		return ""
	}
	return field.VisibleText(nearest, false)
}
