// Package pager writes the pagination that follows a list from any of its pages to its last.
//
// It rests on what a next link is on every page, never on its position or its URL, which change
// as "previous" appears and the numbers move on.
package pager

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/elem"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/nextpage"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// Found is a list's pagination.
type Found struct {
	Pagination config.Pagination
	// Next is zero if the next page is reached by a button with no link.
	Next weburl.URL
	// Doubt says what the user should check, if anything.
	Doubt string
	// Unsure is set if little shows that Next is a page of this list.
	Unsure bool

	// choices holds all that work on the first page, the best first.
	choices []config.Pagination
	// first is the canonical URL of that page.
	first string
}

const (
	doubtUnsure  = "little shows that this link leads to the list's next page"
	doubtButton  = `the next button has no link; if a script loads the next page, use the method "browser"`
	doubtAddress = "no selector tells the next link from the others, so this pagination may hold for this list only"
	doubtSecond  = "the pagination does not find the next link on the second page"
)

// Find returns the pagination of a page, whose items may be nil if they are not known.
func Find(doc *workflow.Document, items []*html.Node) (Found, bool) {
	next, ok := doc.NextPage(len(items) > 0)
	if !ok {
		return Found{}, false
	}
	found := Found{Next: next.URL, first: doc.URL.Canonical()}
	for _, css := range selectors(next) {
		if follows(doc, css, next) {
			found.choices = append(found.choices, config.Pagination{Type: "next_button", Selector: css})
		}
	}
	if next.Clues.Has(nextpage.Header) {
		found.choices = append(found.choices, config.Pagination{Type: "link_header"})
	}
	if counted, ok := counting(doc.URL, next); ok {
		found.choices = append(found.choices, counted)
	}
	if len(found.choices) == 0 {
		return Found{}, false
	}
	switch found.Pagination = found.choices[0]; {
	case next.URL.IsZero():
		found.Doubt = doubtButton
	case !next.Sure:
		found.Doubt, found.Unsure = doubtUnsure, true
	case found.Pagination.Type == "url_pattern":
		found.Doubt = doubtAddress
	}
	return found, true
}

// WithoutSelector returns the first choice that reads no element, for a step that reads the JSON within the page.
func (f Found) WithoutSelector() (config.Pagination, bool) {
	for _, p := range f.choices {
		if p.Selector == "" {
			return p, true
		}
	}
	return config.Pagination{}, false
}

// Refine returns the first choice that is right on the second page too, which is the page at f.Next.
func (f Found) Refine(second *workflow.Document) Found {
	next, more := second.NextPage(true)
	at := slices.IndexFunc(f.choices, func(p config.Pagination) bool {
		if p.Selector == "" {
			return true
		} else if more {
			return follows(second, p.Selector, next)
		}
		return !slices.ContainsFunc(matches(second, p.Selector), func(n *html.Node) bool { return linkOf(second, n) == f.first })
	})
	if at < 0 {
		f.Doubt = doubtSecond
		return f
	}
	if f.Pagination = f.choices[at]; f.Doubt == doubtUnsure && next.Sure {
		f.Doubt = ""
	}
	return f
}

// follows reports whether a selector leads to the next page and, unless it takes the first of the later numbers, nowhere else.
func follows(doc *workflow.Document, css string, next nextpage.Next) bool {
	all := matches(doc, css)
	if takesFirst(css) {
		all = all[:min(len(all), 1)]
	}
	return len(all) > 0 && !slices.ContainsFunc(all, func(n *html.Node) bool {
		if next.URL.IsZero() {
			return n != next.Ways[0].Node && n == all[0]
		}
		return linkOf(doc, n) != next.URL.Canonical()
	})
}

func matches(doc *workflow.Document, css string) (nodes []*html.Node) {
	for _, m := range doc.Find(config.Field{Selector: css, Type: "array"}, doc.Whole()) {
		nodes = append(nodes, m.Node)
	}
	return nodes
}

// linkOf returns the canonical URL that an element leads to, or "".
func linkOf(doc *workflow.Document, n *html.Node) string {
	for _, key := range []string{"href", "data-href", "data-url"} {
		if u, ok := doc.Link(elem.Attr(n, key)); ok {
			return u.Canonical()
		}
	}
	return ""
}
