package pointing

// This file has what the edits share. They change the config's value, which is then written into its text.

import (
	"fmt"
	"slices"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/elem"
	"github.com/trawl/trawl/controlplane/internal/learn/locate"
	"github.com/trawl/trawl/shared/fault"
)

// maxBeside is how many siblings after an item may be part of its row.
const maxBeside = 3

// editor makes one edit. The sheet is that of the config before it.
type editor struct {
	*sheet
	Edit
	value object
	// picks has the edit's places, the latest last.
	picks    []pick
	warnings []string
}

// pick is an element that was pointed at, and where a field for it belongs.
type pick struct {
	example
	step   int
	holder string
}

// refuse says to the person who points why an edit cannot be made.
func refuse(format string, args ...any) error {
	return fault.At("edit", "%s", fmt.Sprintf(format, args...))
}

// findPlaces passes over an earlier place whose page has changed, unless the action cannot do without it.
func (e *editor) findPlaces() error {
	for i, place := range e.Places {
		if place.Page < 0 || place.Page >= len(e.pages) || e.pages[place.Page].view == nil || e.pages[place.Page].view.Digest != place.Digest {
			if i >= len(e.Places)-max(actions[e.Action].places, 1) {
				return fault.At("edit.places", "The page has changed since it was shown. Point at it again.")
			}
			continue
		}
		pg := e.pages[place.Page]
		node := pg.view.Element(place.Node)
		if node == nil {
			return fault.At(fault.Index("edit.places", i), "the page has no element %d", place.Node)
		}
		e.picks = append(e.picks, e.pickOf(pg, node))
	}
	return nil
}

func (e *editor) latest() pick { return e.picks[len(e.picks)-1] }

// pickOf finds the row that an element is in. One that is in none belongs to its page.
func (e *editor) pickOf(pg *page, node *html.Node) pick {
	items := elem.Set(e.items)
	for n := node; n != nil; n = n.Parent {
		if items[n] {
			return pick{example{scope: scope{pg.doc, n}, node: node}, 0, itemFields}
		}
	}
	for n := node; n != nil; n = n.Parent {
		if item, via := itemBefore(n, items); item != nil && e.othersHave(item, via, items) {
			return pick{example{scope{pg.doc, item}, node, n, via}, 0, itemFields}
		}
	}
	return pick{example{scope: scope{pg.doc, pg.doc.Root}, node: node}, pg.Task.Step, pageFields}
}

// itemBefore returns the item that an element closely follows, and the selector that leads from there to it.
func itemBefore(n *html.Node, items map[*html.Node]bool) (item *html.Node, via string) {
	for steps := 0; n != nil && steps <= maxBeside; n = n.PrevSibling {
		if items[n] {
			return n, ":scope" + via
		} else if n.Type == html.ElementNode {
			via, steps = " + "+locate.Identifier(n.Data)+via, steps+1
		}
	}
	return nil, ""
}

// othersHave tells a part of each row from what only happens to follow one, as a pager does.
func (e *editor) othersHave(item *html.Node, via string, items map[*html.Node]bool) bool {
	return slices.ContainsFunc(e.items, func(other *html.Node) bool {
		return other != item && slices.ContainsFunc(find(e.pages[0].doc, selecting(via), other), func(n *html.Node) bool {
			before, _ := itemBefore(n, items)
			return before == other
		})
	})
}
