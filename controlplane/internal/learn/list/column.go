package list

// This file chooses each column's field, by what it gives the examples and the other items.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/fit"
	"github.com/trawl/trawl/controlplane/internal/learn/locate"
	"github.com/trawl/trawl/controlplane/internal/learn/spot"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/field"
)

const (
	// maxJudged is how many items a field is tried on.
	maxJudged = 64
	// maxGroup is the most elements of a group, from each of whose rows a heading is sought anew.
	maxGroup = 4000
	// better is how much more fitness a field needs to replace one that was preferred to it.
	better = 0.004
	// leadBeside is how much more it needs if it looks outside the item, and the other does not.
	leadBeside = 0.3
	// costRagged is what it costs, between two regexes for one text, to cut every item raggedly.
	costRagged = 0.3
	// changedShare is how many of remembered rows may have another value by now.
	changedShare = 0.34
)

// column is a learned column, and what its values look like.
type column struct {
	draft.Column
	known []form
	// beside is set if the value stands outside the item, and grouped if several items have that one.
	beside, grouped bool
	// fitness is the mean, and distinct the number, of its values in some of the items, and blanks counts those with none.
	fitness          float64
	distinct, blanks int
	// ragged is the share of those items in which its regex leaves something unlike what it leaves in the examples.
	ragged float64
}

// isOwn reports whether the value is an item's alone.
func (c *column) isOwn() bool { return !c.Shared && !c.grouped }

func (c *column) isShared() bool { return c.Shared }

// countWithin counts the columns whose values stand in the item itself.
func countWithin(columns []*column) (count int) {
	for _, c := range columns {
		if c.isOwn() && !c.beside {
			count++
		}
	}
	return count
}

// isDistinctive reports whether its values can be told from any other text.
func (c *column) isDistinctive() bool {
	return len(c.known) > 0 && c.known[0].kind != isWords && c.known[0].kind != isAddress
}

// isInPart reports whether the value is an item's alone, but stands in another part of it.
func (c *column) isInPart() bool { return c.beside && c.isOwn() }

// choice is the search for one column's field.
type choice struct {
	*page
	name   string
	cases  []placed
	filled []placed
	others []*html.Node
	misses float64
	best   *column
}

// column returns nil if no field gives the examples' values.
func (p *page) column(g *guess, name string) *column {
	ch := &choice{page: p, name: name, cases: g.cases, others: spread(g.peers, maxJudged)}
	if p.given > fewExamples {
		ch.misses = changedShare
	}
	var cases []fit.Case
	for _, c := range g.cases {
		if !slices.ContainsFunc(c.row, func(cell draft.Cell) bool { return cell.Name == name }) {
			continue
		} else if cases = append(cases, fit.Case{Doc: p.doc, Scope: c.item, Want: c.row.Get(name)}); !spot.IsBlank(c.row.Get(name).Value) {
			ch.filled = append(ch.filled, c)
		}
	}
	if len(ch.filled) == 0 || p.stopped() {
		return nil
	}
	scopes := make([]fit.Scope, len(ch.others))
	for i, n := range ch.others {
		scopes[i] = fit.Scope{Doc: p.doc, Node: n}
	}
	if fitted, ok := fit.Most(cases, scopes, ch.misses); ok {
		if ch.consider(fitted.Field, false); ch.best != nil {
			ch.best.Doubt = fitted.Doubt
		}
		ch.tryLocator(locatorOf(fitted.Field), false)
	}
	if !ch.isSettled() {
		for _, f := range ch.withinItem() {
			ch.tryLocator(f, false)
		}
	}
	if ch.best == nil || ch.best.Field.Regex != "" {
		ch.tryEither(cases)
	}
	ch.mindSpans()
	ch.preferFirstCell()
	ch.tryVariants()
	ch.tryDitto()
	if ch.best == nil || ch.best.fitness < 1-leadBeside || ch.best.Field.Attribute != "" && ch.best.Field.Regex != "" {
		for _, f := range ch.besideItem() {
			// Looking back reads the whole page.
			if !ch.isSettled() || !looksAhead(ch.best.Field) || !strings.HasPrefix(f.XPath, "preceding::") {
				ch.tryLocator(f, true)
			}
		}
	}
	if ch.best == nil || ch.best.beside {
		ch.settleSharing(g)
	}
	return ch.best
}

// isSettled reports whether the best field suits every item, with no regex that may cut some wrongly.
func (ch *choice) isSettled() bool {
	return ch.best != nil && ch.best.fitness >= 1-better && ch.best.Field.Regex == ""
}

// tryEither joins the selectors of examples whose items are built in different ways.
func (ch *choice) tryEither(cases []fit.Case) {
	var selectors []string
	for _, c := range spread(cases, fewExamples) {
		if spots := ch.index.FindIn(c.Scope, c.Want); len(spots) > 0 {
			found := locate.Field(ch.doc, c.Scope, spots[0].Node)
			i := slices.IndexFunc(found, func(c locate.Candidate) bool { return c.Field.Selector != "" })
			if i >= 0 && !slices.Contains(selectors, found[i].Field.Selector) {
				selectors = append(selectors, found[i].Field.Selector)
			}
		}
	}
	if len(selectors) > 1 {
		ch.tryLocator(config.Field{Selector: strings.Join(selectors, ", ")}, false)
	}
}

// mindSpans replaces a field that counts cells from the left, in a table where some rows lack the first ones.
func (ch *choice) mindSpans() {
	if ch.best == nil || ch.best.Field.Label != "" || !strings.Contains(ch.best.Field.Selector, "td") {
		return
	}
	cells := 0
	for _, n := range ch.others {
		if first := children(n); len(first) > 0 && attribute(first[0], "rowspan") != "" {
			cells = max(cells, len(first))
		}
	}
	c := ch.filled[0]
	spots := ch.index.FindIn(c.item, scalar(c.row.Get(ch.name)))
	if cells == 0 || len(spots) == 0 || spots[0].Node == c.item {
		return
	}
	chosen, cell, all := ch.best, branch(c.item, spots[0].Node), children(c.item)
	if ch.best = nil; attribute(cell, "rowspan") != "" {
		ch.tryLocator(config.Field{XPath: spanningRow(cells) + pathDown(c.item, spots[0].Node)}, true)
	} else {
		ch.tryLocator(config.Field{XPath: fmt.Sprintf("*[last()-%d]%s", len(all)-1-slices.Index(all, cell), pathDown(cell, spots[0].Node))}, false)
	}
	if ch.best == nil || ch.best.fitness < chosen.fitness-0.1 {
		ch.best = chosen
	}
}

// preferFirstCell settles it where the examples have one value in two columns of a table, and the column's
// name is in neither header. A table puts what matters more first.
func (ch *choice) preferFirstCell() {
	c := ch.filled[0]
	if ch.best == nil || ch.best.Field.Label == "" || slices.ContainsFunc(locate.Words(ch.name), func(word string) bool {
		return slices.Contains(locate.Words(ch.best.Field.Label), word)
	}) {
		return
	}
	chosen, spots := ch.best, ch.index.FindIn(c.item, c.row.Get(ch.name))
	if len(spots) < 2 || spots[1].Cost > spots[0].Cost || branch(c.item, spots[0].Node) == branch(c.item, spots[1].Node) {
		return
	}
	if labels := locate.Labels(ch.doc, c.item, spots[0].Node); len(labels) > 0 && labels[0] != chosen.Field.Label {
		first := chosen.Field
		first.Label, ch.best = labels[0], nil
		if ch.consider(first, false); ch.best == nil || ch.best.fitness < chosen.fitness-0.1 {
			ch.best = chosen
		} else {
			ch.best.Doubt = fmt.Sprintf("The examples have the same value under %q. One in which the two differ would settle it.", chosen.Field.Label)
		}
	}
}

func locatorOf(f config.Field) config.Field {
	return config.Field{Selector: f.Selector, XPath: f.XPath, Label: f.Label, Type: f.Type}
}

func (p *page) values(f config.Field, items []*html.Node) []any {
	return p.doc.Values(f, field.Elements(items)...)
}

// consider keeps a field if it gives the examples their values, and suits the other items better than the best so far.
func (ch *choice) consider(f config.Field, beside bool) {
	c := ch.judge(f, beside)
	if c == nil || ch.best != nil && ch.best.beside && c.fitness < ch.best.fitness-0.2 {
		return
	}
	needed := math.Inf(-1)
	if ch.best != nil {
		needed = ch.best.fitness + ch.lead(c)
	}
	if c.fitness > needed && c.isDateHeading() && ch.readsOtherItems(f) {
		c.fitness -= 0.1
	}
	if c.fitness > needed {
		ch.best = c
	}
}

// judge returns nil unless a field gives the examples their values.
func (ch *choice) judge(f config.Field, beside bool) *column {
	if f.Label != "" && ch.isValueOfFirstRow(f.Label) {
		return nil
	}
	items := make([]*html.Node, len(ch.filled))
	for i, c := range ch.filled {
		items[i] = c.item
	}
	values := ch.values(f, slices.Concat(items, ch.others))
	c := &column{Column: draft.Column{Name: ch.name, Field: f}, beside: beside}
	for i, e := range ch.filled {
		if spot.Same(e.row.Get(ch.name), values[i]) || f.IsArray() && !beside && !spot.IsBlank(values[i]) {
			c.known = append(c.known, formOf(values[i]))
		}
	}
	missed := len(ch.filled) - len(c.known)
	if len(c.known) == 0 || missed > int(ch.misses*float64(len(ch.cases))) || ch.best != nil && ch.fillsBlanks(f) {
		return nil
	}
	clean, ragged := ch.cleanCuts(f, items, values)
	c.ragged = ragged
	for i, value := range values[len(items):] {
		if c.known[0].kind == isDate && !c.known[0].ancient && formOf(value).ancient { // a code was read as a date
			clean[i] = 0
		}
		if c.fitness += clean[i] * fitness(c.known, value) / float64(len(ch.others)); spot.IsBlank(value) {
			c.blanks++
		}
	}
	c.distinct = countDistinct(values)
	c.fitness -= float64(missed) / float64(len(ch.filled))
	return c
}

// isValueOfFirstRow reports whether a label is no header, but what stands atop a table that has none.
func (ch *choice) isValueOfFirstRow(label string) bool {
	return slices.ContainsFunc(ch.filled, func(c placed) bool {
		top := c.item.Parent.FirstChild
		for top.Type != html.ElementNode {
			top = top.NextSibling
		}
		return top.Data == "tr" && !allStressed(top) && (firstLink(top) != nil || formOf(ch.index.Text(top)).digits) &&
			slices.ContainsFunc(children(top), func(cell *html.Node) bool {
				return cell.Data == "td" && ch.index.Text(cell) == spot.Fold(label)
			})
	})
}

// cleanCuts returns 1 for each of the other items, or less if a regex cuts its text where it cut no example's.
// Ragged is the share in which something else follows the cut, as when a name has the separator in it.
func (ch *choice) cleanCuts(f config.Field, items []*html.Node, values []any) (clean []float64, ragged float64) {
	clean = slices.Repeat([]float64{1}, len(ch.others))
	if f.Regex == "" || f.As != "" {
		return clean, 0
	}
	f.Regex = ""
	var sequels []string
	befores, afters := []rune{0}, []rune{0}
	for i, whole := range ch.values(f, slices.Concat(items, ch.others)) {
		if next := sequel(whole, values[i]); i < len(items) {
			sequels = append(sequels, next)
		} else if !slices.Contains(sequels, next) {
			ragged += 1 / float64(len(ch.others))
		}
		if before, after := edges(whole, values[i]); i < len(items) {
			befores, afters = append(befores, before), append(afters, after)
		} else if !slices.Contains(befores, before) || !slices.Contains(afters, after) {
			clean[i-len(items)] = 0.85
		}
	}
	return clean, ragged
}

// lead is by how much a field must beat the best. One that looks elsewhere needs more, since where an item has
// no value it may find another column's or another item's.
func (ch *choice) lead(c *column) float64 {
	was, now := ch.best.Field, c.Field
	switch {
	case c.beside && !ch.best.beside && was.Attribute != "" && was.Regex != "":
		return -better
	case c.beside && !ch.best.beside:
		return leadBeside
	case was.Regex != "" && now.Regex != "" && was.Selector+was.XPath+was.Label == now.Selector+now.XPath+now.Label && c.ragged != ch.best.ragged:
		return better + costRagged*(c.ragged-ch.best.ragged)
	case c.beside && looksAhead(was) != looksAhead(now): // one of them reads a neighbour that happens to have the same value
		if gain := ch.linesTo(was) - ch.linesTo(now); gain != 0 {
			return math.Copysign(0.2, float64(-gain))
		}
		return better
	case c.isDateHeading() && ch.best.isDateHeading() && c.distinct > ch.best.distinct: // the best passes over some headings
		return -0.05
	case c.beside && c.distinct < ch.best.distinct: // it may give one group's heading to the others
		return 0.2
	case was.Regex != "" && now.Regex == "":
		return -0.1
	case !c.beside && was.Selector+was.XPath+was.Label != now.Selector+now.XPath+now.Label, was.Regex == "" && now.Regex != "":
		return 0.08
	}
	return better
}

// fillsBlanks reports whether a field gives a value to an example that says it has none.
func (ch *choice) fillsBlanks(f config.Field) bool {
	return slices.ContainsFunc(ch.cases, func(c placed) bool {
		return slices.ContainsFunc(c.row, func(cell draft.Cell) bool { return cell.Name == ch.name && spot.IsBlank(cell.Value) }) &&
			!spot.IsBlank(ch.values(f, []*html.Node{c.item})[0])
	})
}

// tryLocator considers each shape that gives the examples their values from what a locator finds.
func (ch *choice) tryLocator(locator config.Field, beside bool) {
	if ch.isSettled() && (!beside || ch.best.beside && !ch.isDate()) || ch.stopped() {
		return
	}
	if beside && ch.best != nil && ch.best.beside && ch.isSettled() { // only the place is in question, and not the shape
		f, first := ch.best.Field, ch.filled[0]
		if f.XPath = locator.XPath; spot.Same(first.row.Get(ch.name), ch.values(f, []*html.Node{first.item})[0]) {
			ch.consider(f, true)
		}
		return
	}
	var cases []spot.Case
	for _, c := range spread(ch.filled, 6) {
		want := c.row.Get(ch.name)
		if found := ch.doc.Find(locator, field.Match{Node: c.item}); len(found) > 0 && !locator.IsArray() {
			if isList(want) && !beside {
				return
			}
			cases = append(cases, spot.Case{Doc: ch.doc, Node: elementOf(found[0]), Want: scalar(want)})
		} else if ch.misses == 0 {
			return
		}
	}
	shapes := spot.Shapes(cases)
	if len(shapes) == 0 && ch.misses > 0 { // some of them may have changed
		for pair := range slices.Chunk(cases, 2) {
			some := spot.Shapes(pair)
			shapes = append(shapes, some[:min(len(some), 4)]...)
		}
	}
	for _, shape := range shapes {
		shape.Selector, shape.XPath, shape.Label = locator.Selector, locator.XPath, locator.Label
		if isList(ch.filled[0].row.Get(ch.name)) {
			shape.Type = "array"
		}
		// A value keeps the type that was chosen for it, though its text would suit more items.
		if ch.best != nil && ch.best.Field.As != "" && shape.As == "" {
			continue
		} else if ch.consider(shape, beside); ch.best != nil && ch.best.fitness >= 1-better && ch.best.ragged == 0 {
			return
		}
	}
}

// elementOf returns the element that was found, or one that holds the text.
func elementOf(m field.Match) *html.Node {
	if m.Node != nil {
		return m.Node
	}
	holder := &html.Node{Type: html.ElementNode, Data: "span"}
	holder.AppendChild(&html.Node{Type: html.TextNode, Data: fmt.Sprint(m.Value)})
	return holder
}

// settleSharing tells a group's value from an item's, and takes one that stands once on the page from there.
func (ch *choice) settleSharing(g *guess) {
	if ch.best != nil {
		ch.best.grouped = ch.isGrouped(ch.best.Field, g.peers[:min(len(g.peers), maxJudged)])
		values := ch.values(ch.best.Field, ch.others)
		if countDistinct(values) > 1 {
			return
		}
		// Several groups may have one value. With gaps among them, it is more likely the page's.
		if !ch.findsSame(ch.best.Field, g.peers[0], g.peers[len(g.peers)-1]) {
			if !slices.ContainsFunc(values, spot.IsBlank) {
				return
			}
			beside := ch.best
			defer func() { ch.best = cmp.Or(ch.best, beside) }()
		}
	}
	first := ch.filled[0]
	want, items := first.row.Get(ch.name), setOf(g.peers)
	once := slices.ContainsFunc(first.spots[ch.name], func(s spot.Spot) bool {
		return !hasAncestor(s.Node, func(n *html.Node) bool { return items[n] || isMargin(n) }) && (s.Cost < 2*plainCost || len(fmt.Sprint(want.Value)) > 3)
	})
	if !once || slices.ContainsFunc(ch.filled, func(c placed) bool { return fmt.Sprint(c.row.Get(ch.name).Value) != fmt.Sprint(want.Value) }) {
		ch.best = nil
		return
	} else if ch.best != nil && ch.best.Field.XPath != "" && ch.isGroupHeading(ch.best.Field, first.item) {
		return
	}
	ch.best = cmp.Or(ch.sharedColumn(want), ch.best)
}

// sharedColumn returns the column that reads a value from the whole page, or nil. That is the same for every guess.
func (p *page) sharedColumn(want draft.Cell) *column {
	key := fmt.Sprint(want)
	c, known := p.shared[key]
	if known {
		return c
	}
	if fitted, ok := fit.Column([]fit.Case{{Doc: p.doc, Want: want}}, nil); ok {
		fitted.Shared = true
		fitted.Doubt = cmp.Or(fitted.Doubt, "It stands once on the page, so every row has the same value. If rows differ in it, give a second example.")
		c = &column{Column: fitted}
	}
	p.shared[key] = c
	return c
}

// isGrouped reports whether a field gives two neighbours their value from one element.
func (ch *choice) isGrouped(f config.Field, items []*html.Node) bool {
	values, tries := ch.values(f, items), 0
	for i := 1; i < len(items) && tries < maxStarts; i++ {
		if !spot.IsBlank(values[i]) && fmt.Sprint(values[i]) == fmt.Sprint(values[i-1]) {
			if tries++; ch.findsSame(f, items[i-1], items[i]) || isFarText(f) && ch.sourceOf(f, items[i-1]) == ch.sourceOf(f, items[i]) {
				return true
			}
		}
	}
	return false
}

// isFarText reports whether a field reads a text that stands before the item, and not as its sibling.
func isFarText(f config.Field) bool {
	return strings.HasPrefix(f.XPath, "preceding::text()") || strings.HasPrefix(f.XPath, "ancestor::") && strings.Contains(f.XPath, "/preceding-sibling::text()")
}

func (ch *choice) findsSame(f config.Field, a, b *html.Node) bool {
	x, y := ch.doc.Find(f, field.Match{Node: a}), ch.doc.Find(f, field.Match{Node: b})
	return len(x) > 0 && len(y) > 0 && x[0].Node != nil && x[0].Node == y[0].Node
}

// isGroupHeading reports whether a field finds what another page may have several of, though this one has one group.
func (ch *choice) isGroupHeading(f config.Field, item *html.Node) bool {
	found := ch.doc.Find(f, field.Match{Node: item})
	return len(found) > 0 && found[0].Node != nil && ch.size(item.Parent) < maxGroup &&
		hasAncestor(found[0].Node, func(n *html.Node) bool { return n.Data == "caption" || n.Data == "tr" && n.Parent == item.Parent })
}

// hasAncestor counts an element among its own ancestors.
func hasAncestor(n *html.Node, is func(*html.Node) bool) bool {
	for ; n != nil; n = n.Parent {
		if is(n) {
			return true
		}
	}
	return false
}

// isMargin reports whether an element is for getting about the site.
func isMargin(n *html.Node) bool {
	return slices.Contains([]string{"nav", "aside", "select"}, n.Data) || n.Data == "footer" && !hasAncestor(n, func(n *html.Node) bool { return n.Data == "article" }) ||
		attribute(n, "role") == "navigation" || slices.ContainsFunc(classesOf(n), func(name string) bool {
		return slices.Contains([]string{"breadcrumb", "breadcrumbs", "menu", "nav", "sidebar", "pagination"}, name)
	})
}
