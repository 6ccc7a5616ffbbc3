package selector

import (
	"math/bits"
	"slices"
	"sort"

	"golang.org/x/net/html"
)

// maxHops lets a set of hops be the bits of a word.
const maxHops = 63

// route is a selector that leads from the scope, such as "+ tr .score". It is followed from left
// to right, so that nothing remembered depends on the scope, and nothing off the route is visited.
type route struct {
	// start is what the scope itself must match.
	start matcher
	hops  []hop
}

type hop struct {
	combinator byte
	test       matcher
}

// departure is a hop with ~, and the parent of the siblings that it is taken among.
type departure struct {
	hop    *hop
	parent *html.Node
}

// lead is a sibling that leads somewhere, and all that it and those after it lead to.
type lead struct {
	sibling *html.Node
	found   []*html.Node
}

func (r *route) from(s *Search, scope *html.Node) []*html.Node {
	if !r.start.match(s, scope) {
		return nil
	}
	return s.follow(r.hops, scope)
}

// match makes a route an argument of :has.
func (r *route) match(s *Search, n *html.Node) bool { return len(r.from(s, n)) > 0 }

func (s *Search) follow(hops []hop, n *html.Node) []*html.Node {
	if len(hops) == 0 {
		return []*html.Node{n}
	}
	switch hops[0].combinator {
	case '+':
		for n = n.NextSibling; n != nil && n.Type != html.ElementNode; {
			n = n.NextSibling
		}
		if n == nil || !hops[0].test.match(s, n) {
			return nil
		}
		return s.follow(hops[1:], n)
	case '~':
		leads := s.leads(hops, n.Parent)
		if i := sort.Search(len(leads), func(i int) bool { return s.extent(leads[i].sibling).first > s.extent(n).first }); i < len(leads) {
			return leads[i].found
		}
		return nil
	}
	d := descent{Search: s, hops: hops}
	for i, h := range hops {
		switch h.combinator {
		case '>':
			d.child |= 1 << i
		case '+':
			d.next |= 1 << i
		case '~':
			d.sibling |= 1 << i
		default:
			d.descendant |= 1 << i
		}
	}
	d.visit(n, 1)
	return d.found
}

// leads follows a route that starts with ~ for all of a parent's children at once. What it finds
// from one is the tail of what it finds from an earlier one, so they share one list.
func (s *Search) leads(hops []hop, parent *html.Node) []lead {
	leads, known := s.later[departure{&hops[0], parent}]
	if known || parent == nil {
		return leads
	}
	for n := range parent.ChildNodes() {
		if n.Type == html.ElementNode && hops[0].test.match(s, n) {
			if found := s.follow(hops[1:], n); len(found) > 0 {
				leads = append(leads, lead{n, found})
			}
		}
	}
	// With another ~ among the same siblings, each already leads to all that the later ones do.
	if turn := slices.IndexFunc(hops[1:], func(h hop) bool { return h.combinator != '+' }); turn < 0 || hops[1+turn].combinator != '~' {
		var all []*html.Node
		for _, l := range leads {
			all = append(all, l.found...)
		}
		for i, l := range leads {
			leads[i].found, all = all, all[len(l.found):]
		}
	}
	remember(&s.later, departure{&hops[0], parent}, leads)
	return leads
}

// descent follows hops below a node in one pass. Bit i of a set stands for hop i.
type descent struct {
	*Search
	hops []hop
	// These are the hops of each combinator.
	child, descendant, next, sibling uint64
	found                            []*html.Node
}

// visit tests a parent's children against the hops that are open to all of them.
func (d *descent) visit(parent *html.Node, open uint64) {
	var beside uint64 // the hops that earlier siblings have opened
	for n := parent.FirstChild; n != nil && d.step(); n = n.NextSibling {
		if n.Type != html.ElementNode {
			continue
		}
		var opened uint64
		for rest := open | beside; rest != 0; rest &= rest - 1 {
			if i := bits.TrailingZeros64(rest); d.hops[i].test.match(d.Search, n) {
				opened |= 2 << i
			}
		}
		if opened>>len(d.hops) != 0 {
			d.found = append(d.found, n)
		}
		beside = (beside|opened)&d.sibling | opened&d.next
		if below := (open|opened)&d.descendant | opened&d.child; below != 0 {
			d.visit(n, below)
		}
	}
}
