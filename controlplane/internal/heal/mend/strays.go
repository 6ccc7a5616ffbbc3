package mend

// This file tells rows from what else a selector for items matches.

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/elem"
)

// strays counts the items that are not remembered and do not look like rows, as a menu's entries do not.
func (r *reading) strays() (n int) {
	for _, it := range r.items {
		if r.isStray(it) {
			n++
		}
	}
	return n
}

func (r *reading) isStray(it *item) bool {
	const manyRows = 10
	if it.was != nil || r.isDropped(it) {
		return false
	} else if r.hasNewItems() && (r.isEcho(it) || r.isMiscut(it)) {
		return true
	}
	if len(r.pairs) >= fewRows && it.match.Node != nil && !r.lineages[lineage(it.match.Node)] && r.hasNewItems() {
		return true
	}
	usual, odd := 0, 0
	for _, name := range r.mem.names {
		if value := it.values[name]; r.mem.isUsual(name) && r.verdicts[name] != gone && !isShared(&r.step, name) {
			if usual++; mark(value) == "" && r.mem.filled[name] >= max(len(r.mem.rows), manyRows) {
				return true
			} else if mark(value) == "" || !r.mem.forms[name][formOf(value)] {
				odd++
			}
		}
	}
	return odd > 0 && 2*odd >= usual
}

// lineage is the tags from an element up to the root, which the rows of one list have in common.
func lineage(n *html.Node) string {
	var tags strings.Builder
	for ; n != nil; n = n.Parent {
		tags.WriteString(n.Data + " ")
	}
	return tags.String()
}

// isDropped reports whether a run leaves an item out: as blank, for want of a required field, or by the step's where.
func (r *reading) isDropped(it *item) bool {
	for name, f := range fieldsOf(&r.step) {
		if f.Required && mark(it.values[name]) == "" {
			return true
		}
	}
	if r.step.Where != "" && r.kept == nil {
		r.kept = map[string]bool{}
		for _, values := range slices.Concat(r.rows(r.step, r.step.Where)...) {
			r.kept[mark(values)] = true
		}
	}
	return r.isBlank(it) || len(r.kept) > 0 && !r.kept[mark(it.values)]
}

// isEcho reports whether an item is a remembered row over again, or a part of it. One new row may share a name
// with an old one, but many do not.
func (r *reading) isEcho(it *item) bool {
	row := r.paired[it.like]
	if row == nil || row.page != it.page {
		return false
	}
	return elem.Holds(row.match.Node, it.match.Node) || elem.Holds(it.match.Node, row.match.Node) || r.seconds > 1 && 4*r.seconds >= len(r.pairs)
}

// isMiscut reports whether a regex has cut an item's value within brackets, as it did in no remembered row.
func (r *reading) isMiscut(it *item) bool {
	uneven := func(value string) bool { return strings.Count(value, "(") != strings.Count(value, ")") }
	for name, f := range fieldsOf(&r.step) {
		if f.Regex != "" && uneven(mark(it.values[name])) && !slices.ContainsFunc(r.mem.rows, func(row *known) bool { return uneven(row.marks[name]) }) {
			return true
		}
	}
	return false
}
