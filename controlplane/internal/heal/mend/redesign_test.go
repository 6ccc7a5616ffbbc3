package mend_test

// This file redesigns saved pages. It uses nothing of the healer, and changes no value but one that it removes.

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// layout is a page, and where its data stands.
type layout struct {
	root   *html.Node
	items  []*html.Node
	fields map[string][]*html.Node
}

// redesign is one change of a site. It does the same to each of the site's pages.
type redesign struct {
	seed  uint64
	kinds []string
	// removed is the field that "remove" takes away.
	removed string
}

func (d redesign) has(kind string) bool { return slices.Contains(d.kinds, kind) }

// pick is a choice that depends only on the seed and on what it is about.
func (d redesign) pick(about string, n int) int {
	sum := sha256.Sum256(fmt.Append(nil, d.seed, about))
	return (int(sum[0])<<8 | int(sum[1])) % n
}

func (d redesign) apply(l layout) string {
	for _, change := range []struct {
		kind string
		do   func(layout)
	}{{"remove", d.remove}, {"labels", d.reword}, {"reorder", d.reorder}, {"pager", d.restylePager}, {"cards", d.cards}, {"wrap", d.wrap}, {"rename", d.rename}} {
		if d.has(change.kind) {
			change.do(l)
		}
	}
	return render(l.root)
}

func (d redesign) rename(l layout) {
	for _, n := range elements(l.root) {
		for i, a := range n.Attr {
			if a.Key == "class" || a.Key == "id" {
				names := strings.Fields(a.Val)
				for j, name := range names {
					names[j] = fmt.Sprintf([]string{"css-%x9k", "m%d"}[d.pick("style", 2)], 4096+d.pick(name, 60000))
				}
				n.Attr[i].Val = strings.Join(names, " ")
			}
		}
	}
}

func (d redesign) wrap(l layout) {
	for _, n := range elements(l.root) {
		if is(n, "body", "main", "article", "section", "div", "td", "li") && d.pick(n.Data+attribute(n, "class"), 2) == 0 && n.FirstChild != nil {
			wrapper := element("div", "class", "inner")
			for child := n.FirstChild; child != nil; child = n.FirstChild {
				n.RemoveChild(child)
				wrapper.AppendChild(child)
			}
			n.AppendChild(wrapper)
		}
	}
}

// cards turns tables and lists into nested boxes, with no row of headers.
func (d redesign) cards(l layout) {
	for _, n := range elements(l.root) {
		if is(n, "tr") && !slices.ContainsFunc(children(n), func(cell *html.Node) bool { return !is(cell, "th") }) && !l.holdsData(n) {
			n.Parent.RemoveChild(n)
		}
	}
	for _, n := range elements(l.root) {
		switch {
		case is(n, "tr", "li"):
			retag(n, "article", "card")
		case is(n, "td", "th") && d.pick("cells", 2) == 0:
			retag(n, "div", fmt.Sprint("part-", string(rune('a'+slices.Index(children(n.Parent), n)%26))))
		case is(n, "td", "th", "dd", "dt"):
			retag(n, "div", "part")
		case is(n, "table", "tbody", "thead", "tfoot", "ul", "ol", "dl", "caption"):
			retag(n, "section", "cards")
		}
	}
}

// reorder shuffles the columns of a list that is a table.
func (d redesign) reorder(l layout) {
	if len(l.items) == 0 || !is(l.items[0], "tr") {
		return
	}
	width := len(children(l.items[0]))
	order := rand.New(rand.NewPCG(d.seed, 1)).Perm(width)
	for _, row := range elements(l.root) {
		if cells := children(row); is(row, "tr") && len(cells) == width {
			for _, i := range order {
				row.RemoveChild(cells[i])
				row.AppendChild(cells[i])
			}
		}
	}
}

// remove takes a table's column away with its header.
func (d redesign) remove(l layout) {
	nodes := l.fields[d.removed]
	if len(nodes) > 0 && len(l.items) > 0 && is(nodes[0], "td") {
		cells := children(nodes[0].Parent)
		for _, row := range elements(l.root) {
			if others := children(row); is(row, "tr") && len(others) == len(cells) && !l.holdsData(row) {
				row.RemoveChild(others[slices.Index(cells, nodes[0])])
			}
		}
	}
	for _, n := range nodes {
		if n.Parent != nil {
			n.Parent.RemoveChild(n)
		}
	}
}

func (d redesign) reword(l layout) {
	for _, n := range elements(l.root) {
		text := n.FirstChild
		if text != nil && text.Type == html.TextNode && (is(n, "th", "dt", "label") || strings.HasSuffix(strings.TrimSpace(text.Data), ":")) && !l.holdsData(n) {
			text.Data = []string{"Detail", "Record", "Entry", "About", "Info"}[d.pick(text.Data, 5)] + " " + string(rune('A'+d.pick(text.Data, 26))) + ":"
		}
	}
}

func (d redesign) restylePager(l layout) {
	for _, n := range elements(l.root) {
		if attribute(n, "class") == "onward" {
			n.Attr = n.Attr[1:]
			n.FirstChild.Data = []string{"Next page", "›", "Suivant", "2"}[d.pick("pager", 4)]
			retag(n.Parent, "nav", "pages")
		}
	}
}

// holdsData reports whether an element is within a field's, or has one within it.
func (l layout) holdsData(n *html.Node) bool {
	for _, nodes := range l.fields {
		if slices.ContainsFunc(nodes, func(f *html.Node) bool { return within(n, f) || within(f, n) }) {
			return true
		}
	}
	return false
}

// standsAlone reports whether a field can be removed with no harm to the others.
func (l layout) standsAlone(name string) bool {
	others := layout{fields: map[string][]*html.Node{}}
	for other, nodes := range l.fields {
		if other != name {
			others.fields[other] = nodes
		}
	}
	return len(l.fields[name]) > 0 && !slices.ContainsFunc(l.fields[name], others.holdsData)
}

func within(n, outer *html.Node) bool {
	return n == outer || slices.Contains(slices.Collect(n.Ancestors()), outer)
}

func elements(root *html.Node) []*html.Node { return onlyElements(slices.Collect(root.Descendants())) }
func children(n *html.Node) []*html.Node    { return onlyElements(slices.Collect(n.ChildNodes())) }

func onlyElements(all []*html.Node) []*html.Node {
	return slices.DeleteFunc(all, func(n *html.Node) bool { return n.Type != html.ElementNode })
}

func is(n *html.Node, tags ...string) bool { return slices.Contains(tags, n.Data) }

func attribute(n *html.Node, key string) string {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key }); i >= 0 {
		return n.Attr[i].Val
	}
	return ""
}

func element(tag string, attributes ...string) *html.Node {
	n := &html.Node{Type: html.ElementNode, Data: tag, DataAtom: atom.Lookup([]byte(tag))}
	for pair := range slices.Chunk(attributes, 2) {
		n.Attr = append(n.Attr, html.Attribute{Key: pair[0], Val: pair[1]})
	}
	return n
}

func retag(n *html.Node, tag, class string) {
	like := element(tag, "class", class)
	n.Data, n.DataAtom, n.Attr = like.Data, like.DataAtom, like.Attr
}

func render(root *html.Node) string {
	var out strings.Builder
	_ = html.Render(&out, root)
	return out.String()
}
