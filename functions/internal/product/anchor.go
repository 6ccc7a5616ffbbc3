package product

import (
	"cmp"
	"sort"
	"strings"

	"github.com/trawl/trawl/functions/internal/dom"
)

// What is near the name lies within so many bytes of text before and after it, and so many nodes.
const (
	nearBefore = 600
	nearAfter  = 4000
	nearNodes  = 4000
)

// findAnchor moves the anchor to the product's name, if the page shows that outside its headline.
// With no name in markup, the longest part of the title is taken for it.
func (r *reader) findAnchor() {
	name := cmp.Or(r.Name, longestPart(cmp.Or(r.facts.OG["title"], r.title)))
	if name == "" || r.anchor != dom.Root && likeness(words(name), words(r.tree.Visible(r.anchor))) >= 0.3 {
		return
	}
	isSure := r.Name != "" || r.anchor == dom.Root
	if !isSure && r.shownHint() > 0 { // a title may be the shop's slogan, so a headline with a price stands
		return
	}
	const tries = 8
	found, left := dom.Root, tries
	for at := range occurrences(r.tree.Text, name) {
		id := r.textAt(at)
		if r.placeOf(id)&(elsewhere|linked|unseen) == 0 && (isSure || len(r.tree.Visible(id)) == len(name)) {
			found = id
			break
		}
		if isSure {
			found = cmp.Or(found, id)
		}
		if left--; left == 0 {
			break
		}
	}
	if found != dom.Root {
		r.moveAnchor(found)
	}
}

func longestPart(title string) (longest string) {
	for part := range strings.SplitSeq(titleBars.Replace(title), "|") {
		if part = strings.TrimSpace(part); len(part) > len(longest) {
			longest = part
		}
	}
	return longest
}

var titleBars = strings.NewReplacer(" - ", "|", " – ", "|", " — ", "|", " :: ", "|", " : ", "|", " » ", "|")

func (r *reader) moveAnchor(id dom.ID) {
	r.anchor = id
	clear(r.places)
}

// textAt returns the text node that holds a byte of Tree.Text.
func (r *reader) textAt(at int) dom.ID {
	id := r.nodeAt(at)
	for r.tree.Nodes[id].End > id+1 {
		id++
	}
	return id
}

// nodeAt returns the outermost node that begins with the text node that holds a byte of Tree.Text.
func (r *reader) nodeAt(at int) dom.ID {
	nodes := r.tree.Nodes
	// Only the ends of leaves are in order, so an element is judged by its first leaf.
	return dom.ID(min(len(nodes)-1, sort.Search(len(nodes), func(i int) bool {
		for int(nodes[i].End) > i+1 {
			i++
		}
		return int(nodes[i].To) > at
	})))
}

// near returns the range of nodes around the anchor.
func (r *reader) near() (from, to dom.ID) {
	at := int(r.tree.Nodes[r.anchor].From)
	from, to = max(r.anchor-nearNodes, 1), min(r.anchor+nearNodes, dom.ID(len(r.tree.Nodes)))
	if at > nearBefore {
		from = max(from, r.nodeAt(at-nearBefore))
	}
	return from, min(to, r.nodeAt(at+nearAfter)+1)
}
