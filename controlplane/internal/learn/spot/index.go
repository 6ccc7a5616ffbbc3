// Package spot finds a wanted value on a page, whatever its spelling there, and works out the attribute,
// regex and type that give it. What it proposes has been tried with the code that reads fields.
package spot

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/workflow"
)

// Index is a page of HTML or XML, made ready for looking up many values. It is for one goroutine.
type Index struct {
	doc *workflow.Document
	// elements are in the page's order, after the document itself.
	elements []element
	places   map[*html.Node]int
	// text is all that the page shows, folded, and values is all of its attributes.
	text, values stream
	// These are made when they are first needed. They lead to places in elements, in order.
	figures, links map[string][]int
}

type element struct {
	node   *html.Node
	parent int
	// end is the place after its last descendant, and from and to bound its part of Index.text.
	end, from, to int
	ownsDigit     bool
}

// stream is many folded texts, end to end.
type stream struct {
	bytes []byte
	all   string
	// parted is set at each byte that a space or a tag comes before.
	parted []bool
	pieces []piece
}

type piece struct{ from, owner int }

func (s *stream) add(text string, owner int) {
	from, last := len(s.bytes), -1
	s.bytes = appendFolded(s.bytes, text, func(start, end, at int) {
		for len(s.parted) < at {
			s.parted = append(s.parted, false)
		}
		s.parted, last = append(s.parted, start != last), end
	})
	if len(s.bytes) > from {
		s.pieces = append(s.pieces, piece{from, owner})
	}
}

func (s *stream) close() { s.all, s.bytes = string(s.bytes), nil }

func (s *stream) ownerAt(at int) int {
	return s.pieces[sort.Search(len(s.pieces), func(i int) bool { return s.pieces[i].from > at })-1].owner
}

// breaksAt reports whether a word may begin or end at a byte.
func (s *stream) breaksAt(at int) bool {
	return at >= len(s.parted) || s.parted[at] || !joined(lastRune(s.all[:at]), firstRune(s.all[at:]))
}

// each tells where a text stands between two bytes, as whole words.
func (s *stream) each(text string, from, to int, found func(at int)) {
	for from < to {
		i := strings.Index(s.all[from:to], text)
		if i < 0 {
			return
		} else if from += i; s.breaksAt(from) && s.breaksAt(from+len(text)) {
			found(from)
		}
		from += max(1, len(text)/2)
	}
}

// NewIndex reads a document once. One of JSON gives an index in which nothing is found.
func NewIndex(doc *workflow.Document) *Index {
	x := &Index{doc: doc, places: map[*html.Node]int{}}
	if doc.Root != nil {
		x.add(doc.Root, -1, true)
	}
	x.text.close()
	x.values.close()
	return x
}

func (x *Index) add(n *html.Node, parent int, seen bool) {
	place := len(x.elements)
	x.places[n], x.elements = place, append(x.elements, element{node: n, parent: parent, from: len(x.text.bytes)})
	for _, a := range n.Attr {
		if holdsValue(n, a) {
			x.values.add(a.Val, place)
		}
	}
	seen = seen && (n.DataAtom == atom.Head || !field.IsUnseen(n.DataAtom))
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode {
			x.add(child, place, seen)
		} else if child.Type == html.TextNode && seen {
			x.text.add(child.Data, place)
			x.elements[place].ownsDigit = x.elements[place].ownsDigit || hasDigit(child.Data)
		}
	}
	x.elements[place].end, x.elements[place].to = len(x.elements), len(x.text.bytes)
}

// holdsValue reports whether an attribute may hold data, and not just say how an element looks.
func holdsValue(n *html.Node, a html.Attribute) bool {
	if a.Val == "" || len(a.Val) > maxText || strings.HasPrefix(a.Val, "data:") {
		return false
	}
	switch a.Key {
	case "href", "src", "srcset", "content", "datetime", "title", "alt", "value", "onclick", "aria-label", "poster", "action", "id":
		return true
	}
	return strings.HasPrefix(a.Key, "data-") || n.Namespace == "xml" && !strings.HasPrefix(a.Key, "xmlns")
}

// Place returns an element's number in the page's order, and the number after its last descendant.
func (x *Index) Place(n *html.Node) (first, end int) {
	first, ok := x.places[n]
	if !ok {
		return -1, -1
	}
	return first, x.elements[first].end
}

// Text returns what an element shows, folded. It takes no time.
func (x *Index) Text(n *html.Node) string {
	place, ok := x.places[n]
	if !ok {
		return ""
	}
	return x.textAt(place)
}

func (x *Index) textAt(place int) string {
	return x.text.all[x.elements[place].from:x.elements[place].to]
}

// withText returns the innermost elements in a scope that show a folded text: as all they show, and among more.
func (x *Index) withText(scope int, text string) (whole, part []int) {
	x.text.each(text, x.elements[scope].from, x.elements[scope].to, func(at int) {
		place := x.text.ownerAt(at)
		for x.elements[place].to < at+len(text) {
			place = x.elements[place].parent
		}
		if size := len(x.textAt(place)); size == len(text) {
			whole = append(whole, place)
		} else if size <= len(text)+maxText {
			part = append(part, place)
		}
	})
	return whole, part
}

// withValue returns the elements in a scope that have a folded text in an attribute.
func (x *Index) withValue(scope int, text string) (found []int) {
	start := func(place int) int {
		i, _ := slices.BinarySearchFunc(x.values.pieces, place, func(p piece, place int) int { return cmp.Compare(p.owner, place) })
		if i == len(x.values.pieces) {
			return len(x.values.all)
		}
		return x.values.pieces[i].from
	}
	x.values.each(text, start(scope), start(x.elements[scope].end), func(at int) { found = append(found, x.values.ownerAt(at)) })
	return found
}

// within returns those of some places, which are in order, that are in a scope.
func (x *Index) within(scope int, places []int) []int {
	from, _ := slices.BinarySearch(places, scope)
	to, _ := slices.BinarySearch(places, x.elements[scope].end)
	return places[from:to]
}

func (x *Index) stopped() bool {
	select {
	case <-x.doc.Stop:
		return true
	default:
		return false
	}
}
