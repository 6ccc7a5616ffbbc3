package meta

// This file finds the dated entries that a page lists, whose dates are not the page's own.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// entry is a part of a page whose heading links to another page.
type entry struct {
	title string
	node  dom.ID
	// from and to are its part of the tree's text.
	from, to int32
}

// isListed reports whether a place in the tree's text is in one of several dated entries.
func (r *reader) isListed(at int32) bool {
	return slices.ContainsFunc(r.entries(), func(e entry) bool { return e.from <= at && at <= e.to })
}

// isListedItem reports whether an item is the markup of such an entry.
func (r *reader) isListedItem(item Item) bool {
	title := Clip(cmp.Or(item.Get("headline"), item.Get("name")).Text(), maxName)
	return title != "" && !r.isOwnTitle(title) && slices.ContainsFunc(r.entries(), func(e entry) bool { return e.title == title })
}

func (r *reader) isOwnTitle(text string) bool {
	return r.title != dom.Root && strings.Contains(Clip(r.tree.Line(r.title), maxName), text) || strings.Contains(r.OG["title"], text)
}

// entries returns the dated entries that stand beside another of their kind.
func (r *reader) entries() []entry {
	if r.looked {
		return r.listed
	}
	r.looked = true
	dated := slices.DeleteFunc(r.linkedParts(), func(e entry) bool { return !r.isDated(e) })
	alike := func(i, j int) bool {
		if j < 0 || j == len(dated) {
			return false
		}
		a, b := &r.tree.Nodes[dated[i].node], &r.tree.Nodes[dated[j].node]
		return a.Tag == b.Tag && a.Parent == b.Parent
	}
	for i, e := range dated {
		if alike(i, i-1) || alike(i, i+1) {
			r.listed = append(r.listed, e)
		}
	}
	return r.listed
}

// linkedParts returns, for each heading that links away, the most of the page that has no other such
// heading. The part with the page's own headline is left out.
func (r *reader) linkedParts() (parts []entry) {
	nodes := r.tree.Nodes
	var linked []int
	for i, id := range r.headingIDs {
		if r.linksAway(id) {
			linked = append(linked, i)
		}
	}
	for k, i := range linked {
		heading := r.headingIDs[i]
		holdsAnother := func(id dom.ID) bool {
			return k > 0 && r.tree.Holds(id, r.headingIDs[linked[k-1]]) || k+1 < len(linked) && r.tree.Holds(id, r.headingIDs[linked[k+1]])
		}
		id := heading
		for id != dom.Root && !holdsAnother(nodes[id].Parent) {
			id = nodes[id].Parent
		}
		e := entry{title: r.Headings[i], node: id, from: nodes[id].From, to: nodes[id].To}
		if e.from == nodes[heading].From && e.to == nodes[heading].To { // With no wrapper, it runs to the next heading.
			if e.to = nodes[nodes[id].Parent].To; i+1 < len(r.headingIDs) {
				e.to = max(e.from, min(e.to, nodes[r.headingIDs[i+1]].From))
			}
		}
		if r.Headline == dom.Root || !r.tree.Holds(id, r.Headline) || r.Headline == heading && !r.isOwnTitle(e.title) {
			parts = append(parts, e)
		}
	}
	return parts
}

// linksAway reports whether a heading is a link to another page. One to a person heads a byline, or a
// post of the page's own thread.
func (r *reader) linksAway(heading dom.ID) bool {
	link := r.tree.HeadingLink(heading)
	href := r.tree.Attr(link, "href")
	if containsAny(href, "/author", "/user/", "/users/", "/u/", "/members/", "member.php", "/profile", "=profile", "=viewprofile") || dom.HasWord(r.tree.Attr(link, "rel"), "author") {
		return false
	}
	return link != dom.Root && href != "" && href[0] != '#' && href != r.CanonicalURL && href != r.file && (r.target == "/" || !strings.HasSuffix(href, r.target))
}

func (r *reader) isDated(e entry) bool {
	if slices.ContainsFunc(r.tree.Nodes[e.node:r.tree.Nodes[e.node].End], func(n dom.Node) bool { return n.Tag == dom.Time }) {
		return true
	}
	for line := range strings.SplitSeq(r.tree.Text[e.from:e.to], "\n") {
		if len(line) <= maxByline && containsAny(line, "20", "19") && dateIn(line) != "" {
			return true
		}
	}
	return false
}
