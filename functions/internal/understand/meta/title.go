package meta

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// TitleHeading returns the heading that is the title of content which begins by the given place in the
// tree's text, or dom.Root. A site's name is often a heading too, and a part of the title, but is further up.
func (f *Facts) TitleHeading(tree *dom.Tree, title string, by int32) dom.ID {
	const furthest = 1500 // bytes of text above the content, for a heading that the title does not vouch for
	title = Clip(title, maxName)
	found := dom.Root
	for i, id := range f.headingIDs {
		if tree.Nodes[id].From > by {
			break
		}
		text := f.Headings[i]
		isNamed := isPartOf(title, text) || text == f.OG["title"]
		isNear := id == f.Headline && by-tree.Nodes[id].To <= furthest && !containsAny(tree.Attr(id, "class"), "sr-only", "visually-hidden", "screen-reader")
		if !isNamed && !isNear || text == f.OG["site_name"] || isLinkHome(tree, id) {
			continue
		}
		// A section may be named like the site, which the title names too.
		if found == dom.Root || found != f.Headline || isNamed && len(text) > len(tree.Visible(found)) {
			found = id
		}
	}
	return found
}

// isPartOf reports whether text is all of a title, or all that stands between its separators.
func isPartOf(title, text string) bool {
	before, after, found := strings.Cut(title, text)
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(before))
	next, _ := utf8.DecodeRuneInString(strings.TrimSpace(after))
	parts := func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }
	return found && parts(last) && parts(next)
}
