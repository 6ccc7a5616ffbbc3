package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/trawl/trawl/shared/nextpage"
	"github.com/trawl/trawl/shared/weburl"
)

// disabledButton matches a button as a last page may show it.
const disabledButton = `[disabled], [aria-disabled="true"], .disabled, .disabled > *`

// nextLink reads what a page says of the one after it.
type nextLink struct {
	*extraction
	*report
}

// saysMore reads has_next_indicator. said is false if there is none, or it matched nothing.
func (n *nextLink) saysMore() (more, said bool) {
	hasNext := n.step.pager.hasNext
	if hasNext == nil {
		_, more = nextpage.InHeader(n.answer.Header)
		more = more && n.step.pager.is(linkHeader)
		return more, more
	}
	if n.page.tree != nil {
		matches := n.page.search.Find(hasNext.css, n.page.tree)
		return matches.Not(disabledButton).Length() > 0, matches.Length() > 0
	}
	value, said := n.page.search.First(hasNext.path, n.page.value)
	return isSet(value), said
}

// isSet reports whether a value is none of those by which an API says "no more".
func isSet(value any) bool {
	return isFilled(value) && !slices.Contains([]string{"false", "0", "-1", "no", "null", "{}"}, strings.ToLower(textOf(value)))
}

// href is a pointer that is surely a link.
type href string

// pointer returns what the page says of the next one: a link, a number, a cursor, a press or a click. It is
// nil if the next page is found by counting, and why is set if there is no next page.
func (n *nextLink) pointer() (pointer any, why string) {
	g := n.step.pager
	if g.is(linkHeader) {
		return n.headerPointer()
	}
	counted := !g.is(nextButton) && !g.is(cursorBased)
	l := cmp.Or(g.next, g.link)
	if l == nil {
		return nil, ""
	}
	if n.page.tree != nil {
		return n.htmlPointer(l, counted)
	}
	if value, _ := n.page.search.First(l.path, n.page.value); isSet(value) {
		if object, ok := value.(map[string]any); ok && isFilled(object["href"]) {
			return href(textOf(object["href"])), ""
		}
		return value, ""
	}
	if more, _ := n.saysMore(); more && counted {
		return nil, ""
	} else if more {
		n.warnIncomplete("has_next_indicator says that there is more after %s, but %q matched nothing", n.task.URL, l.source)
	}
	return nil, fmt.Sprintf("there is no next page at %q", l.source)
}

func (n *nextLink) htmlPointer(l *locator, counted bool) (pointer any, why string) {
	buttons := n.page.search.Find(l.css, n.page.tree)
	matches := buttons.Not(disabledButton)
	if counted && matches.Length() > 0 {
		return nil, ""
	}
	for _, element := range matches.EachIter() {
		ref, ok := hrefOf(element)
		if !ok {
			ref, _ = element.Closest("a[href]").Attr("href")
		}
		for _, ref := range []string{ref, element.AttrOr("data-href", ""), element.AttrOr("data-url", "")} {
			if n.isUsable(ref) {
				return href(ref), ""
			}
		}
	}
	if press, ok := n.press(matches); ok {
		return press, ""
	} else if n.clicks(l, matches) {
		return click{}, ""
	} else if n.step.source == nil && n.in.Page.Before == 0 && buttons.Length() == 0 {
		n.warn("The pagination's selector %q matched nothing at %s, so it is taken as the only page", l.source, n.task.URL)
	}
	why = fmt.Sprintf("there is no next link at %q", l.source)
	if state := unusable(buttons); state != "" {
		why += ", which is " + state
	}
	return nil, why
}

// isLink tells the next page's URL from its number or cursor.
func (n *nextLink) isLink(pointer any) bool {
	g := n.step.pager
	if _, ok := pointer.(href); ok || g.is(nextButton) {
		return true
	}
	s, ok := pointer.(string)
	if _, err := strconv.Atoi(s); !ok || err == nil {
		return false
	}
	// Base64 may start with a slash, so a bare path is a link only where a cursor has no place.
	_, rawQuery, _ := strings.Cut(s, "?")
	takesCursor := g.is(cursorBased) && (g.CursorParam != "" || g.param.placed || g.param.body != nil)
	return isAbsolute(s) || strings.Contains(rawQuery, "=") || strings.HasPrefix(s, "/") && !takesCursor
}

// givenURL returns the next page's URL as the site gave it, with the key that the site left out.
func (n *nextLink) givenURL(pointer any) (u weburl.URL, why string) {
	if link, ok := pointer.(href); ok {
		pointer = string(link)
	}
	u, ok := n.follow(pointer)
	if !ok {
		return u, fmt.Sprintf("its next link, %.100q, is no http or https URL", n.secrets.Scrub(textOf(pointer)))
	}
	if u.Origin() == n.task.URL.Origin() {
		q := queryOf(u)
		for _, param := range queryOf(n.task.URL) {
			if name, _ := splitParam(param); strings.Contains(param, placeholderStart) && !q.has(name) {
				q = append(q, param)
			}
		}
		if keyed, err := q.on(u); err == nil {
			u = keyed
		}
	}
	// A cursor stands for the whole query, filters and all.
	if lost := n.lostParams(u); len(lost) > 0 && !n.step.pager.is(cursorBased) {
		n.warn("The next link at %s drops the seed's filters (%s), so %s may list other items; page_based pagination keeps them",
			n.task.URL, strings.Join(lost, ", "), u)
	}
	return u, ""
}

// promise returns how a page that has a next one says so.
func (n *nextLink) promise(pointer any) promise {
	switch {
	case n.step.pager.hasNext != nil:
		return byHasNext
	case pointer == nil:
		return ""
	case n.step.pager.is(cursorBased) && !n.isLink(pointer):
		return byCursor
	}
	return byLink
}

// lostParams returns the names of the task's filters that are not in another URL.
func (n *nextLink) lostParams(other weburl.URL) (names []string) {
	g := n.step.pager
	paging := []string{
		g.param.name, g.PageParam, "page", "p", "pg", "paged", "offset", "start", "skip", "cursor", "after", "before",
		"limit", "per_page", "page_size", "size",
	}
	list := n.task.URL
	if n.answer.Rendered && n.answer.URL.Path() != list.Path() || n.step.submits(&n.in.Page) != NoForm { // actions or a form have led on from the seed, as from a login page
		list = n.answer.URL
	}
	_, filters, _ := strings.Cut(list.WithoutRoute().Canonical(), "?")
	kept := queryOf(other)
	for _, param := range splitQuery(filters) {
		name, value := splitParam(param)
		inPath := slices.Contains(strings.Split(unescape(other.Path()), "/"), value)
		if value != "" && !kept.has(name) && !inPath && !slices.Contains(paging, name) {
			names = append(names, name)
		}
	}
	return slices.Compact(names)
}
