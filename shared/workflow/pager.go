package workflow

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/template"
	"github.com/trawl/trawl/shared/weburl"
)

// The types of pagination.
const (
	nextButton  = "next_button"
	urlPattern  = "url_pattern"
	pageBased   = "page_based"
	offsetBased = "offset_based"
	cursorBased = "cursor_based"
	linkHeader  = "link_header"
)

// pager puts a position in a step's requests. A nil pager is that of a step with one page.
type pager struct {
	*config.Pagination
	step *step
	// pattern is url_template.
	pattern text
	// link is the selector, and hasNext and next are the indicators; each may be nil.
	link, hasNext, next *locator
	// param takes the page's number, offset or cursor, and limit the page's size.
	param, limit slot
}

// slot is a parameter of a request.
type slot struct {
	name string
	// body leads to it if it is in the body.
	body []string
	// placed is set if the config's own refs say where the value goes.
	placed bool
}

func (c *compiler) pager(s *step) *pager {
	from, path := s.Config.Pagination, s.path+".config.pagination"
	if !s.Pages() {
		return nil
	}
	optional := func(key, source string) *locator {
		if source == "" {
			return nil
		}
		return new(c.locator(path+"."+key, source, s.extractor.json))
	}
	g := &pager{
		Pagination: from, step: s, link: optional("selector", from.Selector),
		hasNext: optional("has_next_indicator", from.HasNextIndicator),
		next:    optional("next_page_indicator", cmp.Or(from.NextPageIndicator, from.CursorPath)),
	}
	if g.is(urlPattern) {
		g.pattern = c.text(path+".url_template", strings.ReplaceAll(from.URLTemplate, "{page}", pageMark))
	}
	switch from.Type {
	case pageBased:
		g.param = c.slot(s, from.PageParam, "page", "current_page", "page")
	case offsetBased:
		g.param = c.slot(s, from.OffsetParam, "offset", "offset")
		g.limit = c.slot(s, from.LimitParam, "limit", "limit")
	case cursorBased:
		g.param = c.slot(s, from.CursorParam, "cursor", "cursor")
		for ref := range c.refs {
			if ref.Source == template.Response && from.CursorParam == "" {
				g.param.placed, g.param.body = true, nil
			}
		}
	}
	return g
}

// slot finds where a value goes, given its configured and usual names and its keys in ${pagination.…}.
func (c *compiler) slot(s *step, configured, usual string, keys ...string) slot {
	isOwn := func(ref template.Ref) bool {
		return ref.Source == template.Pagination && slices.Contains(keys, ref.Key)
	}
	at := slot{name: configured, placed: slices.ContainsFunc(slices.Collect(maps.Keys(c.refs)), isOwn)}
	for _, name := range slices.Sorted(maps.Keys(s.query)) {
		if t := s.query[name]; at.name == "" && len(t) == 1 && t.uses(isOwn) {
			at.name = name
		}
	}
	at.name = cmp.Or(at.name, usual)
	if _, inQuery := s.query[at.name]; !inQuery && !at.placed {
		at.body = s.body.find(at.name)
	}
	return at
}

func (g *pager) is(kind string) bool { return g != nil && g.Type == kind }

// params returns the names of the parameters that the pager sets.
func (g *pager) params() []string {
	if g == nil {
		return nil
	}
	return slices.DeleteFunc([]string{g.param.name, g.limit.name}, func(name string) bool { return name == "" })
}

// indicator names what says that there is more.
func (g *pager) indicator() string {
	if g.hasNext == nil && g.is(linkHeader) {
		return "its Link header"
	}
	return "has_next_indicator"
}

// isLast reports whether max_pages ends the list at a position.
func (g *pager) isLast(at *position) bool { return g.MaxPages > 0 && at.Before+1 >= g.MaxPages }

// start returns the position of a list's first page, as far as the config says.
func (g *pager) start() position {
	if g == nil {
		return position{}
	}
	at := position{Number: 1, Offset: int64(g.StartOffset), Limit: int64(g.Limit)}
	if g.StartPage != nil {
		at.Number = int64(*g.StartPage)
	}
	return at
}

// begin moves the position to the page that the seed is on, and returns the seed.
func (g *pager) begin(seed weburl.URL, sc *scope) (weburl.URL, error) {
	if g == nil {
		return seed, nil
	}
	at := &sc.input.Page
	switch g.Type {
	case pageBased:
		at.Number = g.given(g.param, seed, sc, at.Number)
	case offsetBased:
		at.Offset, at.Limit = g.given(g.param, seed, sc, at.Offset), g.given(g.limit, seed, sc, at.Limit)
	case cursorBased:
		if cursor := queryOf(seed).get(g.param.name); cursor != "" {
			at.Cursor = sc.secrets.restore(cursor)
		}
	case urlPattern:
		pattern, err := newPattern(sc.address(g.pattern), seed)
		if err != nil {
			return seed, err
		}
		if number, ok := pattern.numberOf(seed); ok {
			at.Number = number
		} else if at.Number != 1 {
			return pattern.page(at.Number, seed)
		}
	}
	return seed, nil
}

// given returns the number that the seed, the body or query_params has for a parameter, if any does.
func (g *pager) given(param slot, seed weburl.URL, sc *scope, otherwise int64) int64 {
	written := queryOf(seed).get(param.name)
	if t := g.step.query[param.name]; written == "" && !t.uses(isPaging) {
		written = sc.text(t)
	}
	// A number in the body may only mark the place, so one in pagination outranks it.
	configured := g.StartPage != nil && g.is(pageBased) || g.is(offsetBased) && otherwise != 0
	if written == "" && param.body != nil && !configured {
		written = textOf(sc.value(member(g.step.body.data, param.body)))
	}
	if n, err := strconv.ParseInt(written, 10, 64); err == nil {
		return n
	}
	return otherwise
}

// value returns what the parameter is at a position, or nil if it is to be left alone.
func (g *pager) value(at *position) any {
	switch {
	case at.Given:
	case g.is(pageBased):
		return at.Number
	case g.is(offsetBased):
		return at.Offset
	case g.is(cursorBased):
		return at.Cursor
	}
	return nil
}

func (g *pager) setInBody(data any, at *position) {
	if g == nil {
		return
	}
	if value := g.value(at); value != nil && g.param.body != nil {
		setMember(data, g.param.body, value)
	}
	if at.Limit > 0 && g.limit.body != nil {
		setMember(data, g.limit.body, at.Limit)
	}
}

func (g *pager) setInQuery(q query, sc *scope, first bool) query {
	if g == nil {
		return q
	}
	at := &sc.input.Page
	// A site's first page is requested as its visitors do, with no parameter.
	implied := first && !g.step.extractor.json && (g.is(pageBased) && at.Number == 1 || g.is(offsetBased) && at.Offset == 0)
	if value := g.value(at); value != nil && !implied && g.param.inQuery(q) && q.get(g.param.name) != textOf(value) {
		q = q.set(g.param.name, sc.secrets.disarm(textOf(value)))
	}
	if g.is(offsetBased) && at.Limit > 0 && g.limit.inQuery(q) && !q.has(g.limit.name) {
		q = q.set(g.limit.name, textOf(at.Limit))
	}
	return q
}

// inQuery reports whether the pager must put the parameter in q. One that is there is kept up to
// date wherever else it goes.
func (s slot) inQuery(q query) bool {
	return q.has(s.name) || !s.placed && s.body == nil
}
