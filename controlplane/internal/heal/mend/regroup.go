package mend

// This file looks for items that are all of the rows and nothing else, given some that are nearly so.

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/locate"
	"github.com/trawl/trawl/shared/config"
)

// Each of maxBases selectors is tried with each of maxTests.
const maxBases, maxTests = 8, 40

// regrouped returns the best of the reading, its items less the strays, all elements like them, and the elements around them.
func (r *reading) regrouped(hints []draft.Column) *reading {
	if len(r.pairs) == 0 || r.pairs[0].match.Node == nil || !r.step.ListsItems() {
		return r
	}
	best := r
	if r.strays() > 0 {
		best = r.narrowed(r, hints)
	}
	models := []*html.Node{r.outermost()}
	if best.lacking() > 0 {
		models = append(models, r.pairs[0].match.Node)
	}
	for _, model := range models {
		if model != nil && (best.strays() > 0 || best.lacking() > 0 || len(best.with(gone))+len(best.with(unsure)) > 0) {
			if wide := r.withItems(config.Field{Selector: pathTo(model)}, hints); len(wide.pairs) > 0 && wide.hits() >= best.hits() {
				best = wide.narrowed(best, hints)
			}
		}
	}
	return best
}

func (r *reading) withItems(items config.Field, hints []draft.Column) *reading {
	other := r.read(r.old, withItems(r.old, items))
	other.mendFields(hints)
	return other
}

// outermost returns the largest element around an item that holds no other remembered row, or nil if that is the item.
// It goes by the item that can grow least, since another may have only new rows beside it.
func (r *reading) outermost() *html.Node {
	held := map[*html.Node]int{}
	for _, it := range r.pairs {
		for n := it.match.Node; n != nil; n = n.Parent {
			held[n]++
		}
	}
	var outer *html.Node
	least := maxItems
	for _, it := range r.pairs {
		n, climbed := it.match.Node, 0
		for ; n != nil && n.Parent != nil && held[n.Parent] == 1; n = n.Parent {
			climbed++
		}
		if climbed < least {
			outer, least = n, climbed
		}
	}
	if least == 0 || outer.Type != html.ElementNode {
		return nil
	}
	return outer
}

// narrowed returns a reading whose items are this one's rows, if one is better than the best so far.
func (r *reading) narrowed(best *reading, hints []draft.Column) *reading {
	for _, items := range r.narrowings() {
		if other := r.withItems(items, hints); other.score() > best.score() {
			if best = other; best.strays() == 0 {
				break
			}
		}
	}
	return best
}

// narrowings returns a few selectors that match the rows of all of the pages and no stray.
func (r *reading) narrowings() (found []config.Field) {
	var rows []*html.Node
	kinds, pg := map[*html.Node]itemKind{}, r.pairs[0].page
	for _, it := range r.items {
		if kinds[it.match.Node] = r.kindOf(it); it.was != nil && it.page == pg && it.match.Node != nil {
			rows = append(rows, it.match.Node)
		}
	}
	if len(rows) == 0 {
		return nil
	}
	var bases, wider []config.Field
	for _, c := range locate.Items(pg.doc, rows) {
		bases = append(bases, c.Field)
	}
	bases = append(bases[:min(len(bases), maxBases)], itemsOf(&r.step), config.Field{Selector: pathTo(rows[0])})
	for _, test := range r.testsOf(rows) {
		for _, f := range bases {
			if test != "" && (f.Selector == "" || strings.Contains(f.Selector, ",")) {
				continue
			}
			f.Selector += test
			if fits, unseen := r.separates(f, kinds); fits && unseen { // those may turn out to be blank
				wider = append(wider, f)
			} else if fits {
				return append([]config.Field{f}, wider[:min(len(wider), 1)]...)
			}
		}
	}
	return wider[:min(len(wider), fewRows)]
}

type itemKind int

const (
	unseenItem itemKind = iota
	droppedItem
	strayItem
	rowItem
)

func (r *reading) kindOf(it *item) itemKind {
	switch {
	case it.was == nil && r.isDropped(it):
		return droppedItem
	case r.isStray(it):
		return strayItem
	}
	return rowItem
}

// separates reports whether a selector matches every row and no stray, and whether it matches elements of no known kind.
func (r *reading) separates(items config.Field, kinds map[*html.Node]itemKind) (fits, unseen bool) {
	var left int
	for _, kind := range kinds {
		if kind == rowItem {
			left++
		}
	}
	for _, pg := range r.pages {
		for _, m := range pg.doc.Find(items, pg.doc.Whole()) {
			switch kinds[m.Node] {
			case strayItem:
				return false, false
			case rowItem:
				left--
			case unseenItem:
				unseen = true
			case droppedItem:
			}
		}
	}
	return left == 0, unseen
}

// inSelector spells a regex without the literal brackets that would end a selector's, and for text that is not trimmed.
var inSelector = strings.NewReplacer(`\\`, `\\`, `\(`, `\x28`, `\)`, `\x29`, `\[`, `\x5B`, `\]`, `\x5D`, " ", `\s+`)

// testsOf returns what may be added to a selector of rows, those that say most about a row first.
func (r *reading) testsOf(rows []*html.Node) []string {
	var singles []string
	fields := fieldsOf(&r.step)
	for _, name := range r.mem.names {
		f := fields[name]
		if !r.mem.isUsual(name) || r.verdicts[name] == gone || isShared(&r.step, name) || strings.Contains(f.Selector+f.Regex, "${") {
			continue
		}
		if f.Selector != "" && !strings.Contains(f.Selector, ":scope") {
			singles = append(singles, ":has("+f.Selector+")")
		}
		if f.Regex != "" && f.Attribute == "" && (locatorOf(f) == "" || !strings.ContainsAny(f.Regex, "^$")) {
			singles = append(singles, ":matches("+inSelector.Replace(f.Regex)+")")
		}
	}
	fewest := maxItems
	for _, row := range rows {
		fewest = min(fewest, len(slices.DeleteFunc(slices.Collect(row.ChildNodes()), func(n *html.Node) bool { return n.Type != html.ElementNode })))
	}
	singles = append(singles, ":has(a[href])", ":not(:has("+rows[0].Data+"))", fmt.Sprintf(":has(> :nth-child(%d))", fewest), `:matches(\d)`,
		":first-of-type", ":last-of-type", ":not(:first-child)", ":not(:last-child)")
	tests := append([]string{""}, singles...)
	for i, a := range singles {
		for _, b := range singles[i+1:] {
			tests = append(tests, a+b)
		}
	}
	return tests[:min(len(tests), maxTests)]
}

// pathTo returns a selector for the elements that have an element's lineage.
func pathTo(n *html.Node) string {
	tags := strings.Fields(lineage(n))
	slices.Reverse(tags)
	return strings.Join(tags, " > ")
}
