package workflow

// This file notices a next page that the config does not lead to.

import (
	"cmp"

	"github.com/trawl/trawl/shared/nextpage"
	"github.com/trawl/trawl/shared/weburl"
)

// NextPage returns the page after the document, as its own links show it. listing says that it is known to be a list.
func (d *Document) NextPage(listing bool) (nextpage.Next, bool) {
	return nextpage.Find(nextpage.Page{Root: d.Root, URL: d.URL, Header: d.Header, Link: d.Link, Listing: listing})
}

// shownNext returns the next page that a list's first page shows, whatever the config says. Its URL is concealed.
func (p *paging) shownNext() (nextpage.Next, bool) {
	if !p.listed || !p.hasData() || p.in.Page.Before > 0 || p.program.job.Matches() { // a spider or a list names its own pages
		return nextpage.Next{}, false
	}
	page := nextpage.Page{URL: p.answer.URL, Header: p.answer.Header, Link: p.followRef, Listing: true}
	if p.page.tree != nil {
		page.Root = p.page.tree.Nodes[0]
	}
	return nextpage.Find(page)
}

func (p *paging) followRef(ref string) (weburl.URL, bool) { return p.follow(ref) }

// warnUnpaged is for a step with no pagination. Its author may want one page, so the job stays complete.
func (p *paging) warnUnpaged(preview bool) {
	if p.step.Config.Pagination != nil { // it is switched off
		return
	}
	switch next, ok := p.shownNext(); {
	case !ok, !next.Sure && !preview:
	case p.step.source != nil && !preview: // the same words for all its lists, so that they are logged once
		p.warn("Step %q has no pagination, so it reads only the first page of lists that have more; `trawl preview` says what to add", p.step.Name)
	default:
		p.warn("Step %q has no pagination, so it reads only %s, which %s; %s", p.step.Name, p.answer.URL, goesOn(next), advice(next))
	}
}

// warnUnfollowed is for a page on which the step's pagination finds no way on. If the page surely has one,
// the site has changed, and the rows of the later pages are not gone.
func (p *paging) warnUnfollowed(preview bool) {
	if p.yield.Cut || p.yield.NeedsClick || p.step.pager.isLast(&p.in.Page) || p.saysLast() {
		return
	}
	if next, ok := p.shownNext(); ok && (next.Sure || preview) {
		p.yield.Cut = !preview
		p.warn("The pagination of step %q finds no next page at %s, which %s; %s", p.step.Name, p.answer.URL, goesOn(next), advice(next))
	}
}

// saysLast reports whether the config's own indicator or button is there and says that this page
// is the last. Any next link is then another list's.
func (p *paging) saysLast() bool {
	if more, said := p.saysMore(); said {
		return !more
	}
	l := cmp.Or(p.step.pager.next, p.step.pager.link)
	return l != nil && p.page.tree != nil && unusable(p.page.search.Find(l.css, p.page.tree)) == disabled
}

func goesOn(next nextpage.Next) string {
	switch {
	case next.URL.IsZero():
		return "seems to go on by a button"
	case next.Sure:
		return "goes on at " + next.URL.String()
	}
	return "seems to go on at " + next.URL.String()
}

func advice(next nextpage.Next) string {
	if next.Clues.Has(nextpage.Header) {
		return "use pagination: {type: link_header}"
	}
	for _, way := range next.Ways {
		if way.Clues.Has(nextpage.Rel) {
			return `use pagination: {type: next_button, selector: "` + way.Node.Data + `[rel~=next]"}`
		}
	}
	return "use pagination of type next_button with a selector for it, which `trawl learn` writes"
}
