package discover

// This file finds the elements that repeat, and ranks them as a page's items.

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/elem"
	"github.com/trawl/trawl/controlplane/internal/learn/few"
	"github.com/trawl/trawl/controlplane/internal/learn/locate"
)

const (
	maxGroups    = 40
	maxStudied   = 40
	maxItemNodes = 400
	// fullItem is the number of letters past which an item counts for no more, so that cards beat the sections that hold them.
	fullItem = 220
)

var (
	// passing matches a class that only some of a list's items have.
	passing = regexp.MustCompile(`(?i)(?:^|[-_])(?:odd|even|alt|alternate|active|current|selected|first|last|featured|sticky|new|hidden|loaded|lazy\w*)(?:$|[-_]|row)`)
	wayUp   = regexp.MustCompile(`(?i)^(?:\.\./?|parent directory/?)[ -]*$`)
	// rowTags are items whatever their classes.
	rowTags  = wordSet("tr li dt tbody")
	itemTags = wordSet("tr li dt div article section a p td table tbody dl ul figure details blockquote span form h2 h3 h4 h5")
)

// group is elements that stand in like places and are built alike.
type group struct {
	items []*html.Node
	// tail is set if the element after each item belongs to it, as a dd does to its dt.
	tail  bool
	score float64
	// linked is the share of items with a link that no other has, and alike how much of their build they share.
	linked, alike float64
	// parts is how many texts an item has, as a rule.
	parts   int
	letters int
}

// groups returns the page's likeliest lists, the best first.
func (p *page) groups() (all []group) {
	for _, items := range p.repeats() {
		g := group{items: items}
		for _, item := range items {
			g.score += p.weight(item)
		}
		all = append(all, g)
	}
	byScore := func(a, b group) int { return cmp.Compare(b.score, a.score) }
	slices.SortStableFunc(all, byScore)
	all = all[:min(len(all), maxGroups)]
	for i := range all {
		if p.stopped() {
			return nil
		}
		all[i] = p.judge(all[i].items)
	}
	all = slices.DeleteFunc(all, func(g group) bool { return g.score == 0 })
	for i, outer := range all {
		for _, inner := range all {
			if p.onlyGathers(outer, inner) {
				all[i].score = min(all[i].score, 0.9*inner.score)
			}
		}
	}
	slices.SortStableFunc(all, byScore)
	return all
}

// onlyGathers reports whether a group's items are the tables or sections that hold another's.
func (p *page) onlyGathers(outer, inner group) bool {
	first := inner.items[0]
	more := len(inner.items) >= 2*len(outer.items) && inner.linked > 0.8 && inner.alike > 0.8 && (inner.parts > 1 || first.Data == "li" && 10*inner.letters > 8*outer.letters)
	rows := inner.isTable() && len(inner.items) >= len(outer.items) && p.hasHeader(first)
	return (more || rows) && 10*inner.letters > 6*outer.letters &&
		slices.ContainsFunc(outer.items, func(n *html.Node) bool { return n != first && p.holds(n, first) })
}

// repeats returns the sets of elements that have one path of tags and classes, where some are siblings.
func (p *page) repeats() (all [][]*html.Node) {
	for queue := [][]*html.Node{{p.Root}}; len(queue) > 0; queue = queue[1:] {
		var children []*html.Node
		for _, parent := range queue[0] {
			children = append(children, p.children(parent)...)
		}
		children = slices.DeleteFunc(children, func(n *html.Node) bool { return p.extents[n].furniture || p.extents[n].letters == 0 })
		for _, kind := range kinds(children) {
			queue = append(queue, kind)
			tag := kind[0].Data
			if len(kind) < 2 || !itemTags[tag] && !strings.Contains(tag, "-") {
				continue
			}
			// One to a parent is only a part of that parent, unless the parents are groups with a heading or a header.
			if len(kind) > len(queue[0]) || tag == "tr" || hasSiblings(kind) {
				all = append(all, kind)
			}
		}
	}
	return all
}

func hasSiblings(nodes []*html.Node) bool {
	for i := 1; i < len(nodes); i++ {
		if nodes[i].Parent == nodes[i-1].Parent {
			return true
		}
	}
	return false
}

// kinds parts elements by their tag and the commonest of their classes.
func kinds(nodes []*html.Node) (all [][]*html.Node) {
	if len(nodes) == 1 {
		return [][]*html.Node{nodes}
	}
	uses := map[string]int{}
	for _, n := range nodes {
		for _, class := range classes(n) {
			uses[class]++
		}
	}
	for class, count := range uses {
		if passing.MatchString(class) || strings.ContainsAny(class, "0123456789") && (count == 1 || !locate.Generated(class)) {
			delete(uses, class)
		}
	}
	places := map[[2]string]int{}
	for _, n := range nodes {
		key := [2]string{n.Data}
		for _, class := range classes(n) {
			if !rowTags[n.Data] && uses[class] > uses[key[1]] {
				key[1] = class
			}
		}
		if _, ok := places[key]; !ok {
			places[key], all = len(all), append(all, nil)
		}
		all[places[key]] = append(all[places[key]], n)
	}
	return all
}

func (p *page) weight(item *html.Node) float64 {
	e := p.extents[item]
	return float64(min(e.letters, fullItem) + 30*min(e.images, 1) + 15*min(e.links, 1) + 5*min(e.texts, 6))
}

// judge keeps the elements that are built like most of them, and scores those.
func (p *page) judge(nodes []*html.Node) (g group) {
	nodes = slices.DeleteFunc(slices.Clone(nodes), p.isNoItem)
	nodes = p.leaders(p.ofLikeTables(nodes))
	studied, uses := few.Spread(nodes, maxStudied), map[string]int{}
	for _, n := range studied {
		for part := range p.build(n) {
			uses[part]++
		}
	}
	usual := 0
	for _, count := range uses {
		if 2*count > len(studied) {
			usual++
		}
	}
	for _, n := range nodes {
		build, shared := p.build(n), 0
		for part := range build {
			if 2*uses[part] > len(studied) {
				shared++
			}
		}
		if shared > 0 && 2*shared >= usual {
			g.items = append(g.items, n)
			g.alike += float64(shared) / float64(usual+len(build)-shared)
		}
	}
	if len(g.items) < 2 {
		return group{}
	}
	g.alike /= float64(len(g.items))
	g.tail, g.linked = p.haveTails(g.items), p.linkedShare(few.Spread(g.items, maxStudied))
	parts := make([]int, len(g.items))
	for i, item := range g.items {
		for _, n := range g.scopes(item) {
			if e := p.extents[n]; e != nil {
				g.score, g.letters, parts[i] = g.score+p.weight(n), g.letters+e.content, parts[i]+e.texts+min(e.images, 1)
			}
		}
	}
	slices.Sort(parts)
	g.parts = parts[len(parts)/2]
	g.score *= g.alike * g.alike * float64(min(g.parts, 3)) * float64(len(g.items)) / float64(len(g.items)+2)
	if !g.isTable() {
		g.score *= 0.25 + 0.75*g.linked
	}
	return g
}

func (g group) isTable() bool { return g.items[0].Data == "tr" }

// scopes returns the elements that make up an item.
func (g group) scopes(item *html.Node) []*html.Node {
	if next := nextElement(item); g.tail && next != nil {
		return []*html.Node{item, next}
	}
	return []*html.Node{item}
}

// isNoItem reports whether an element is a header, a total, a column or a part of the page's frame.
func (p *page) isNoItem(n *html.Node) bool {
	e := p.extents[n]
	if e.links == 1 && wayUp.MatchString(p.brief(n)) {
		return true
	}
	switch n.Data {
	case "a": // one that sorts a directory's index
		return n.Parent.Data == "pre" && strings.HasPrefix(elem.Attr(n, "href"), "?")
	case "td":
		return e.images == 0 || e.links == 0 || e.texts < 2
	case "tr":
		cells := p.children(n)
		plain := func(cell *html.Node) bool { return cell.Data == "td" && p.extents[cell].letters > 0 }
		return n.Parent.Data == "thead" || n.Parent.Data == "tfoot" || !slices.ContainsFunc(cells, plain) || p.isHeaderRow(n)
	}
	return e.central && 2*e.letters > p.extents[p.Root].content
}

// isHeaderRow reports whether a row of td heads its table: it is the first, and only words where the next has numbers or links.
func (p *page) isHeaderRow(row *html.Node) bool {
	for before := row.PrevSibling; before != nil; before = before.PrevSibling {
		if before.Type == html.ElementNode {
			return false
		}
	}
	next := nextElement(row)
	if p.extents[next] == nil || p.extents[row].letters > 200 || len(p.children(row)) < 2 || strings.ContainsAny(elem.Text(row), "0123456789") {
		return false
	}
	return p.extents[row].links == 0 && (p.extents[next].links > 0 || strings.ContainsAny(elem.Text(next), "0123456789"))
}

// ofLikeTables drops the rows of tables that have none of the commonest width.
func (p *page) ofLikeTables(rows []*html.Node) []*html.Node {
	if len(rows) == 0 || rows[0].Data != "tr" {
		return rows
	}
	widths, uses, usual := map[*html.Node]int{}, map[int]int{}, 0
	for _, row := range rows {
		width := len(p.children(row))
		widths[row] = width
		if uses[width]++; uses[width] > uses[usual] || uses[width] == uses[usual] && width > usual {
			usual = width
		}
	}
	like := map[*html.Node]bool{}
	for _, row := range rows {
		like[row.Parent] = like[row.Parent] || widths[row] == usual
	}
	return slices.DeleteFunc(rows, func(row *html.Node) bool { return !like[row.Parent] })
}

// leaders returns the first row of each pair, where every item takes two rows that differ.
func (p *page) leaders(all []*html.Node) []*html.Node {
	if len(all) < 6 || all[0].Data != "tr" {
		return all
	}
	// The tables above and below a long one may only lay the page out.
	rows := slices.DeleteFunc(slices.Clone(all), func(row *html.Node) bool { return row.Parent != all[len(all)/2].Parent })
	if 10*len(rows) < 9*len(all) {
		rows = all
	}
	width := func(i int) int { return len(p.children(rows[i])) }
	var firsts []*html.Node
	for i := range rows {
		if width(i) != width(0) {
			continue
		} else if i+1 == len(rows) || width(i+1) >= width(0) || nextElement(rows[i]) != rows[i+1] {
			return all
		}
		firsts = append(firsts, rows[i])
	}
	if len(rows) > 2*len(firsts)+2 { // the others are more than second rows and a pager
		return all
	}
	return firsts
}

// build returns what an element is made of: the ends of the paths to its texts, links and images.
func (p *page) build(item *html.Node) map[string]bool {
	parts := map[string]bool{}
	if item.Data == "tr" {
		cells := p.children(item)
		for i := range cells[:min(len(cells), maxStudied)] {
			parts[string(rune('0'+i))] = true
		}
		if len(cells) > 1 {
			parts["cells"], parts["columns"] = true, true
			return parts
		}
	}
	for _, n := range p.within(item, maxItemNodes/4) {
		if n == item {
			if hasOwnText(n) {
				parts["text"] = true
			}
		} else if n.Data == "img" || n.Data == "a" || hasOwnText(n) {
			parts[n.Parent.Data+">"+n.Data] = true
		}
	}
	return parts
}

// haveTails reports whether most items are followed by an element of one kind that is no item.
func (p *page) haveTails(items []*html.Node) bool {
	tag, first := items[0].Data, nextElement(items[0])
	if first == nil || tag != "dt" && tag != "tr" && !isHeading(items[0]) {
		return false
	}
	count := 0
	for i, item := range items {
		next := nextElement(item)
		if i+1 < len(items) && next == items[i+1] && tag != "dt" {
			return false
		} else if e := p.extents[next]; e != nil && next.Data == first.Data && e.letters > 0 {
			count++
		}
	}
	return 10*count >= 8*len(items) && (tag != "tr" || len(items) > 2 && items[0].Parent == items[1].Parent)
}

func (p *page) linkedShare(items []*html.Node) float64 {
	owners := map[string]*html.Node{}
	for _, item := range items {
		for _, n := range p.within(item, maxItemNodes) {
			if href := elem.Attr(n, "href"); isLink(n) && p.leadsAway(href) && !p.isInSentence(n) {
				if owner, seen := owners[href]; !seen {
					owners[href] = item
				} else if owner != item {
					owners[href] = nil
				}
			}
		}
	}
	linked := map[*html.Node]bool{}
	for _, owner := range owners {
		linked[owner] = true
	}
	delete(linked, nil)
	return float64(len(linked)) / float64(len(items))
}

func (p *page) leadsAway(href string) bool {
	to, ok := p.Link(href)
	return ok && to != p.URL && !strings.HasPrefix(href, "#")
}

// isInSentence reports whether a link is a few words in running text, which it does not start.
func (p *page) isInSentence(a *html.Node) bool {
	for up, n := 0, a; up < 2 && n.Parent != nil; up, n = up+1, n.Parent {
		if before := n.PrevSibling; before != nil && before.Type == html.TextNode && letters(before.Data) > 15 && n.Parent.Data != "pre" {
			return p.extents[n.Parent].letters-p.extents[n.Parent].linked > 50 && !isFileURL(elem.Attr(a, "href"))
		}
	}
	return false
}
