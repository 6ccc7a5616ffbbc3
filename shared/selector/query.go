package selector

import (
	"fmt"
	"reflect"

	"github.com/theory/jsonpath/spec"
)

// maxNodes bounds what one path selects. Nested descendants can select each node many times over.
const maxNodes = 5_000_000

// query is a JSONPath, whole or in a filter. The library checks its syntax, and applies names,
// indexes, slices and functions. Descendants and filters are applied here, since the library can
// neither be stopped nor compare long numbers.
type query struct {
	// absolute is set if it starts with $, and not @.
	absolute bool
	segments []*segment
}

type segment struct {
	descendant bool
	// revisits is set if it may be applied to one node many times.
	revisits bool
	choices  []choice
}

// choice is one of a segment's selectors: a filter, or else one of the library's.
type choice struct {
	filter condition
	plain  spec.Selector
}

func (q *query) singular() bool {
	for _, s := range q.segments {
		if s.descendant || len(s.choices) > 1 {
			return false
		}
		switch s.choices[0].plain.(type) {
		case spec.Name, spec.Index:
		default:
			return false
		}
	}
	return true
}

// walk is one path being applied to one value.
type walk struct {
	*Search
	root any
	// barren holds where a segment and those after it are known to select nothing.
	barren map[place]bool
	// fromRoot holds what the absolute queries in filters select, which is the same for every node.
	fromRoot map[*query][]any
}

// place is a segment, and the address of a list or an object.
type place struct {
	segment *segment
	node    uintptr
}

// all returns what a query selects.
func (w *walk) all(q *query, current any) (nodes []any) {
	w.visit(q.segments, current, func(node any) bool {
		if nodes = append(nodes, node); len(nodes) > maxNodes {
			w.giveUp(fmt.Errorf("it selects over %d values; make it more specific", maxNodes))
		}
		return true
	})
	return nodes
}

// nodes is all for a query in a filter.
func (w *walk) nodes(q *query, current any) []any {
	if !q.absolute {
		return w.all(q, current)
	}
	nodes, known := w.fromRoot[q]
	if !known {
		nodes = w.all(q, w.root)
		remember(&w.fromRoot, q, nodes)
	}
	return nodes
}

func (w *walk) exists(q *query, current any) bool {
	if q.absolute {
		return len(w.nodes(q, current)) > 0
	}
	found, _ := w.visit(q.segments, current, func(any) bool { return false })
	return found
}

// visit yields what the segments select in node, for as long as yield asks for more.
func (w *walk) visit(segments []*segment, node any, yield func(any) bool) (found, more bool) {
	if !w.step() {
		return false, false
	} else if len(segments) == 0 {
		return true, yield(node)
	}
	if size(node) == 0 {
		return false, true
	}
	first, here := segments[0], place{segments[0], reflect.ValueOf(node).Pointer()}
	if w.barren[here] {
		return false, true
	}
	enter := func(segments []*segment, child any) bool {
		selected, more := w.visit(segments, child, yield)
		found = found || selected
		return more
	}
	for _, c := range first.choices {
		for _, child := range c.candidates(node) {
			if c.filter != nil && (!w.check() || !c.filter(w, child)) {
				continue
			}
			if !enter(segments[1:], child) {
				return found, false
			}
		}
	}
	if first.descendant {
		for _, child := range children(node) {
			if !enter(segments, child) {
				return found, false
			}
		}
	}
	if !found && first.revisits {
		remember(&w.barren, here, true)
	}
	return found, true
}

func (c choice) candidates(node any) []any {
	if _, isWildcard := c.plain.(spec.WildcardSelector); isWildcard || c.filter != nil {
		return children(node)
	}
	return c.plain.Select(node, nil)
}

// size returns how many children a node has.
func size(node any) int {
	list, _ := node.([]any)
	object, _ := node.(map[string]any)
	return len(list) + len(object)
}
