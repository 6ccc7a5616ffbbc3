package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/trawl/trawl/shared/weburl"
)

// greyed matches a button as a last page may show it.
const greyed = `[disabled], [aria-disabled="true"], .disabled, .disabled > *`

// saysMore reads has_next_indicator. said is false if there is none, or it matched nothing.
func (r *reading) saysMore() (more, said bool) {
	hasNext := r.step.pager.hasNext
	if hasNext == nil {
		return false, false
	}
	if r.page.tree != nil {
		matches := r.page.search.Find(hasNext.css, r.page.tree)
		return matches.Not(greyed).Length() > 0, matches.Length() > 0
	}
	value, said := r.page.search.First(hasNext.path, r.page.value)
	return isSet(value), said
}

// isSet reports whether a value is none of those by which an API says "no more".
func isSet(value any) bool {
	return isFilled(value) && !slices.Contains([]string{"false", "0", "-1", "no", "null", "{}"}, strings.ToLower(textOf(value)))
}

// href is a pointer that is surely a link.
type href string

// pointer returns what the page says of the next one: a link, a number, a cursor or a click. It is
// nil if the next page is found by counting, and why is set if there is no next page.
func (r *reading) pointer() (pointer any, why string) {
	g := r.step.pager
	counted := !g.is(nextButton) && !g.is(cursorBased)
	l := cmp.Or(g.next, g.link)
	if l == nil {
		return nil, ""
	}
	if r.page.tree != nil {
		return r.htmlPointer(l, counted)
	}
	if value, _ := r.page.search.First(l.path, r.page.value); isSet(value) {
		if object, ok := value.(map[string]any); ok && isFilled(object["href"]) {
			return href(textOf(object["href"])), ""
		}
		return value, ""
	}
	if more, _ := r.saysMore(); more && counted {
		return nil, ""
	} else if more {
		r.cut("has_next_indicator says that there is more after %s, but %q matched nothing", r.task.URL, l.source)
	}
	return nil, fmt.Sprintf("there is no next page at %q", l.source)
}

func (r *reading) htmlPointer(l *locator, counted bool) (pointer any, why string) {
	buttons := r.page.search.Find(l.css, r.page.tree)
	matches := buttons.Not(greyed)
	if counted && matches.Length() > 0 {
		return nil, ""
	}
	for _, element := range matches.EachIter() {
		ref, ok := hrefOf(element)
		if !ok {
			ref, _ = element.Closest("a[href]").Attr("href")
		}
		for _, ref := range []string{ref, element.AttrOr("data-href", ""), element.AttrOr("data-url", "")} {
			if r.isUsable(ref) {
				return href(ref), ""
			}
		}
	}
	if r.clicks(l, matches) {
		return click{}, ""
	} else if r.step.source == nil && r.in.Page.Before == 0 && buttons.Length() == 0 {
		r.warn("The pagination's selector %q matched nothing at %s, so it is taken as the only page", l.source, r.task.URL)
	}
	why = fmt.Sprintf("there is no next link at %q", l.source)
	if state := unusable(buttons); state != "" {
		why += ", which is " + state
	}
	return nil, why
}

// isLink tells the next page's URL from its number or cursor.
func (r *reading) isLink(pointer any) bool {
	g := r.step.pager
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
func (r *reading) givenURL(pointer any) (u weburl.URL, why string) {
	if link, ok := pointer.(href); ok {
		pointer = string(link)
	}
	u, ok := r.follow(pointer)
	if !ok {
		return u, fmt.Sprintf("its next link, %.100q, is no http or https URL", r.Scrub(textOf(pointer)))
	}
	if u.Origin() == r.task.URL.Origin() {
		q := queryOf(u)
		for _, param := range queryOf(r.task.URL) {
			if name, _ := splitParam(param); strings.Contains(param, placeholderStart) && !q.has(name) {
				q = append(q, param)
			}
		}
		if keyed, err := q.on(u); err == nil {
			u = keyed
		}
	}
	// A cursor stands for the whole query, filters and all.
	if lost := r.lostParams(u); len(lost) > 0 && !r.step.pager.is(cursorBased) {
		r.warn("The next link at %s drops the seed's filters (%s), so %s may list other items; page_based pagination keeps them",
			r.task.URL, strings.Join(lost, ", "), u)
	}
	return u, ""
}
