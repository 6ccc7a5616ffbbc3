package product

import (
	"cmp"
	"slices"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/meta"
)

// sameName is the least likeness of two wordings of one product's name.
const sameName = 0.3

// findAnchor moves the anchor to the product's name, if the page shows that outside its headline.
// marked is the name that markup gives, if any.
func (f *priceFinder) findAnchor(marked string) {
	name := cmp.Or(marked, meta.Clip(f.facts.OG["title"], maxName), f.title)
	if !f.isAtName(name, marked != "") {
		if id := cmp.Or(meta.Namesake(f.tree, name), meta.Namesake(f.tree, f.title)); id != dom.Root {
			*f.view = *f.from(id)
		}
	}
	if id := f.nameAbovePrice(words(name)); id != dom.Root {
		*f.view = *f.from(id)
	}
}

// isAtName reports whether the anchor will do as the product's name.
func (f *priceFinder) isAtName(name string, isMarked bool) bool {
	if f.anchor == dom.Root {
		return false
	}
	// A title may be the shop's slogan, but a headline that leads to another page is not this one's.
	return likeness(words(name), words(f.tree.Visible(f.anchor))) >= sameName ||
		!isMarked && f.from(dom.Root).placeOf(f.anchor)&linked == 0 && likeliest(f.candidates("")).score > 0
}

// nameAbovePrice returns a better anchor, or dom.Root: the first line that words the name and has a
// price just after it. Without an h1, the text most like the title is often an entry of a menu, a
// like product's tile or a heading in the description.
func (f *priceFinder) nameAbovePrice(name []string) dom.ID {
	const mostTries = 8
	page, end := f.from(dom.Root), f.anchor
	// A heading's link is often inside it.
	inside := min(f.anchor+1, f.tree.Nodes[f.anchor].End-1)
	isAstray := f.anchor == dom.Root || page.placeOf(inside)&(elsewhere|linked) != 0
	isH1 := f.tree.Nodes[f.anchor].Tag.Level() == 1
	if isH1 && (!isAstray || isWording(words(f.tree.Visible(f.anchor)), name)) || (isH1 || !isAstray) && likeliest(f.candidates("")).isClose {
		return dom.Root
	}
	// What follows a name that has no price may be another product.
	if isAstray {
		end = dom.ID(len(f.tree.Nodes))
	}
	for id, tries := dom.ID(1), 0; id < end && tries < mostTries; id++ {
		if n := &f.tree.Nodes[id]; n.Tag != dom.Text || n.From == n.To || n.To-n.From > maxName || page.placeOf(id)&aside != 0 || !isWording(words(f.tree.Visible(id)), name) {
			continue
		}
		tries++
		if there := (priceFinder{view: f.from(id)}); likeliest(there.candidates("")).isClose {
			return id
		}
	}
	return dom.Root
}

// isWording reports whether a line is like a name, and has at least half of its words from it.
func isWording(line, name []string) bool {
	shared := 0
	for _, word := range line {
		if slices.Contains(name, word) {
			shared++
		}
	}
	return 2*shared >= len(line) && likeness(line, name) >= sameName
}
