// Package locate writes selectors that last, as a careful person would: labels, microdata and meaningful
// names come before positions, and before names that were generated or that only say how a thing looks.
//
// It tries a bounded number of selectors, so its time is in proportion to the scope.
package locate

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/elem"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/workflow"
)

const (
	// Weak is the least cost of a candidate that rests on a position, or on names that mean nothing.
	Weak = 5.0

	maxProposals  = 80
	maxCandidates = 12
	maxItemRules  = 24
	// maxStudied is how many of the targets are looked at for what they have in common.
	maxStudied = 64
	// firstOfSeveral is added where a selector is right only because its target comes first.
	firstOfSeveral = 0.7
)

// Candidate is one way to find some elements.
type Candidate struct {
	// Field has only a selector, an XPath or a label, or nothing for the scope itself.
	Field config.Field
	// Cost is lower for what is likelier to hold on other pages and after a redesign. A good name costs about 1.
	Cost float64
	// Others is what else it matches, in the page's order. Only Items sets it.
	Others []*html.Node
}

// Field returns ways to find targets in a scope, the cheapest first. One target is the first match that
// is not blank, and several are exactly the matches. A label may find another element with just the target's text.
// A nil scope is the page.
func Field(doc *workflow.Document, scope *html.Node, targets ...*html.Node) (found []Candidate) {
	scope = cmp.Or(scope, doc.Root)
	wanted := elem.Set(targets)
	for _, c := range Proposals(doc, scope, targets...) {
		if len(found) == maxCandidates {
			break
		}
		if len(targets) > 1 {
			if all := find(doc, asArray(c.Field), scope); len(all) == len(wanted) && len(without(all, wanted)) == 0 {
				found = append(found, c)
			}
		} else if all := find(doc, c.Field, scope); leads(all, targets[0], c.Field.Label != "") {
			c.Cost += Ambiguity(all)
			found = append(found, c)
		}
	}
	return ranked(found)
}

// Items returns selectors that match all of some items of a page, the cheapest first, whatever else they match.
func Items(doc *workflow.Document, items []*html.Node) (found []Candidate) {
	if len(items) == 0 {
		return nil
	}
	wanted := elem.Set(items)
	w := newWriter(doc, doc.Root, items, true)
	proposed := ranked(w.named(w.common(w.targets)))
	for _, c := range slices.Concat(proposed[:min(len(proposed), maxItemRules)], w.headed(), w.placed()) {
		if c.Field.XPath != "" { // a list's heading often names its search or its category
			c.Cost += 2
		}
		all := find(doc, c.Field, doc.Root)
		if c.Others = without(all, wanted); len(all)-len(c.Others) == len(wanted) {
			found = append(found, c)
		}
	}
	return ranked(found)
}

// Proposals returns what Field would try, the cheapest first, for a caller that has its own test. Each may also match other elements.
func Proposals(doc *workflow.Document, scope *html.Node, targets ...*html.Node) []Candidate {
	return propose(doc, scope, targets, len(targets) > 1)
}

// ListProposals is Proposals for the elements of a list of values, which may be longer elsewhere even if it has one here.
func ListProposals(doc *workflow.Document, scope *html.Node, targets ...*html.Node) []Candidate {
	return propose(doc, scope, targets, true)
}

func propose(doc *workflow.Document, scope *html.Node, targets []*html.Node, many bool) []Candidate {
	scope = cmp.Or(scope, doc.Root)
	if len(targets) == 0 {
		return nil
	} else if len(targets) == 1 && targets[0] == scope {
		return []Candidate{{Cost: 1}}
	}
	w := newWriter(doc, scope, targets, many)
	all := ranked(slices.Concat(w.named(append(w.common(w.targets), w.exclusions()...)), w.unions()))
	return ranked(slices.Concat(all[:min(len(all), maxProposals)], w.labelled(), w.headed(), w.placed()))
}

// Ambiguity is what it costs to take the first of some matches: nothing if the next few say the same.
func Ambiguity(matches []*html.Node) float64 {
	if len(matches) < 2 {
		return 0
	}
	first := elem.Text(matches[0])
	for _, n := range matches[1:min(len(matches), 4)] {
		if first == "" || elem.Text(n) != first {
			return firstOfSeveral + 0.1*float64(min(len(matches), 8))
		}
	}
	return 0
}

// leads reports whether a field with these matches would take its value from the target.
func leads(matches []*html.Node, target *html.Node, byLabel bool) bool {
	want := elem.Text(target)
	for _, n := range matches {
		if n == target {
			return true
		} else if text := elem.Text(n); text != "" || want == "" { // a target with no text is wanted for an attribute
			return byLabel && text == want && (elem.Holds(n, target) || elem.Holds(target, n) || n.Parent == nil)
		}
	}
	return false
}

func find(doc *workflow.Document, f config.Field, scope *html.Node) (nodes []*html.Node) {
	for _, m := range doc.Find(f, field.Match{Node: scope}) {
		if m.Node != nil {
			nodes = append(nodes, m.Node)
		}
	}
	return nodes
}

func asArray(f config.Field) config.Field {
	f.Type = "array"
	return f
}

// ranked sorts candidates by cost, and keeps the cheapest of those that are the same.
func ranked(all []Candidate) []Candidate {
	slices.SortStableFunc(all, func(a, b Candidate) int { return cmp.Compare(a.Cost, b.Cost) })
	seen := map[[3]string]bool{}
	return slices.DeleteFunc(all, func(c Candidate) bool {
		key := [3]string{c.Field.Selector, c.Field.XPath, c.Field.Label}
		again := seen[key]
		seen[key] = true
		return again
	})
}

func without(nodes []*html.Node, set map[*html.Node]bool) []*html.Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *html.Node) bool { return set[n] })
}

// briefText returns a node's text if it is short enough to be a name, in bounded time, or else "".
func briefText(n *html.Node) string {
	const maxBytes, maxNodes = 80, 24
	var text strings.Builder
	if n.Type == html.TextNode {
		text.WriteString(n.Data)
	}
	seen := 0
	for inner := range n.Descendants() {
		if seen++; seen > maxNodes {
			return ""
		} else if inner.Type == html.TextNode {
			text.WriteString(inner.Data)
		} else if inner.Type == html.ElementNode && inner.Data == "br" {
			text.WriteByte(' ')
		}
	}
	if text.Len() > 20*maxBytes {
		return ""
	} else if brief := strings.Join(strings.Fields(text.String()), " "); len(brief) <= maxBytes {
		return brief
	}
	return ""
}
