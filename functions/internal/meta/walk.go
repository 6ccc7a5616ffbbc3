package meta

import (
	"cmp"
	"strings"

	"github.com/trawl/trawl/functions/internal/dom"
)

func (r *reader) walk() {
	for i := range r.tree.Nodes {
		n, id := &r.tree.Nodes[i], dom.ID(i)
		switch n.Tag {
		case dom.Meta:
			r.readTag(id)
		case dom.HTML:
			r.Lang = cmp.Or(r.Lang, r.tree.Attr(id, "lang"), r.tree.Attr(id, "xml:lang"))
		case dom.Script:
			if hasPrefixFold(strings.TrimSpace(r.tree.Attr(id, "type")), "application/ld+json") {
				r.scripts = append(r.scripts, id)
			}
		case dom.H1, dom.H2, dom.H3, dom.H4, dom.H5, dom.H6:
			r.readHeading(id)
		}
	}
}

func (r *reader) readHeading(id dom.ID) {
	if len(r.Headings) == maxHeadings {
		return
	}
	// The signs are the permalinks that documentation sets after its headings.
	text := Clip(r.tree.Visible(id), maxName)
	if text = strings.TrimSpace(strings.TrimSuffix(strings.TrimSuffix(text, "¶"), " #")); text != "" {
		r.Headings, r.levels = append(r.Headings, text), append(r.levels, '0'+byte(r.tree.Nodes[id].Tag.Level()))
	}
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
