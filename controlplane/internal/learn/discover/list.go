package discover

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/few"
	"github.com/trawl/trawl/controlplane/internal/learn/locate"
	"github.com/trawl/trawl/controlplane/internal/learn/naming"
	"github.com/trawl/trawl/controlplane/internal/learn/typing"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/workflow"
)

const (
	// maxChecked is how many items a type and a key are checked on.
	maxChecked = 2000
	// maxRivals is how many of the best groups may turn out to be the list.
	maxRivals = 3
)

// List returns a page's main list, or false if the page is none. Each item's link is also its column "url".
// Link is set only if that leads to pages of the same site.
func List(doc *workflow.Document) (draft.List, bool) {
	if doc.Root == nil || doc.IsXML {
		return draft.List{}, false
	}
	p := measure(doc)
	groups := p.groups()
	for _, g := range groups[:min(len(groups), maxRivals)] {
		if 2*g.score < groups[0].score || !p.isSubject(g) {
			continue
		}
		if list, ok := p.list(g); ok {
			return list, true
		}
	}
	return draft.List{}, false
}

func (p *page) list(g group) (list draft.List, ok bool) {
	columns, link := p.columns(g)
	if len(columns) == 0 {
		return list, false
	}
	var strays int
	if list.Items, strays, ok = p.itemLocator(g, columns); !ok {
		return list, false
	} else if strays > 0 {
		list.Doubts = append(list.Doubts, fmt.Sprintf("The items' selector also matches %d elements that may be no items.", strays))
	}
	read, taken := p.readerOf(few.Spread(g.items, maxChecked)), naming.Taken{}
	keyRank := 0
	for _, c := range columns {
		name := taken.Claim(c.names...)
		f := c.field
		f.As = read.typeOf(c, name, p.Language())
		list.Columns = append(list.Columns, draft.Column{Name: name, Field: f})
		if rank := keyRankOf(c, name, c == link); rank > keyRank && !f.IsArray() {
			if all := (column{texts: read.texts(f)}); all.distinct() == len(all.texts) {
				list.Key, keyRank = name, rank
			}
		}
	}
	if link != nil && p.leadsToPages(link) {
		list.Link = &link.field
	}
	return list, true
}

// keyRankOf is higher for a column that is likelier to stay the same for an item, and 0 for one that is no key.
func keyRankOf(c *column, name string, ownLink bool) int {
	counts := !slices.ContainsFunc(c.texts, func(text string) bool { return len(strings.Trim(text, "#. ")) > 3 })
	switch {
	case ownLink:
		return 4
	case c.kind == kindText && typing.IsCode(name) && (!counts || name == "id" || name == "code"): // a row's number moves with it
		return 3
	case c.kind == kindLink:
		return 2
	case name == "title" || name == "name":
		return 1
	}
	return 0
}

// itemLocator returns the cheapest way to find a group's items, and how many rows it gives that are unlike them.
func (p *page) itemLocator(g group, columns []*column) (best config.Field, strays int, ok bool) {
	candidates := locate.Items(p.Document, g.items)
	// A header or a heading among the items is left out by what only they have.
	for _, c := range slices.Clone(candidates[:min(len(candidates), 4)]) {
		if len(c.Others) == 0 || c.Field.Selector == "" || strings.Contains(c.Field.Selector, ",") {
			continue
		}
		for _, filter := range filters(g, columns) {
			if !p.separates(filter, g.items, c.Others) {
				continue
			}
			narrow := locate.Candidate{Field: config.Field{Selector: c.Field.Selector + filter}, Cost: c.Cost + 1}
			if others, all := p.othersOf(narrow.Field, g.items); all {
				narrow.Others = others
				if candidates = append(candidates, narrow); len(others) == 0 {
					break
				}
			}
		}
	}
	var lowest float64
	for _, c := range candidates {
		count := p.strays(g, c.Others, columns)
		cost := c.Cost + 8*float64(min(count, 1)) + 20*float64(count)/float64(len(g.items))
		if len(c.Others) > 0 {
			cost += 0.5
		}
		// A header gives no row, but would be counted as an item.
		if g.isTable() && len(c.Others) > 0 && !slices.ContainsFunc(c.Others, func(n *html.Node) bool { return n.Parent.Data != "thead" }) {
			cost++
		}
		if !ok || cost < lowest {
			best, strays, lowest, ok = c.Field, count, cost, true
		}
	}
	return best, strays, ok
}

// separates reports whether a filter keeps a few of the items and drops some of the others, which
// spares a long list a search for each filter that does not.
func (p *page) separates(filter string, items, others []*html.Node) bool {
	drops := func(n *html.Node) bool {
		return len(p.Find(config.Field{Selector: ":scope" + filter}, matchOf(n))) == 0
	}
	return !slices.ContainsFunc(few.Spread(items, 5), drops) && slices.ContainsFunc(few.Spread(others, maxStudied), drops)
}

func filters(g group, columns []*column) []string {
	// The entries of a directory's index are its relative links.
	const entry = `:not([href^="?"], [href^="/"], [href="../"])`
	all := []string{":has(a)", entry, ":has(a" + entry + ")"}
	if g.isTable() {
		all = append(all, ":has(td)", ":has(td + td)", ":not(:first-child)")
	}
	for _, c := range columns[:min(len(columns), 2)] {
		if css := c.field.Selector; css != "" && !strings.Contains(css, ":") {
			all = append(all, ":has("+css+")")
		}
	}
	return all
}

// othersOf returns what else a locator matches, and whether it matches all of the items.
func (p *page) othersOf(f config.Field, items []*html.Node) (others []*html.Node, all bool) {
	wanted := make(map[*html.Node]bool, len(items))
	for _, item := range items {
		wanted[item] = true
	}
	matches := p.Find(f, p.Whole())
	for _, m := range matches {
		if !wanted[m.Node] {
			others = append(others, m.Node)
		}
	}
	return others, len(matches)-len(others) == len(items)
}

// strays counts the elements that would give rows, but are not more items of the same list.
func (p *page) strays(g group, others []*html.Node, columns []*column) (count int) {
	some := few.Spread(others, maxStudied)
	if len(some) == 0 {
		return 0
	}
	read, filled, usual := p.readerOf(some), make([]int, len(some)), 0
	matched := make([]bool, len(some))
	for _, c := range columns {
		if 2*c.filled() > len(c.texts) {
			usual++
		}
		for i, value := range read(c.field) {
			matched[i] = matched[i] || value != nil && !c.field.IsArray()
			if asText(value) != "" {
				filled[i]++
			}
		}
	}
	for i, n := range some {
		e := p.extents[n]
		nested := slices.ContainsFunc(few.Spread(g.items, 5*maxStudied), func(item *html.Node) bool { return p.holds(item, n) || p.holds(n, item) })
		if (matched[i] || filled[i] > 0) && (e == nil || e.furniture || nested || usual < 3 || 4*filled[i] < 3*usual || p.isNoItem(n)) {
			count++
		}
	}
	return (count*len(others) + len(some) - 1) / len(some)
}
