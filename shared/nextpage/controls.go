package nextpage

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/shared/tree"
	"github.com/trawl/trawl/shared/weburl"
)

const (
	// reach is how many levels down an element's name still says what a control is for.
	reach = 4
	// maxInner is how many of the nodes in a control are read.
	maxInner = 24
)

// control is a link or a button.
type control struct {
	Way
	url weburl.URL
}

// setting is what an element's ancestors say of it. Each count is the levels that it still holds for.
type setting struct {
	pager, foreign, disabled, current int
	control                           *control
}

// kind is what an element's names say of it.
type kind struct{ pager, foreign, disabled, current, next bool }

// kinds remembers the names that have been judged, since a page repeats a few.
type kinds map[string]kind

func (k kinds) of(names string) kind {
	is, ok := k[names]
	if !ok {
		lower := strings.ToLower(names)
		is = kind{IsPagerName(names), foreignName.MatchString(lower), disabledName.MatchString(lower), IsCurrentName(names), IsNextName(names)}
		k[names] = is
	}
	return is
}

type walker struct {
	Page
	controls []*control
	run      run
	kinds    kinds
}

// controlsOf returns the usable controls for which anything speaks.
func controlsOf(p Page) []*control {
	if p.Root == nil {
		return nil
	}
	w := walker{Page: p, kinds: kinds{}}
	w.walk(p.Root, setting{})
	w.run.end(p.URL)
	return slices.DeleteFunc(w.controls, func(c *control) bool { return c.Clues == 0 })
}

func (w *walker) walk(n *html.Node, s setting) {
	switch {
	case n.Type == html.TextNode:
		w.run.add(n, s, w.URL)
		return
	case n.DataAtom == atom.Script, n.DataAtom == atom.Style, n.DataAtom == atom.Template, n.DataAtom == atom.Select:
		return
	case n.Type == html.ElementNode:
		s = s.within(n, w.kinds)
		if isControl(n) && (s.control == nil || n.DataAtom == atom.A) {
			s.control = w.read(n, s)
		}
	}
	for child := range n.ChildNodes() {
		w.walk(child, s)
	}
}

func (s setting) within(n *html.Node, known kinds) setting {
	s.pager, s.foreign, s.disabled, s.current = s.pager-1, s.foreign-1, s.disabled-1, s.current-1
	if len(n.Attr) == 0 || n.DataAtom == atom.Body || n.DataAtom == atom.Html {
		return s
	}
	is := known.of(namesOf(n))
	if is.foreign {
		s.foreign = reach + 1
	} else if is.pager {
		s.pager = reach + 1
	}
	if is.disabled {
		s.disabled = 2
	}
	if s.pager > 0 && is.current {
		s.current = 3
	}
	for _, a := range n.Attr {
		switch {
		case a.Key == "disabled", a.Key == "aria-disabled" && a.Val == "true":
			s.disabled = 2
		case a.Key == "aria-current" && a.Val != "false":
			s.current = 3
		case a.Key == "aria-label" && IsPagerName(a.Val):
			s.pager = reach + 1
		}
	}
	return s
}

func isControl(n *html.Node) bool {
	switch n.DataAtom {
	case atom.A, atom.Button:
		return true
	case atom.Link:
		return hasRel(n, "next")
	case atom.Input:
		return slices.Contains([]string{"submit", "button", "image"}, strings.ToLower(tree.Attr(n, "type")))
	}
	return tree.Attr(n, "role") == "button"
}

// read notes a control's clues. It returns nil for one that cannot be used.
func (w *walker) read(n *html.Node, s setting) *control {
	ref := strings.TrimSpace(tree.Attr(n, "href"))
	if s.disabled > 0 || s.foreign > 0 || tree.Attr(n, "data-slide")+tree.Attr(n, "data-bs-slide") != "" {
		return nil
	}
	c := &control{Way: Way{Node: n}}
	for _, ref := range []string{ref, tree.Attr(n, "data-href"), tree.Attr(n, "data-url")} {
		if ref != "" && c.url.IsZero() {
			c.url, _ = w.Link(ref)
		}
	}
	clues, other := w.cluesOf(n)
	// A link to nowhere is how some pagers show that there is no next page.
	idle := c.url.IsZero() && n.DataAtom == atom.A && !strings.HasPrefix(strings.ToLower(ref), "javascript:") && tree.Attr(n, "onclick") == "" &&
		(ref == "" || !clues.Has(saysMore))
	if other || idle {
		return c
	}
	if c.Clues = clues; s.pager > 0 {
		c.Clues |= inPager
	}
	w.controls = append(w.controls, c)
	return c
}

// cluesOf reads a control. other is set if it says that it leads to something else.
func (w *walker) cluesOf(n *html.Node) (clues Clue, other bool) {
	if hasRel(n, "next") {
		clues |= Rel
	}
	if n.DataAtom == atom.Link {
		return clues, false
	}
	say := func(label string, as Clue) {
		said, isOther := meaning(label, as)
		clues, other = clues|said, other || isOther
	}
	var text strings.Builder
	text.WriteString(tree.Attr(n, "value"))
	names := []string{namesOf(n), tree.Attr(n, "data-testid"), tree.Attr(n, "name")}
	if parent := n.Parent; parent != nil && isOnlyElement(n) {
		names = append(names, namesOf(parent))
	}
	describe := func(e *html.Node) {
		for _, key := range []string{"aria-label", "title", "alt"} {
			say(tree.Attr(e, key), Described)
		}
		if src := tree.Attr(e, "src"); src != "" && len(src) < 4*maxLabel {
			names = append(names, path.Base(src))
		}
	}
	describe(n)
	seen := 0
	for inner := range n.Descendants() {
		if seen++; seen > maxInner {
			break
		} else if inner.Type == html.TextNode {
			words := strings.TrimSpace(inner.Data)
			text.WriteString(words[:min(len(words), maxLabel)] + " ")
			continue
		}
		describe(inner)
		if names = append(names, namesOf(inner)); strings.Contains(tree.Attr(inner, "class"), "-right") {
			clues |= Arrow
		}
	}
	say(text.String(), Words)
	if slices.ContainsFunc(names, func(name string) bool { return w.kinds.of(name).next }) {
		clues |= Named
	}
	return clues, other
}

func isOnlyElement(n *html.Node) bool {
	isBlank := func(s *html.Node, beyond func() *html.Node) bool {
		return s == nil || s.Type == html.TextNode && beyond() == nil
	}
	return isBlank(n.PrevSibling, func() *html.Node { return n.PrevSibling.PrevSibling }) &&
		isBlank(n.NextSibling, func() *html.Node { return n.NextSibling.NextSibling })
}

func hasRel(n *html.Node, rel string) bool {
	return slices.Contains(strings.Fields(strings.ToLower(tree.Attr(n, "rel"))), rel)
}

func namesOf(n *html.Node) string { return tree.Attr(n, "class") + " " + tree.Attr(n, "id") }
