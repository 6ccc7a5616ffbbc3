package fit

// This file runs the options on the cases.

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/few"
	"github.com/trawl/trawl/controlplane/internal/learn/locate"
	"github.com/trawl/trawl/controlplane/internal/learn/spot"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/field"
)

const (
	// batch is how many items are read together, so that one value may show how the others are written.
	batch = 32
	// maxReshapes is how often a shape is sought that suits several cases, where that of one did not.
	maxReshapes = 16
	// maxSurplus is how many elements a list may have beyond the wanted ones, for each of those.
	maxSurplus = 4
	// costAllMissed is what it would cost to miss every case.
	costAllMissed = 40.0
)

// trial is one choice of a field.
type trial struct {
	// filled is those of the cases that want a value.
	cases, filled []Case
	// others is a few of everyOther.
	others, everyOther []Scope
	// allowed is how many cases a field may miss.
	allowed  int
	reshapes int
}

// finalists returns the options that pass, the best first. Trying one can only add to its cost.
func (t *trial) finalists(options []option) (passed []option) {
	tried, perPlace := map[string]bool{}, map[*html.Node]int{}
	exact := 0
	for _, o := range options {
		if len(tried) >= maxTrials || exact == maxFinalists || stopped(t.cases[0].Doc) ||
			exact > 0 && o.cost > slices.MinFunc(passed, byCost).cost+margin {
			break
		}
		// The last resorts always get their turn.
		key := fmt.Sprint(o.field)
		if tried[key] || perPlace[o.place] == maxFinalists/3 || len(tried) > maxTrials*3/4 && o.locatorCost < locate.Weak {
			continue
		}
		tried[key] = true
		if !t.passes(&o) && !t.reshape(&o) {
			continue
		}
		if !o.field.IsArray() {
			// On a whole page, the first of several elements that have only their tag in common is first by chance.
			ambiguity := locate.Ambiguity(matches(t.filled[0], o.field))
			if c := t.filled[0]; c.Scope == c.Doc.Root && o.locatorCost >= maxStandbyCost {
				ambiguity *= 2
			}
			o.cost += ambiguity
		}
		o.elsewhere = values(o.field, t.others)
		strange := strangeness(t.filled, o.elsewhere)
		if t.takesDecoration(o.field) {
			strange += costDecorated
		}
		o.cost += strange
		// One that fails elsewhere must not keep a better one from its turn.
		if passed = append(passed, o); o.extra == 0 && strange <= costConstant {
			exact++
			perPlace[o.place]++
		}
	}
	slices.SortStableFunc(passed, byCost)
	return passed
}

// passes reports whether an option gives enough of the cases their values, and charges it for the rest.
func (t *trial) passes(o *option) bool {
	if wanted, ok := t.filled[0].Want.Value.([]any); ok && o.field.IsArray() && t.allowed == 0 && len(matches(t.filled[0], o.field)) > 2*maxSurplus*len(wanted) {
		return false // without reading what may be most of the page
	}
	missed, hits, extra := 0, 0, 0
	for some := range slices.Chunk(t.cases, batch) {
		scopes := make([]Scope, len(some))
		for i, c := range some {
			scopes[i] = Scope{c.Doc, c.Scope}
		}
		i := 0
		for got := range eachValue(o.field, scopes) {
			more, ok := gives(some[i].Want, got)
			if ok && !isEmpty(got) {
				hits, extra = hits+1, extra+more
			} else if !ok {
				if missed++; missed > t.allowed {
					return false
				}
			}
			i++
		}
	}
	// Misses are allowed for cases that have changed, not for a field that finds only the absent values.
	if hits == 0 || t.allowed > 0 && 2*hits < len(t.filled) && len(t.filled) < len(t.cases) {
		return false
	}
	o.cost, o.extra = o.cost+costAllMissed*float64(missed)/float64(len(t.cases)), extra
	return true
}

// reshape looks for a shape that gives several cases their values from what the option finds in them.
func (t *trial) reshape(o *option) bool {
	if len(t.filled) < 2 || o.field.IsArray() || o.field.Expr != "" || t.reshapes == maxReshapes {
		return false
	}
	var nodes []spot.Case
	for _, c := range few.Spread(t.filled, 6) {
		if found := matches(c, o.field); len(found) > 0 {
			nodes = append(nodes, spot.Case{Doc: c.Doc, Node: found[0], Want: c.Want})
		} else if t.allowed == 0 {
			return false
		}
	}
	if len(nodes) < 2 {
		return false
	}
	t.reshapes++
	shapes := spot.Shapes(nodes)
	for _, shape := range shapes[:min(len(shapes), 3)] {
		if shape.Regex != "" && o.field.Regex == "" {
			o.cost++
		}
		if o.field = shaped(o.field, shape); t.passes(o) {
			return true
		}
	}
	return false
}

// gives reports whether got is the wanted value. A list may have extra elements, and a short one another order, which counts as one more.
func gives(want draft.Cell, got any) (extra int, ok bool) {
	if isEmpty(want.Value) || isEmpty(got) {
		return 0, isEmpty(want.Value) == isEmpty(got)
	}
	wanted, isList := want.Value.([]any)
	if !isList {
		return 0, spot.Same(want, got)
	}
	list, _ := got.([]any)
	wanted, list = withoutBlanks(wanted), withoutBlanks(list)
	if extra = len(list) - len(wanted); extra < 0 || extra > maxSurplus*len(wanted) {
		return 0, false
	}
	rest := wanted
	for _, value := range list {
		if len(rest) > 0 && spot.Same(element(want, rest[0]), value) {
			rest = rest[1:]
		}
	}
	if len(rest) == 0 || len(wanted) > maxElements {
		return extra, len(rest) == 0
	}
	for _, value := range wanted {
		i := slices.IndexFunc(list, func(got any) bool { return spot.Same(element(want, value), got) })
		if i < 0 {
			return 0, false
		}
		list = slices.Delete(list, i, i+1)
	}
	return extra + 1, true
}

func element(list draft.Cell, value any) draft.Cell {
	list.Value = value
	return list
}

func isEmpty(value any) bool { return !field.IsFilled(value) }

func withoutBlanks(list []any) []any { return slices.DeleteFunc(slices.Clone(list), isEmpty) }

func matches(c Case, f config.Field) (nodes []*html.Node) {
	for _, m := range c.Doc.Find(f, field.Match{Node: c.Scope}) {
		if m.Node != nil {
			nodes = append(nodes, m.Node)
		}
	}
	return nodes
}

func values(f config.Field, scopes []Scope) []any { return slices.Collect(eachValue(f, scopes)) }

// eachValue yields what a field gives in each scope. Neighbours of one page are read together.
func eachValue(f config.Field, scopes []Scope) iter.Seq[any] {
	return func(yield func(any) bool) {
		for rest := scopes; len(rest) > 0; {
			doc := rest[0].Doc
			var items []field.Match
			for ; len(rest) > 0 && rest[0].Doc == doc; rest = rest[1:] {
				items = append(items, field.Match{Node: cmp.Or(rest[0].Node, doc.Root)})
			}
			for _, value := range doc.Values(f, items...) {
				if !yield(value) {
					return
				}
			}
		}
	}
}
