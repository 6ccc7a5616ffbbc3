// Package login knows a site's login page: when it stands in the place of another, how to fill in
// its form, and whether the answer lets one in. It does no I/O.
//
// A wrong verdict loses a page, so a password field is not enough. The page must also call itself
// a login page, by its title, heading or URL, or have nothing else to say.
package login

import (
	"strings"

	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/shared/weburl"
)

// The most bytes of content that a login page has beside its form.
const (
	// maxNamed is for a page that calls itself one, or that another redirected to.
	maxNamed = 1500
	// maxFormless is for one whose form is drawn by a script, or is only a button.
	maxFormless = 200
	// maxUnnamed is for one that only its form gives away.
	maxUnnamed = 40
)

// IsPage reports whether the page at u is a login form and little else.
func IsPage(u weburl.URL, p *page.Page) bool {
	box, ok := findBox(p.Tree)
	if !ok {
		return false
	}
	rest := readContent(p.Tree, box.element)
	switch {
	case namesLogin(p.Title):
		return rest.size <= maxNamed || IsURL(u)
	case !box.hasPassword, box.inCorner:
		return IsURL(u) && rest.size <= maxFormless
	case IsURL(u):
		return rest.size <= maxNamed || namesLogin(rest.heading)
	case namesLogin(rest.heading):
		return rest.size <= maxFormless || rest.mainHeading && rest.size <= maxNamed
	}
	return rest.isEmpty()
}

// IsWall reports whether a request for asked, which ended at final, was answered with a login page.
// p is the page there, or nil if none was read.
func IsWall(asked, final weburl.URL, p *page.Page) bool {
	switch {
	case p != nil && IsPage(final, p):
		return true
	case IsURL(asked):
		return false
	case final.Hostname() != asked.Hostname() && loginHost.MatchString(final.Hostname()):
		return true
	case strings.EqualFold(strings.TrimRight(asked.Path(), "/"), strings.TrimRight(final.Path(), "/")):
		return false
	case p == nil:
		return IsURL(final)
	}
	box, _ := findBox(p.Tree)
	rest := readContent(p.Tree, box.element)
	if IsURL(final) {
		return rest.size <= maxFormless || rest.size <= maxNamed && namesLogin(p.Title)
	}
	// An ordinary redirect may also end on a short page with a login box, which has its own heading.
	return box.hasPassword && !box.inCorner && rest.size <= maxNamed && (rest.heading == "" || returnsTo(final, asked))
}

// IsFormless reports whether the page at u is a login page by its URL and title alone.
func IsFormless(u weburl.URL, p *page.Page) bool {
	return IsURL(u) && namesLogin(p.Title) && readContent(p.Tree, 0).size <= maxFormless
}
