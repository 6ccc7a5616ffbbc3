package list

// This file compares elements by how they are built and where they stand.

import (
	"hash/fnv"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/elem"
)

const (
	// An outline is of the first maxOutlined elements, down to maxOutlineDepth.
	maxOutlined, maxOutlineDepth = 48, 3
	// minLikeness is the least of an item to an example's.
	minLikeness = 0.3
)

// formattingTags are often left open, so that each group of a list is deeper than the last.
var formattingTags = []string{"font", "b", "i", "u", "center", "strong", "em", "span", "small"}

// outline is how an element is built.
type outline struct {
	classes []string
	// paths has a hash for each way down from it, in order.
	paths []uint64
}

func (p *page) outline(n *html.Node) outline {
	o, ok := p.outlines[n]
	if ok {
		return o
	}
	o.classes, o.paths = classesOf(n), []uint64{0}
	var walk func(n *html.Node, path uint64, depth int)
	walk = func(n *html.Node, path uint64, depth int) {
		cell := uint64(0)
		for child := n.FirstChild; child != nil && len(o.paths) < maxOutlined; child = child.NextSibling {
			if child.Type != html.ElementNode || child.Data == "br" {
				continue
			}
			step := path*31 + hash(child.Data)
			if child.Data == "td" || child.Data == "th" {
				cell++
				if span := elem.Attr(child, "colspan"); span != "" && span != "1" {
					step++
				}
				step += cell * 7
			}
			if o.paths = append(o.paths, step); depth < maxOutlineDepth {
				walk(child, step, depth+1)
			}
		}
	}
	walk(n, 1, 1)
	slices.Sort(o.paths)
	o.paths = slices.Compact(o.paths)
	p.outlines[n] = o
	return o
}

func hash(text string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(text)) // it cannot fail
	return h.Sum64()
}

// likeness is 1 for elements that are built the same and have a class in common or none, and falls towards 0.
func (p *page) likeness(a, b *html.Node) float64 {
	x, y := p.outline(a), p.outline(b)
	shared := 0
	for _, path := range x.paths {
		if _, ok := slices.BinarySearch(y.paths, path); ok {
			shared++
		}
	}
	like := float64(shared) / float64(len(x.paths)+len(y.paths)-shared)
	switch {
	case !agree(x.classes, y.classes):
		return 0.8 * like
	case len(x.classes) > 0:
		return 0.25 + 0.75*like
	}
	return like
}

// classesOf leaves out digits, and the classes that only say where in a list an element is.
func classesOf(n *html.Node) (classes []string) {
	for name := range strings.FieldsSeq(elem.Attr(n, "class")) {
		name = strings.TrimRight(name, "0123456789")
		if lower := strings.ToLower(name); len(classes) < 16 && !slices.ContainsFunc([]string{"odd", "even", "first", "last", "alt", "active"}, func(word string) bool {
			return strings.HasSuffix(lower, word) || strings.TrimSuffix(lower, "row") == word
		}) {
			classes = append(classes, name)
		}
	}
	return classes
}

func agree(a, b []string) bool {
	return len(a)+len(b) == 0 || slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}

// sameContext reports whether two elements are alike in tag and class, and so on up to the one that holds both.
func sameContext(a, b *html.Node, known map[[2]*html.Node]bool) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	same, ok := known[[2]*html.Node{a, b}]
	if ok {
		return same
	}
	switch {
	case slices.Contains(formattingTags, a.Data):
		same = sameContext(a.Parent, b, known)
	case slices.Contains(formattingTags, b.Data):
		same = sameContext(a, b.Parent, known)
	default:
		same = a.Data == b.Data && sameContext(a.Parent, b.Parent, known) && agree(classesOf(a), classesOf(b))
	}
	known[[2]*html.Node{a, b}] = same
	return same
}

func isLink(n *html.Node) bool {
	href := elem.Attr(n, "href")
	return n.Data == "a" && href != "" && href[0] != '#' && !strings.HasPrefix(href, "javascript:") && !strings.HasPrefix(href, "mailto:")
}

// firstLink returns the link that an element is or holds, or nil.
func firstLink(n *html.Node) *html.Node {
	if isLink(n) {
		return n
	}
	for inner := range n.Descendants() {
		if isLink(inner) {
			return inner
		}
	}
	return nil
}

func children(n *html.Node) (all []*html.Node) {
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode {
			all = append(all, child)
		}
	}
	return all
}
