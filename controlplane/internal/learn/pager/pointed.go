package pager

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/elem"
	"github.com/trawl/trawl/controlplane/internal/learn/locate"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/nextpage"
	"github.com/trawl/trawl/shared/workflow"
)

const doubtPlace = "the link is found by its place, which may be another link's on later pages"

// At returns the pagination that follows a link or a button, which a user says leads to the next page.
func At(doc *workflow.Document, control *html.Node) (Found, bool) {
	target, _ := doc.Link(cmp.Or(elem.Attr(control, "href"), elem.Attr(control, "data-href"), elem.Attr(control, "data-url")))
	if found, ok := Find(doc, []*html.Node{control}); ok && !target.IsZero() && found.Next.Canonical() == target.Canonical() {
		return Found{Pagination: found.Pagination, Next: target}, true
	}
	way := nextpage.Way{Node: control, Clues: nextpage.Words | nextpage.Described | nextpage.Named | nextpage.Arrow}
	if slices.Contains(strings.Fields(elem.Attr(control, "rel")), "next") {
		way.Clues |= nextpage.Rel
	}
	next := nextpage.Next{URL: target, Ways: []nextpage.Way{way}}
	choices := selectors(next)
	lasting := len(choices)
	for _, c := range locate.Field(doc, nil, control) {
		choices = append(choices, c.Field.Selector)
	}
	at := slices.IndexFunc(choices, func(css string) bool { return css != "" && follows(doc, css, next) })
	if at < 0 {
		return Found{}, false
	}
	found := Found{Pagination: config.Pagination{Type: "next_button", Selector: choices[at]}, Next: target}
	if at >= lasting {
		found.Doubt = doubtPlace
	}
	return found, true
}
