package meta

import (
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

func (r *reader) readHeading(id dom.ID, tag dom.Tag) {
	if len(r.Headings) == maxHeadings {
		return
	}
	// The signs are the permalinks that documentation sets after its headings.
	text := Clip(r.tree.Visible(id), maxName)
	if text = strings.TrimSpace(strings.TrimSuffix(strings.TrimSuffix(text, "¶"), " #")); text == "" {
		return
	}
	r.Headings, r.levels = append(r.Headings, text), append(r.levels, '0'+byte(tag.Level()))
	r.headingIDs = append(r.headingIDs, id)
}

// headline returns the heading that names the page: the one that makes up most of its title, with
// an h1 favoured, or else the first h1.
func (r *reader) headline() dom.ID {
	var title string
	if r.title != dom.Root {
		title = Clip(r.tree.Line(r.title), maxName)
	}
	best, bestScore, shared := dom.Root, 0, r.OG["title"]
	for i, text := range r.Headings {
		score, isFirstLevel := 0, r.levels[i] == '1'
		if (isFirstLevel || 3*len(text) >= len(title)) && (strings.Contains(title, text) || strings.Contains(shared, text)) {
			score = len(text)
		}
		if isFirstLevel {
			// A logo or a whole banner is often an h1, and the site's name is in the title too.
			if score = 3*score + 3*min(len(text), 20); text == r.OG["site_name"] || strings.Count(r.tree.Visible(r.headingIDs[i]), "\n") > 2 || isLinkHome(r.tree, r.headingIDs[i]) {
				score = 1
			}
		}
		if score > bestScore {
			best, bestScore = r.headingIDs[i], score
		}
	}
	return best
}

// Namesake returns the text that makes up most of a title, or dom.Root. It stands in for the headline
// of a page that sets its name in no heading. A link counts for less: it is a breadcrumb or a logo.
func Namesake(tree *dom.Tree, title string) dom.ID {
	const shortest = 6
	title = strings.ToLower(Clip(title, maxName))
	best, bestScore := dom.Root, 0
	var linkEnd dom.ID
	for id := range dom.ID(len(tree.Nodes)) {
		n := &tree.Nodes[id]
		if n.Tag == dom.A {
			linkEnd = n.End
		}
		size := int(n.To - n.From)
		if n.Tag != dom.Text || size < shortest || size > len(title) || 5*size < len(title) {
			continue
		}
		score := 2 * size
		if id < linkEnd {
			score = size
		}
		if score > bestScore && strings.Contains(title, strings.ToLower(tree.Visible(id))) {
			best, bestScore = id, score
		}
	}
	return best
}

func isLinkHome(tree *dom.Tree, heading dom.ID) bool {
	href := tree.Attr(heading+1, "href")
	if _, rest, absolute := strings.Cut(href, "//"); absolute {
		return !strings.Contains(strings.TrimSuffix(rest, "/"), "/")
	}
	return href == "/"
}
