package list

// This file decides which elements are rows, and not headers, separators or menus.

import (
	"maps"
	"slices"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/elem"
	"github.com/trawl/trawl/controlplane/internal/learn/few"
	"github.com/trawl/trawl/controlplane/internal/learn/spot"
	"github.com/trawl/trawl/shared/field"
)

// reading is how an element's own columns came out.
type reading struct {
	// good counts the values that are like the examples', and odd those that are there but are not.
	good, odd int
	// weak counts those of the good that are barely so.
	weak int
	// strayLink is set if a link leads to another part of the web than the examples' do.
	strayLink bool
	// foreignLink is set if it is to another type of file too.
	foreignLink bool
}

// rows returns the guess's peers that read as rows, and any elements elsewhere that plainly do, in the page's order.
// It counts those that have every value.
func (p *page) rows(g *guess, columns []*column) (rows []*html.Node, whole int) {
	own := slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return !c.isOwn() })
	isPeer, isCase := elem.Set(g.peers), map[*html.Node]bool{}
	largest := 0
	for _, c := range g.cases {
		isCase[c.item], largest = true, max(largest, p.size(c.item))
	}
	model := g.cases[0].item
	// Only a row with a date, a number or a code can be known wherever it stands.
	distinct := len(own) >= 2 && g.period == 0 && slices.ContainsFunc(own, (*column).isDistinctive)
	pool := slices.DeleteFunc(slices.Clone(p.byTag[model.Data]), func(n *html.Node) bool {
		switch {
		case isPeer[n]:
			return false
		case p.size(n) > 8*largest+40 || g.period > 0 || p.overlaps(g.peers, n):
			return true
		}
		sameClass := len(p.outline(n).classes) > 0 && p.likeness(model, n) > 0.8 && agree(p.outline(model).classes, p.outline(n).classes)
		return !distinct && !sameClass || elem.Within(n, isMargin)
	})
	headings := headingsOf(g, columns)
	for i, r := range p.read(own, pool) {
		n := pool[i]
		switch complete := r.good == len(own); {
		case isCase[n]:
		case !isPeer[n] && (!complete || r.strayLink && n.Parent != model.Parent && p.likeness(model, n) < 0.8), r.foreignLink && isLink(n):
			continue
		case (!complete || !distinct || firstLink(n) == nil) && p.isHeader(n, model, r):
			continue
		case r.foreignLink && (r.odd+r.weak > 0 || !complete && n.Parent != model.Parent && p.likeness(model.Parent, n.Parent) < 1):
			continue
		case complete:
		case p.isNote(n, model, r, len(own)):
			continue
		case slices.ContainsFunc(headings, func(heading *html.Node) bool { return p.holds(n, heading) }):
			continue
		case r.strayLink && 2*(r.good-1) < len(own), r.good == 0, r.good < r.odd:
			continue
		case 2*r.good <= len(own) && p.likeness(model, n) < 0.55:
			continue
		}
		if last := len(rows) - 1; last >= 0 && !isPeer[rows[last]] && p.holds(rows[last], n) {
			rows = rows[:last]
		}
		if rows = append(rows, n); r.good == len(own) {
			whole++
		}
	}
	return rows, min(whole, len(rows))
}

// isNote reports whether an element that lacks some of an item's values is a remark among the items: it has no link
// though they have, and it spans columns, or what else it has is not enough.
func (p *page) isNote(n, model *html.Node, r reading, own int) bool {
	spans := func(row *html.Node) bool {
		return slices.ContainsFunc(children(row), func(cell *html.Node) bool { return !slices.Contains([]string{"", "1"}, elem.Attr(cell, "colspan")) })
	}
	if firstLink(n) != nil || firstLink(model) == nil || len(p.outline(n).classes) > 0 && n.Data != "tr" && agree(p.outline(n).classes, p.outline(model).classes) {
		return false
	}
	sure := r.good - r.weak
	return spans(n) && !spans(model) && len(children(n)) < len(children(model)) || 2*sure < own || 2*sure == own && r.odd > 0
}

// headingsOf returns some of the places of the values that are a group's or the page's.
func headingsOf(g *guess, columns []*column) (nodes []*html.Node) {
	for _, c := range columns {
		for _, s := range g.cases[0].spots[c.Name] {
			if !c.isOwn() && len(nodes) < maxJudged && s.Shape.Attribute == "" && elem.Attr(s.Node, "rowspan") == "" {
				nodes = append(nodes, s.Node)
			}
		}
	}
	return nodes
}

// overlaps reports whether an element holds one of some others, which are in order, or is in one.
func (p *page) overlaps(others []*html.Node, n *html.Node) bool {
	i, _ := slices.BinarySearchFunc(others, p.place(n), func(other *html.Node, at int) int { return p.place(other) - at })
	return i < len(others) && p.holds(n, others[i]) || i > 0 && p.holds(others[i-1], n)
}

func (p *page) read(columns []*column, items []*html.Node) []reading {
	readings := make([]reading, len(items))
	for _, c := range columns {
		for i, value := range p.values(c.Field, items) {
			switch f := fitness(c.known, value); {
			case f >= fits:
				readings[i].good++
				readings[i].strayLink = readings[i].strayLink || c.known[0].kind == isAddress && f <= 0.9
				readings[i].foreignLink = readings[i].foreignLink || c.known[0].kind == isAddress && f == foreign
				if f == fits {
					readings[i].weak++
				}
			case f > 0, c.Field.As != "" && c.Field.Regex == "" && !spot.IsBlank(p.values(locatorOf(c.Field), items[i:i+1])[0]):
				readings[i].odd++
			}
		}
	}
	return readings
}

// isHeader reports whether an element is the first of its list, and names the columns.
func (p *page) isHeader(n, model *html.Node, r reading) bool {
	if n.Data == "tr" && n.Parent.Data != model.Parent.Data && (n.Parent.Data == "thead" || n.Parent.Data == "tfoot") {
		return true
	}
	for before := n.PrevSibling; before != nil; before = before.PrevSibling {
		if before.Type == html.ElementNode && before.Data == n.Data {
			return n.Data == "tr" && allStressed(n) && !allStressed(model)
		}
	}
	onlyWords := !formOf(p.index.Text(n)).digits && firstLink(n) == nil
	return onlyWords && (r.odd > 0 && r.odd >= r.good || firstLink(model) != nil && (r.odd > 0 || n.Data == "tr" && formOf(p.index.Text(model)).digits)) ||
		allStressed(n) && !allStressed(model)
}

// allStressed reports whether all of an element's text is in headers or in bold.
func allStressed(n *html.Node) bool {
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode && !spot.IsBlank(child.Data):
			return false
		case child.Type == html.ElementNode && child.Data != "th" && child.Data != "b" && child.Data != "strong" && !allStressed(child):
			return false
		}
	}
	return true
}

// isOwnPage reports whether a lone example is what its page is about, and only seems to be in a list:
// in a table of facts, a trail of links, or among related items.
func (p *page) isOwnPage(pl *plan) bool {
	g, columns, rows := pl.guess, pl.columns, pl.rows
	c := g.cases[0]
	held, isRow := p.inside(c.example, c.item), elem.Set(rows)
	own, elsewhere, titled := 0, 0, false
	for _, name := range p.names {
		i := slices.IndexFunc(columns, func(c *column) bool { return c.Name == name })
		_, isHeld := held[name]
		inTitle := isTitle(c.spots[name], isRow)
		switch titled = titled || inTitle; {
		case i >= 0 && columns[i].isOwn() && inTitle && !isConstant(p.values(columns[i].Field, few.Spread(rows, maxJudged))):
			return true
		case i >= 0 && columns[i].isOwn():
			if !isList(c.row.Get(name)) {
				own++
			}
		case i >= 0 && !columns[i].Shared:
		case i >= 0, !isHeld && len(c.spots[name]) > 0 && c.spots[name][0].Cost < plainCost:
			elsewhere++
		}
	}
	hasGaps := func(c *column) bool { return c.fitness < 0.8 }
	linked := slices.ContainsFunc(columns, isPageLink) || slices.ContainsFunc(slices.Collect(maps.Values(held)), func(s spot.Spot) bool {
		return elem.Within(s.Node, isLink) || s.Cost < plainCost && firstLink(s.Node) != nil && p.index.Text(firstLink(s.Node)) == p.index.Text(s.Node)
	})
	switch {
	case own == 0, pl.complete < 2, 3*pl.complete < len(rows):
		return true
	case titled && elsewhere == 1 && len(columns) == len(p.names) && p.fillsPage(pl):
		return false
	case elsewhere >= max(own, 2) && titled:
		return true
	case g.strong && countWithin(columns) >= 2:
		return elsewhere > own || titled && (len(rows) < 3 || 2*pl.complete <= len(rows))
	case !linked && (len(columns) < len(p.names) && firstLink(c.item) == nil || elsewhere > 0 || slices.ContainsFunc(columns, hasGaps)):
		return true
	}
	return titled || elsewhere > own || len(rows) < 3 && len(p.names) > own ||
		g.period > 0 && len(rows) < 4 || field.VisibleText(c.item, false) == "" && !linked
}

// isPartOfOwnPage foresees the plainest cases of isOwnPage, and saves fitting columns to them.
func (p *page) isPartOfOwnPage(g *guess) bool {
	c := g.cases[0]
	held, isPeer := p.inside(c.example, c.item), elem.Set(g.peers)
	// Own counts the single values in the item, and far the values that are not even among its siblings.
	own, far, farList, titled := 0, 0, false, false
	for name, spots := range c.spots {
		titled = titled || isTitle(spots, isPeer)
		if _, ok := held[name]; ok && !isList(c.row.Get(name)) {
			own++
		} else if !slices.ContainsFunc(spots, func(s spot.Spot) bool { return p.holds(c.item.Parent, s.Node) }) {
			far, farList = far+1, farList || isList(c.row.Get(name))
		}
	}
	switch {
	case own == 0, p.isMainBlock(g), (titled || farList) && 2*far > len(c.spots):
		return true
	case !titled || g.strong:
		return false
	}
	listed, content := p.shareOfText(g.peers)
	return firstLink(c.item) == nil || 4*listed < content
}

// isMainBlock reports whether a lone example's item is a block of the page's layout: a large one that
// alone has a main heading, or that says far more than all of its peers together.
func (p *page) isMainBlock(g *guess) bool {
	const large, ratio = 40, 3
	item, rest := g.cases[0].item, 0
	hasTitle := func(n *html.Node) bool { return p.overlaps(p.byTag["h1"], n) }
	alone := hasTitle(item)
	for _, n := range g.peers {
		if n != item {
			rest, alone = rest+len(p.index.Text(n)), alone && !hasTitle(n)
		}
	}
	return p.size(item) > large && (alone || len(p.index.Text(item)) > ratio*rest)
}

// isTitle reports whether a value is the page's main heading, outside the rows.
func isTitle(spots []spot.Spot, isRow map[*html.Node]bool) bool {
	return slices.ContainsFunc(spots, func(s spot.Spot) bool {
		return s.Cost < plainCost && elem.Within(s.Node, func(n *html.Node) bool { return n.Data == "h1" }) &&
			!elem.Within(s.Node, func(n *html.Node) bool { return isRow[n] })
	})
}

// fillsPage reports whether a list of whole, linked rows is most of what its page says, so that the page's title is the list's.
func (p *page) fillsPage(pl *plan) bool {
	if len(pl.rows) < 3 || pl.complete < len(pl.rows) || slices.ContainsFunc(few.Spread(pl.rows, maxJudged), func(n *html.Node) bool { return firstLink(n) == nil }) {
		return false
	}
	listed, content := p.shareOfText(pl.rows)
	return 2*listed > content
}

// shareOfText returns the size of the text of some items, and that of the page's content.
func (p *page) shareOfText(items []*html.Node) (listed, all int) {
	content := items[0]
	for _, n := range items {
		listed += len(p.index.Text(n))
	}
	for content.Parent != nil && content.Data != "main" && content.Data != "body" {
		content = content.Parent
	}
	return listed, p.textOutsideMargins(content)
}

func (p *page) textOutsideMargins(n *html.Node) int {
	if isMargin(n) {
		return 0
	}
	size := len(p.index.Text(n))
	for _, child := range children(n) {
		size -= len(p.index.Text(child)) - p.textOutsideMargins(child)
	}
	return size
}

func isConstant(values []any) bool {
	first, ok := values[0].(string)
	return ok && !slices.ContainsFunc(values, func(value any) bool { text, _ := value.(string); return text != first })
}
