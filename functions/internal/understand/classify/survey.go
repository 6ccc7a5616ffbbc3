package classify

import (
	"cmp"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/meta"
)

const (
	// maxNodes is how many nodes are read from the headline on. Those before it are mostly menus.
	maxNodes = 2000
	// maxBareNodes is that for a page with no markup, which has fewer wrappers to pass.
	maxBareNodes = 800
	// near is how far what belongs to the headline may be from it, in bytes of text.
	near = 1000
	// longParagraph is the size in bytes from which a paragraph is prose.
	longParagraph = 120
)

// survey is what one walk counts, from the headline to the page's footer.
type survey struct {
	tags [256]int32
	// cues counts them all, and nearCues those close to the headline.
	cues, nearCues [cueCount]int
	hasHeadline    bool
	// These are in bytes of text.
	text, running, prose, linked, nearProse int
	// cards counts links with a picture, and teasers headings that are links.
	paragraphs, cards, teasers int
}

// headline returns the first h1 that is not a logo, or else the text that the title names, or else the
// first h2, or else the root.
func headline(tree *dom.Tree, title string) dom.ID {
	fallback := dom.Root
	for i := range tree.Nodes {
		n := &tree.Nodes[i]
		if n.Tag != dom.H1 && n.Tag != dom.H2 || n.To-n.From < 3 {
			continue
		}
		if n.Tag == dom.H1 && !isLogo(tree, dom.ID(i)) {
			return dom.ID(i)
		}
		if fallback == dom.Root {
			fallback = dom.ID(i)
		}
	}
	return cmp.Or(meta.Namesake(tree, title), fallback)
}

// isLogo reports whether a heading is a short link, as a site's name is.
func isLogo(tree *dom.Tree, id dom.ID) bool {
	n := &tree.Nodes[id]
	return n.To-n.From < 25 && (tree.Nodes[n.Parent].Tag == dom.A || id+1 < n.End && tree.Nodes[id+1].Tag == dom.A && tree.Nodes[id+1].To == n.To)
}

func (s *sheet) walk(tree *dom.Tree, title string, limit int) {
	const maxWrappers, before = 24, 60
	top := headline(tree, title)
	s.hasHeadline = tree.Nodes[top].Tag == dom.H1
	for id, left := top, maxWrappers; id != dom.Root && left > 0; id, left = tree.Nodes[id].Parent, left-1 {
		if tree.Nodes[id].Tag != dom.HTML { // whose classes list a browser's features
			s.words(Wrapper, tree.Attr(id, "class"))
			s.words(Wrapper, tree.Attr(id, "id"))
		}
		s.flag(Shape, "in article", tree.Nodes[id].Tag == dom.Article)
		s.flag(Shape, "in form", tree.Nodes[id].Tag == dom.Form)
	}
	s.words(Lead, tree.Text[tree.Nodes[top].To:])
	table, origin := cueTable(), tree.Nodes[top].To
	var linkEnd dom.ID
	var listed dom.Titles
	for id, left := max(1, top-before), limit; int(id) < len(tree.Nodes) && left > 0; id, left = id+1, left-1 {
		n := &tree.Nodes[id]
		size, isNear := int(n.To-n.From), n.From-origin < near
		if n.Tag == dom.Text {
			s.text += size
			if id < linkEnd {
				s.linked += size
			}
			if 0 < size && size <= maxCue {
				c := cueOf(table, tree, n)
				if c == cueBuy && listed.Has(tree, id) {
					c = noCue
				}
				s.noteCue(c, isNear)
				s.flag(Shape, "dated headline", c == cueDate && n.From-origin < near/4)
			} else if size >= longParagraph {
				s.running += size
			}
			continue
		}
		if n.Hidden || n.Foreign || (n.Tag == dom.Footer || n.Tag == dom.Nav || n.Tag == dom.Select) && !tree.Holds(id, top) {
			s.tags[n.Tag]++
			id = n.End - 1
			continue
		}
		s.tags[n.Tag]++
		if class := tree.Attr(id, "class"); class != "" {
			s.words(Name, class[:min(len(class), 64)])
		}
		switch n.Tag {
		case dom.A:
			linkEnd = n.End
			if isHeading(tree.Nodes[n.Parent].Tag) && size > 10 {
				s.teasers++
			}
		case dom.H2, dom.H3, dom.H4:
			if id < linkEnd {
				s.teasers++
			}
		case dom.Img:
			if id < linkEnd {
				s.cards++
			}
		case dom.P:
			if size >= longParagraph {
				s.paragraphs++
				s.prose += size
				if n.From-origin < 3*near {
					s.nearProse += size
				}
			}
		case dom.Input:
			s.readInput(table, tree, id, isNear)
		}
	}
}

func isHeading(tag dom.Tag) bool { return dom.H2 <= tag && tag <= dom.H4 }

func cueOf(table *cueSlots, tree *dom.Tree, n *dom.Node) cue {
	if parent := tree.Nodes[n.Parent].Tag; parent == dom.Code || parent == dom.Pre { // where $1 is no price
		return noCue
	}
	text := tree.Text[n.From:n.To]
	for i := range len(text) {
		if !isDigit(text[i]) {
			continue
		}
		if isPrice(tree.Text, int(n.From)+i) {
			return cuePrice
		}
		if hasDate(text[i:]) {
			return cueDate
		}
		break
	}
	return table.of(text)
}

func (s *sheet) readInput(table *cueSlots, tree *dom.Tree, id dom.ID, isNear bool) {
	switch tree.Attr(id, "type") {
	case "submit", "button", "image":
		if label := tree.Attr(id, "value") + tree.Attr(id, "alt"); len(label) <= maxCue {
			s.noteCue(table.of(label), isNear)
		}
	default:
		if name := tree.Attr(id, "name"); len(name) <= maxCue && table.of(name) == cueQuantity {
			s.noteCue(cueQuantity, isNear)
		}
	}
}

func (s *survey) noteCue(c cue, isNear bool) {
	s.cues[c]++
	if isNear {
		s.nearCues[c]++
	}
}
