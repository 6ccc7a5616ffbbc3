package selector

import (
	"math"
	"slices"
	"sort"
	"strings"

	"golang.org/x/net/html"
)

// fewSiblings is how many siblings are cheaper to walk than to look up.
const fewSiblings = 32

var axes = []string{
	"ancestor", "ancestor-or-self", "attribute", "child", "descendant", "descendant-or-self",
	"following", "following-sibling", "parent", "preceding", "preceding-sibling", "self",
}

// locationStep is one step of a path, such as following-sibling::dd[1].
type locationStep struct {
	axis string
	// nodeType is "node", "text" and so on, or "" if the test is of the name.
	nodeType string
	name     nameTest
	// conditions are the predicates before the first that depends on a position, and ranked are the rest.
	conditions, ranked []predicate
}

type predicate struct {
	term
	positional bool
	// reach is the last position at which it can hold.
	reach int
}

// selection is a step, or an absolute path's steps, under a node.
type selection struct {
	step  *locationStep
	whole bool
	loose bool
	under *html.Node
}

// filter keeps the items for which each predicate in turn holds. Positions count from the end if backward is set.
func (s *Search) filter(items []item, predicates []predicate, backward bool) []item {
	for _, p := range predicates {
		var kept []item
		first, last := 0, min(len(items), p.reach)
		if backward {
			first, last = len(items)-last, len(items)
		}
		for i := first; i < last && s.step(); i++ {
			f := focus{s, items[i], i + 1, len(items)}
			if backward {
				f.position = len(items) - i
			}
			if p.kind == numberKind && p.number(f) == float64(f.position) || p.kind != numberKind && p.holds(f) {
				kept = append(kept, items[i])
			}
		}
		items = kept
	}
	return items
}

func (s *Search) walkPath(steps []*locationStep, items []item) []item {
	for _, step := range steps {
		if len(items) == 0 {
			break
		}
		w := stepper{Search: s, locationStep: step}
		found := w.fromAll(items)
		// In XML a bare name stands for a prefixed one, where it finds nothing else.
		if len(found) == 0 && step.nodeType == "" && step.name.prefix == "" && (len(step.ranked) == 0 || !w.named) && inXML(items[0].node) {
			w.loose = true
			found = w.fromAll(items)
		}
		items = found
	}
	return items
}

func inXML(n *html.Node) bool {
	if n.Type != html.ElementNode && n.Parent != nil {
		n = n.Parent
	}
	return isXML(scopeElement(n))
}

// fromRoot walks an absolute path once, however many items of a list ask for it.
func (s *Search) fromRoot(steps []*locationStep, root *html.Node) []item {
	if len(steps) == 0 {
		return []item{{node: root}}
	}
	key := selection{step: steps[0], whole: true, under: root}
	items, known := s.selections[key]
	if !known {
		items = s.walkPath(steps, []item{{node: root}})
		remember(&s.selections, key, items)
	}
	return items
}

// stepper takes one step.
type stepper struct {
	*Search
	*locationStep
	loose bool
	// named is set once the axis has had a node that passes the test and the conditions.
	named bool
}

func (w *stepper) backward() bool {
	return strings.HasPrefix(w.axis, "preceding") || strings.HasPrefix(w.axis, "ancestor")
}

func (w *stepper) fromAll(origins []item) []item {
	if w.axis == "preceding" && len(w.ranked) == 0 {
		origins = origins[len(origins)-1:] // what precedes any of them precedes the last
	}
	if len(origins) == 1 {
		return w.from(origins[0])
	}
	var (
		all     []item
		seen    map[item]bool
		repeats = w.axis != "child" && w.axis != "attribute" && w.axis != "self"
		// On these axes, all that lies beyond a node that has been seen has been seen too.
		closed = len(w.ranked) == 0 && (strings.HasPrefix(w.axis, "following") || w.axis == "preceding-sibling")
	)
	if repeats {
		seen = map[item]bool{}
	}
	for _, origin := range origins {
		found := w.from(origin)
		for i := range found {
			if w.backward() {
				i = len(found) - 1 - i
			}
			if !w.step() || closed && seen[found[i]] {
				break
			} else if !seen[found[i]] {
				if all = append(all, found[i]); repeats {
					seen[found[i]] = true
				}
			}
		}
	}
	if w.axis != "attribute" && w.axis != "self" && w.err == nil {
		slices.SortFunc(all, w.compareItems)
	}
	return all
}

func (w *stepper) from(origin item) []item {
	if !w.step() {
		return nil
	}
	items := w.along(origin)
	w.named = w.named || len(items) > 0
	return w.filter(items, w.ranked, w.backward())
}

// along returns the nodes of the axis that pass the test and the conditions, in document order.
func (w *stepper) along(origin item) (items []item) {
	n := origin.node
	if strings.HasSuffix(w.axis, "self") {
		items = w.add(items, origin)
	}
	switch w.axis {
	case "parent", "ancestor", "ancestor-or-self":
		if origin.attribute == 0 {
			n = n.Parent
		}
		for ; n != nil; n = n.Parent {
			if items = w.add(items, item{node: n}); w.axis == "parent" {
				break
			}
		}
		slices.Reverse(items)
		return items
	case "following":
		all, end := w.index(rootOf(n), true), w.extent(n).last
		if origin.attribute > 0 {
			end = w.extent(n).first
		}
		return all[w.upTo(all, end):]
	case "preceding":
		return w.preceding(n)
	}
	if origin.attribute > 0 {
		return items
	}
	switch w.axis {
	case "attribute":
		for i, a := range n.Attr {
			if !isXML(n) || a.Key != "xmlns" && !strings.HasPrefix(a.Key, "xmlns:") {
				items = w.add(items, item{n, i + 1})
			}
		}
	case "child", "descendant", "descendant-or-self":
		items = w.below(items, n, w.axis != "child")
	case "following-sibling", "preceding-sibling":
		items = w.siblings(n)
	}
	return items
}

func (w *stepper) add(items []item, it item) []item {
	if !w.step() || !w.passes(it) {
		return items
	}
	for _, condition := range w.conditions {
		if !condition.holds(focus{Search: w.Search, item: it}) {
			return items
		}
	}
	return append(items, it)
}

func (w *stepper) passes(it item) bool {
	switch n := it.node; w.nodeType {
	case "node":
		return n.Type != html.DoctypeNode
	case "text":
		return n.Type == html.TextNode
	case "comment":
		return n.Type == html.CommentNode
	case "":
		if it.attribute > 0 {
			// The Key of xlink:href in HTML is href, and it answers to both.
			return w.axis == "attribute" && (w.name.matches(it.name(), w.loose) || w.name.matches(n.Attr[it.attribute-1].Key, false))
		}
		return n.Type == html.ElementNode && w.name.matches(n.Data, w.loose)
	}
	return false // the parsers keep no processing instructions
}

func (w *stepper) below(items []item, parent *html.Node, deep bool) []item {
	for n := parent.FirstChild; n != nil && w.err == nil; n = n.NextSibling {
		if items = w.add(items, item{node: n}); deep {
			items = w.below(items, n, true)
		}
	}
	return items
}

// index is below, worked out once, so that a step sideways from each item of a list does not read the whole list.
func (w *stepper) index(parent *html.Node, deep bool) []item {
	key := selection{step: w.locationStep, loose: w.loose, under: parent}
	items, known := w.selections[key]
	if !known {
		items = w.below(nil, parent, deep)
		remember(&w.selections, key, items)
	}
	return items
}

// upTo counts the items whose number in document order is at most last.
func (w *stepper) upTo(items []item, last int) int {
	return sort.Search(len(items), func(i int) bool { return w.extent(items[i].node).first > last })
}

func (w *stepper) siblings(n *html.Node) (items []item) {
	if n.Parent == nil {
		return nil
	}
	first, end := n.NextSibling, (*html.Node)(nil)
	if w.backward() {
		first, end = n.Parent.FirstChild, n
	}
	for count, sibling := 0, first; sibling != end; count, sibling = count+1, sibling.NextSibling {
		if count < fewSiblings {
			continue
		}
		all, own := w.index(n.Parent, false), w.extent(n).first
		if w.backward() {
			return all[:w.upTo(all, own-1)]
		}
		return all[w.upTo(all, own):]
	}
	for sibling := first; sibling != end; sibling = sibling.NextSibling {
		items = w.add(items, item{node: sibling})
	}
	return items
}

// preceding leaves out ancestors, and whatever is too far for the first position test to hold.
func (w *stepper) preceding(n *html.Node) (items []item) {
	all, own, reach := w.index(rootOf(n), true), w.extent(n).first, math.MaxInt
	if len(w.ranked) > 0 {
		reach = w.ranked[0].reach
	}
	for i := w.upTo(all, own-1) - 1; i >= 0 && len(items) < reach && w.step(); i-- {
		if w.extent(all[i].node).last < own {
			items = append(items, all[i])
		}
	}
	slices.Reverse(items)
	return items
}
