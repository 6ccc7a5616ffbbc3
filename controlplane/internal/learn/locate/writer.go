package locate

// This file joins steps into CSS selectors.

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/elem"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/workflow"
)

const (
	// maxClimb is how many of a target's ancestors may lend their names.
	maxClimb   = 10
	maxAnchors = 14
	maxOwn     = 5
	// maxKinds is how many kinds of element one list of selectors may join.
	maxKinds = 3
	// maxSiblings is how many of a node's siblings are looked at.
	maxSiblings = 64
)

// writer proposes selectors for one set of targets.
type writer struct {
	doc   *workflow.Document
	scope *html.Node
	// targets is a sample of those in wanted.
	targets []*html.Node
	wanted  map[*html.Node]bool
	// many is set if the targets are a list, so that no place among its elements or groups counts.
	many bool

	known map[*html.Node][]step
	names map[string]float64
}

func newWriter(doc *workflow.Document, scope *html.Node, targets []*html.Node, many bool) *writer {
	w := &writer{doc: doc, scope: scope, wanted: elem.Set(targets), many: many, known: map[*html.Node][]step{}, names: map[string]float64{}}
	count := min(len(targets), maxStudied)
	for i := range count {
		w.targets = append(w.targets, targets[i*(len(targets)-1)/max(count-1, 1)])
	}
	return w
}

func css(cost float64, parts ...string) Candidate {
	return Candidate{Field: config.Field{Selector: strings.Join(parts, " ")}, Cost: cost}
}

func (w *writer) common(nodes []*html.Node) []step { return shared(nodes, w.steps) }

// inside reports whether n is an element below the scope that tells one part of a page from another.
func (w *writer) inside(n *html.Node) bool {
	return n != nil && n != w.scope && n.Type == html.ElementNode && (w.doc.IsXML || n.Data != "body" && n.Data != "head" && n.Data != "html")
}

// anchors returns the names of a node's ancestors, which cost more the further off they are.
func (w *writer) anchors(n *html.Node) (all []step) {
	for up, outer := 0, n.Parent; up < maxClimb && w.inside(outer); up, outer = up+1, outer.Parent {
		own := w.steps(outer)
		for i, s := range own {
			if i < 3 || s.css == w.tag(outer).css {
				all = append(all, step{s.css, s.cost + 0.15*float64(up)})
			}
		}
	}
	return cheapest(all, len(all))
}

// named returns selectors that end in one of the targets' own steps, alone and after names of what holds them.
func (w *writer) named(own []step) (all []Candidate) {
	for _, s := range own {
		all = append(all, css(s.cost, s.css))
	}
	// The bare tag is always among the ends, since its classes may mean nothing.
	ends := slices.Clone(own[:min(len(own), maxOwn)])
	if i := indexOf(own, w.tag(w.targets[0]).css); i >= maxOwn {
		ends = append(ends, own[i])
	}
	anchors := shared(w.targets, w.anchors)
	parents := shared(w.targets, func(n *html.Node) []step {
		if !w.inside(n.Parent) {
			return nil
		}
		return w.steps(n.Parent)
	})
	for _, end := range ends {
		for _, a := range anchors[:min(len(anchors), maxAnchors)] {
			all = append(all, css(joined(a, end), a.css, end.css))
		}
		for _, p := range parents[:min(len(parents), 3)] {
			all = append(all, css(joined(p, end)+0.2, p.css, ">", end.css))
			for _, a := range anchors[:min(len(anchors), 5)] {
				if indexOf(parents, a.css) < 0 {
					all = append(all, css(joined(a, end)+0.2+0.15*p.cost, a.css, p.css, ">", end.css))
				}
			}
		}
		if w.scope != w.doc.Root && !slices.ContainsFunc(w.targets, func(n *html.Node) bool { return n.Parent != w.scope }) {
			all = append(all, css(end.cost+0.3, ">", end.css))
		}
	}
	return all
}

// joined is the cost of two steps together. The better one does most of the finding, but either may fail.
func joined(outer, inner step) float64 {
	cost := min(outer.cost, inner.cost+0.3) + 0.2*max(outer.cost, inner.cost) + 0.1
	if inner.cost <= costStem { // a name that is good alone gains nothing
		cost = max(cost, inner.cost+0.1)
	}
	for _, s := range []step{outer, inner} {
		if s.cost >= costPassing-0.1 {
			cost += 3.5
		} else if s.cost > costPlainTag && strings.Contains(s.css, ".") {
			cost++
		}
	}
	return cost
}

// exclusions returns steps that leave out what stands among a list's elements and looks like them, such as headings.
func (w *writer) exclusions() (all []step) {
	if len(w.targets) < 2 {
		return nil
	}
	marks := func(n *html.Node) (steps []step) {
		steps = w.classSteps(n, "")
		for inner := range n.Descendants() {
			if len(steps) > maxSiblings {
				break
			} else if inner.Type == html.ElementNode {
				steps = append(steps, step{":has(" + w.tag(inner).css + ")", 2})
			}
		}
		return steps
	}
	first := w.targets[0]
	strangers := slices.DeleteFunc(firstElements(first.Parent), func(n *html.Node) bool { return w.wanted[n] || n.Data != first.Data })
	if len(strangers) == 0 {
		return nil
	}
	own := w.common(w.targets)
	for _, mark := range shared(strangers, marks) {
		if len(own) > 0 && len(all) < 2 && !slices.ContainsFunc(w.targets, func(n *html.Node) bool { return indexOf(marks(n), mark.css) >= 0 }) {
			all = append(all, step{own[0].css + ":not(" + mark.css + ")", own[0].cost + 0.2*mark.cost})
		}
	}
	return all
}

func firstElements(parent *html.Node) (elements []*html.Node) {
	for n := parent.FirstChild; n != nil && len(elements) < maxSiblings; n = n.NextSibling {
		if n.Type == html.ElementNode {
			elements = append(elements, n)
		}
	}
	return elements
}

// unions returns lists of selectors, for targets that have a few tags, or a few names.
func (w *writer) unions() []Candidate {
	byTag := w.kinds(func(n *html.Node) string { return n.Data })
	byName := w.kinds(func(n *html.Node) string { return n.Data + w.steps(n)[0].css })
	if len(byName) == len(byTag) {
		return w.union(byTag)
	}
	return append(w.union(byTag), w.union(byName)...)
}

// kinds groups the targets by a key.
func (w *writer) kinds(key func(*html.Node) string) (kinds [][]*html.Node) {
	for _, n := range w.targets {
		if i := slices.IndexFunc(kinds, func(kind []*html.Node) bool { return key(kind[0]) == key(n) }); i >= 0 {
			kinds[i] = append(kinds[i], n)
		} else {
			kinds = append(kinds, []*html.Node{n})
		}
	}
	return kinds
}

func (w *writer) union(kinds [][]*html.Node) (all []Candidate) {
	if len(kinds) < 2 || len(kinds) > maxKinds {
		return nil
	}
	ends := [][]step{nil}
	for _, kind := range kinds {
		own := w.common(kind)
		var longer [][]step
		for _, s := range cheapest(append(own[:min(len(own), 3)], w.tag(kind[0])), 4) {
			for _, start := range ends {
				longer = append(longer, append(slices.Clone(start), s))
			}
		}
		ends = longer
	}
	anchors := shared(w.targets, w.anchors)
	for _, end := range ends {
		parts, worst := make([]string, len(end)), step{}
		for i, s := range end {
			if parts[i] = s.css; s.cost > worst.cost {
				worst = s
			}
		}
		worst.cost -= 0.05 * float64(wordsInCommon(parts))
		all = append(all, css(worst.cost+0.5, strings.Join(parts, ", ")))
		for _, a := range anchors[:min(len(anchors), 5)] {
			all = append(all, css(joined(a, worst)+0.5, a.css, strings.Join(parts, ", "+a.css+" ")))
		}
	}
	return all
}

// wordsInCommon counts the words that every name has. Names that share more are likelier to be of one part of the page.
func wordsInCommon(names []string) int {
	words := Words(names[0])
	for _, name := range names[1:] {
		own := Words(name)
		words = slices.DeleteFunc(words, func(word string) bool { return !slices.Contains(own, word) })
	}
	return min(len(words), 4)
}

// placed returns selectors that go by position. Targets at several depths, or with several tags, get a path for each kind.
func (w *writer) placed() []Candidate {
	all := w.paths(w.targets)
	kinds := w.kinds(func(n *html.Node) string {
		depth := 0
		for outer := n; outer != nil; outer = outer.Parent {
			depth++
		}
		return fmt.Sprint(n.Data, " ", depth)
	})
	if len(kinds) < 2 || len(kinds) > maxKinds+1 {
		return all
	}
	var near, whole []string
	for _, kind := range kinds {
		paths := w.paths(kind)
		if len(paths) == 0 {
			return all
		}
		near, whole = append(near, paths[0].Field.Selector), append(whole, paths[len(paths)-1].Field.Selector)
	}
	return append(all, css(Weak+2, strings.Join(near, ", ")), css(Weak+4, strings.Join(whole, ", ")))
}

// paths returns selectors that lead down to some nodes from a named ancestor, and last from the scope.
func (w *writer) paths(level []*html.Node) (all []Candidate) {
	path, cost := "", Weak
	for up := 0; ; up++ {
		first := level[0]
		if first == w.scope || first.Type != html.ElementNode {
			if first == w.scope && first.Type == html.ElementNode {
				return append(all, css(cost+0.2, ">", path))
			}
			return append(all, css(cost+2, path))
		}
		if up > 0 && up <= maxClimb && w.inside(first) {
			if own := w.common(level); len(own) > 0 && own[0].cost < costLooks {
				all = append(all, css(cost+0.2*own[0].cost, own[0].css, ">", path))
			}
		}
		part := w.position(level, up == 0 && w.many)
		if cost += 0.05; strings.Contains(part, ":nth") {
			cost += 0.3
		}
		path = strings.TrimSuffix(part+" > "+path, " > ")
		var parents []*html.Node
		for _, n := range level {
			if n.Parent == nil {
				return all
			}
			parents = append(parents, n.Parent)
		}
		level = slices.Compact(parents)
	}
}

// position returns a step for some nodes, with their place among their siblings if they have one place and need it.
func (w *writer) position(nodes []*html.Node, anywhere bool) string {
	first := nodes[0]
	if slices.ContainsFunc(nodes, func(n *html.Node) bool { return n.Data != first.Data }) {
		return "*"
	}
	tag := w.tag(first).css
	if len(nodes) > 1 && nodes[1].Parent == first.Parent || anywhere && len(nodes) == 1 {
		return tag
	}
	place, alone := placeOf(first)
	if alone || slices.ContainsFunc(nodes[1:], func(n *html.Node) bool { other, _ := placeOf(n); return other != place }) {
		return tag
	}
	return fmt.Sprintf("%s:nth-of-type(%d)", tag, place)
}

// placeOf counts from 1 among the siblings that have n's tag.
func placeOf(n *html.Node) (place int, alone bool) {
	for other := n; other != nil; other = other.PrevSibling {
		if other.Type == html.ElementNode && other.Data == n.Data {
			place++
		}
	}
	for other := n.NextSibling; other != nil && place == 1; other = other.NextSibling {
		if other.Type == html.ElementNode && other.Data == n.Data {
			return place, false
		}
	}
	return place, place == 1
}
