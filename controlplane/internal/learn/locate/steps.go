package locate

// This file lists the ways to name one element, with no regard to where it stands.

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/shared/tree"
)

const (
	maxClasses   = 16
	maxIDWords   = 5
	maxNameBytes = 100
	costPlainTag = 4.0
)

// step is a compound selector.
type step struct {
	css  string
	cost float64
}

// tagCosts has the tags that say what their content is.
var tagCosts = map[string]float64{
	"h1": 1.1, "title": 1.8, "time": 1.6, "address": 1.6, "article": 1.8, "main": 2.2, "figcaption": 2, "caption": 2, "blockquote": 2.2, "cite": 2,
	"h2": 2, "h3": 2, "h4": 2, "h5": 2.2, "h6": 2.2, "img": 2.2, "a": 2.4, "del": 2, "ins": 2, "code": 2.6, "pre": 2.4, "header": 2.8, "footer": 2.8,
	"table": 2.8, "tbody": 2.8, "ol": 2.8, "ul": 3.2, "dl": 3, "li": 3, "tr": 3, "p": 3, "dd": 3.4, "td": 3.6, "th": 3, "strong": 3.2, "b": 3.4, "em": 3.2,
}

// namingAttributes hold a name for their element's part in the page.
var namingAttributes = []step{
	{"itemprop", 0.5}, {"data-testid", 0.8}, {"data-test-id", 0.8}, {"data-test", 0.8}, {"data-qa", 0.8}, {"data-cy", 0.8},
	{"data-automation", 0.8}, {"data-automation-id", 0.8}, {"data-hook", 0.9}, {"data-field", 0.9}, {"property", 0.9}, {"itemtype", 1},
	{"data-label", 1}, {"data-th", 1}, {"data-stat", 1}, {"data-column", 1.2}, {"data-col", 1.2}, {"data-component", 1.3}, {"data-role", 1.4},
	{"headers", 1.4}, {"name", 1.2}, {"rel", 1.6}, {"role", 2.8},
}

// steps returns the ways to name an element, the cheapest first.
func (w *writer) steps(n *html.Node) []step {
	if known, ok := w.known[n]; ok {
		return known
	}
	tag := w.tag(n)
	all := append(w.attributeSteps(n), tag)
	text := briefText(n)
	if id := tree.Attr(n, "id"); id != "" && len(id) <= maxNameBytes && !Generated(id) && !isSlugOf(id, text) {
		cost := w.nameCost(id) + 0.1
		if strings.Count(id, "-") >= maxIDWords { // a slug
			cost = costPassing
		}
		if w.many || w.scope != w.doc.Root { // it is in only one group or item
			cost += 0.5
		}
		all = append(all, step{"#" + identifier(id), cost})
	}
	classes := w.classSteps(n, text)
	for i, class := range classes[:min(len(classes), 3)] {
		all = append(all, step{tag.css + class.css, class.cost + 0.3})
		if i > 0 {
			all = append(all, step{classes[0].css + class.css, class.cost + 0.5})
		}
	}
	all = append(all, classes...)
	if tag.css == "h1" && w.scope == w.doc.Root { // every template has one, whatever it calls it
		for i := range all {
			if all[i] != tag {
				all[i].cost = max(all[i].cost, tag.cost+0.05)
			}
		}
	}
	w.known[n] = cheapest(all, 2*maxClasses)
	return w.known[n]
}

func (w *writer) tag(n *html.Node) step {
	switch {
	case w.doc.IsXML:
		prefix, name, ok := strings.Cut(n.Data, ":")
		if ok {
			return step{identifier(prefix) + "|" + identifier(name), costName}
		}
		return step{identifier(n.Data), costName}
	case n.Data != strings.ToLower(n.Data): // as in SVG
		return step{"*", costPassing}
	case strings.Contains(n.Data, "-"): // a custom element
		return step{identifier(n.Data), costStem}
	}
	return step{identifier(n.Data), cmp.Or(tagCosts[n.Data], costPlainTag)}
}

func (w *writer) attributeSteps(n *html.Node) (steps []step) {
	for _, a := range n.Attr {
		i := slices.IndexFunc(namingAttributes, func(s step) bool { return s.css == a.Key })
		switch {
		case i < 0, strings.TrimSpace(a.Val) == "", len(a.Val) > maxNameBytes, Generated(a.Val):
		case a.Key == "rel" && (strings.Contains(a.Val, "no") || strings.Contains(a.Val, "external")): // nofollow and its like
		default:
			s := step{"[" + a.Key + "=" + cssValue(a.Val) + "]", namingAttributes[i].cost}
			if last := a.Val[len(a.Val)-1]; last >= '0' && last <= '9' {
				s.cost += 3
			}
			if n.Data != "meta" {
				steps = append(steps, s)
				s.cost += 0.4
			}
			steps = append(steps, step{w.tag(n).css + s.css, s.cost})
		}
	}
	return steps
}

func (w *writer) classSteps(n *html.Node, text string) (steps []step) {
	names := classesOf(n)
	for i, name := range names {
		if cost := w.nameCost(name); cost != unusable {
			if isSlugOf(name, text) {
				cost = costPassing
			}
			// An element's first classes say what it is, and those far down a long list what it has or belongs to.
			cost += 0.15 * float64(min(max(i-2, 0), 6))
			// Of "card" and "card-title", the longer says more.
			steps = append(steps, step{"." + identifier(name), cost - 0.02*float64(min(len(Words(name)), 4))})
		} else if start := stem(name); start != "" {
			steps = append(steps, step{"[class*=" + cssValue(start) + "]", costStem})
		} else if serial.MatchString(name) && !toolPrefix.MatchString(name) || looks.MatchString(name) {
			steps = append(steps, step{"." + identifier(name), costPassing + 1})
		} else {
			steps = append(steps, step{"." + identifier(name), costHash})
		}
	}
	return cheapest(steps, maxClasses)
}

const unusable = -1

// nameCost remembers its answers, since a list's items repeat their names.
func (w *writer) nameCost(name string) float64 {
	cost, ok := w.names[name]
	if !ok {
		if cost = unusable; !Generated(name) {
			cost = nameCost(name)
		}
		w.names[name] = cost
	}
	return cost
}

func classesOf(n *html.Node) []string {
	names := strings.FieldsFunc(tree.Attr(n, "class"), func(c rune) bool { return strings.ContainsRune(" \t\r\n\f", c) })
	return slices.DeleteFunc(names[:min(len(names), 2*maxClasses)], func(name string) bool { return len(name) > maxNameBytes })
}

// cheapest sorts steps, and returns the first few that differ.
func cheapest(steps []step, count int) (kept []step) {
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.cost, b.cost) })
	for _, s := range steps {
		if len(kept) < count && indexOf(kept, s.css) < 0 {
			kept = append(kept, s)
		}
	}
	return kept
}

func indexOf(steps []step, css string) int {
	return slices.IndexFunc(steps, func(s step) bool { return s.css == css })
}

// shared returns the steps that every node has, each at its highest cost.
func shared(nodes []*html.Node, of func(*html.Node) []step) []step {
	all := slices.Clone(of(nodes[0]))
	for _, n := range nodes[1:] {
		own, kept := of(n), all[:0]
		for _, s := range all {
			if i := indexOf(own, s.css); i >= 0 {
				kept = append(kept, step{s.css, max(s.cost, own[i].cost)})
			}
		}
		all = kept
	}
	return cheapest(all, len(all))
}
