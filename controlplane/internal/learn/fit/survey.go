package fit

// This file finds the places where a case's value stands, and judges each by what is around it.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/elem"
	"github.com/trawl/trawl/controlplane/internal/learn/few"
	"github.com/trawl/trawl/controlplane/internal/learn/locate"
	"github.com/trawl/trawl/controlplane/internal/learn/spot"
	"github.com/trawl/trawl/shared/field"
)

const (
	maxPlaces   = 12
	maxWrappers = 3
	maxRowCells = 12
	// Within one part in so many of a page, all places are as near as each other.
	parts = 12
	// costMargin is for a place in the page's margins, which hold what is the site's or another page's.
	costMargin = 2.0
	// costApart is the most that it costs to stand away from the row's other values.
	costApart = 2.0
	// costUnnamed is for a selector that says nothing like the column's name.
	costUnnamed  = 0.8
	costOwnWords = 5.0
	// maxNameBytes is the length of a value that may be a row's name.
	maxNameBytes = 100
)

var (
	marginTags  = []string{"nav", "footer", "aside"}
	marginWords = []string{"breadcrumb", "breadcrumbs", "related", "comment", "comments", "sidebar", "footer", "menu", "nav", "share", "similar", "recommended", "popular", "modal", "tooltip", "toc"}
	synonyms    = [][]string{
		{"title", "name", "headline", "heading", "h1"},
		{"summary", "description", "excerpt", "intro", "abstract", "lead", "desc"},
		{"author", "byline", "creator", "writer"},
		{"date", "time", "published", "posted"},
		{"price", "cost", "amount"},
		{"image", "img", "photo", "picture", "thumbnail"},
		{"steps", "instructions", "instruction", "directions", "method"},
	}
)

// survey is the search of one case.
type survey struct {
	Case
	index *spot.Index
	// extents numbers the scope's elements in the page's order.
	extents map[*html.Node]extent
	// neighbours are the row's other values.
	neighbours []neighbour
}

type neighbour struct {
	// holders are the elements that show it.
	holders map[*html.Node]bool
	// weight is its length, since a long text is surely the row's own, and a short one may be anywhere.
	weight float64
}

type extent struct{ first, last int }

func newSurvey(c Case) *survey {
	part := *c.Doc // so that an item costs its own size, and not its page's
	part.Root = c.Scope
	s := &survey{Case: c, index: spot.NewIndex(&part), extents: map[*html.Node]extent{}}
	s.number(c.Scope, 0)
	for _, cell := range few.Spread(c.Row, maxRowCells) {
		if cell.Name != c.Want.Name && !isEmpty(cell.Value) && c.Scope == c.Doc.Root {
			s.addNeighbour(cell)
		}
	}
	return s
}

func (s *survey) number(n *html.Node, first int) (last int) {
	last = first
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode {
			last = s.number(child, last+1)
		}
	}
	s.extents[n] = extent{first, last}
	return last
}

// spots returns the best places of a value, which are in the scope.
func (s *survey) spots(want draft.Cell) []spot.Spot {
	found := slices.DeleteFunc(slices.Clone(s.index.Find(want)), func(at spot.Spot) bool { _, ok := s.extents[at.Node]; return !ok })
	slices.SortStableFunc(found, func(a, b spot.Spot) int { return cmp.Compare(a.Cost, b.Cost) })
	return found
}

// nearBest keeps the spots that are about as plain as the first.
func nearBest(spots []spot.Spot) []spot.Spot {
	return slices.DeleteFunc(slices.Clone(spots), func(at spot.Spot) bool {
		return at.Cost > spots[0].Cost+1 || at.Shape.Regex != "" && spots[0].Shape.Regex == ""
	})
}

func (s *survey) addNeighbour(cell draft.Cell) {
	weight := float64(len(fmt.Sprint(cell.Value)))
	if list, ok := cell.Value.([]any); ok {
		list = withoutBlanks(list)
		cell.Value = list[len(list)/2]
	}
	holders := map[*html.Node]bool{}
	for _, at := range nearBest(s.spots(cell)) {
		for n := at.Node; n != nil && !holders[n] && !isHidden(at); n = n.Parent {
			holders[n] = true
		}
	}
	if len(holders) > 0 {
		s.neighbours = append(s.neighbours, neighbour{holders, weight})
	}
}

// isHidden reports whether a spot is a text that no reader sees. Such a text is written for search engines or for
// sharing, and often differs from what is shown.
func isHidden(at spot.Spot) bool {
	inHead := at.Node.Parent != nil && at.Node.Parent.Data == "head"
	return inHead || at.Shape.As == "" && !slices.Contains([]string{"", "href", "src"}, at.Shape.Attribute)
}

// spread is how far a place is from the row's other values: the mean logarithm of the size of what holds it and each.
func (s *survey) spread(place *html.Node) float64 {
	var sum, weights float64
	for _, other := range s.neighbours {
		n := place
		for n != s.Scope && !other.holders[n] {
			n = n.Parent
		}
		size := max(s.extents[n].last-s.extents[n].first, s.extents[s.Scope].last/parts, 1)
		sum, weights = sum+other.weight*math.Log2(float64(size)), weights+other.weight
	}
	return sum / max(weights, 1)
}

// placeCosts returns what speaks against each of the places of one value.
func (s *survey) placeCosts(places []*html.Node) []float64 {
	costs := make([]float64, len(places))
	for i, n := range places {
		costs[i] = s.spread(n)
	}
	tightest := slices.Min(costs)
	for i, n := range places {
		if costs[i] = min(costs[i]-tightest, costApart); s.inMargin(n) {
			costs[i] += costMargin
		}
	}
	return costs
}

func (s *survey) inMargin(n *html.Node) bool {
	whole := s.extents[s.Scope].last
	if elem.Closest(n, "h1") != nil {
		return false
	}
	// What holds half of the page is no margin, though it be called "has-sidebar".
	for ; n != s.Scope && 2*(s.extents[n].last-s.extents[n].first) < whole; n = n.Parent {
		class, _ := field.Attribute(n, "class")
		id, _ := field.Attribute(n, "id")
		if slices.Contains([]string{"h2", "h3", "h4"}, n.Data) { // a heading's id is made from its words, for links to it
			id = ""
		}
		if slices.Contains(marginTags, n.Data) || slices.ContainsFunc(locate.Words(class+" "+id), func(word string) bool { return slices.Contains(marginWords, word) }) {
			return s.Scope == s.Doc.Root
		}
	}
	return false
}

// wordingCost is a locator's own cost, and that of the words in it.
func (s *survey) wordingCost(c locate.Candidate) float64 {
	cost := c.Cost + unnamed(s.Want.Name, c)
	// A label or a heading that repeats one of the row's values is this page's own.
	said := pairsOf(c.Field.Label + " " + c.Field.XPath)
	for _, cell := range few.Spread(s.Row, maxRowCells) {
		if text, ok := cell.Value.(string); ok && len(said) > 0 && len(text) <= maxNameBytes &&
			slices.ContainsFunc(pairsOf(text), func(pair string) bool { return slices.Contains(said, pair) }) {
			return cost + costOwnWords
		}
	}
	return cost
}

// pairsOf returns each word of a text with the next.
func pairsOf(text string) (pairs []string) {
	words := locate.Words(text)
	for i := 1; i < len(words); i++ {
		pairs = append(pairs, words[i-1]+" "+words[i])
	}
	return pairs
}

// unnamed is the cost of a locator that has no word of the column's name, nor one that means the same.
func unnamed(name string, c locate.Candidate) float64 {
	said := locate.Words(c.Field.Selector + " " + c.Field.Label + " " + c.Field.XPath)
	for _, word := range locate.Words(name) {
		like := []string{word, strings.TrimSuffix(word, "s"), word + "s"}
		for _, group := range synonyms {
			if slices.Contains(group, word) {
				like = append(like, group...)
			}
		}
		if slices.ContainsFunc(said, func(w string) bool { return slices.Contains(like, w) }) {
			return 0
		}
	}
	return costUnnamed
}

// layers returns an element with those around and within it that have just its text, the innermost first.
func (s *survey) layers(n *html.Node) []*html.Node {
	all := []*html.Node{n}
	for inner := soleChild(n); inner != nil && len(all) <= maxWrappers; inner = soleChild(inner) {
		all = slices.Insert(all, 0, inner)
	}
	for up := 0; up < maxWrappers && n != s.Scope && n.Parent.Type == html.ElementNode && soleChild(n.Parent) == n; up++ {
		n = n.Parent
		all = append(all, n)
	}
	return all
}

// soleChild returns the element that has all of its parent's text, or nil.
func soleChild(parent *html.Node) (sole *html.Node) {
	for n := range parent.ChildNodes() {
		if !hasText(n) {
			continue
		} else if sole != nil || n.Type != html.ElementNode {
			return nil
		}
		sole = n
	}
	return sole
}

func hasText(n *html.Node) bool {
	if n.Type == html.TextNode {
		return strings.TrimSpace(n.Data) != ""
	}
	for child := range n.ChildNodes() {
		if hasText(child) {
			return true
		}
	}
	return false
}
