package data

// This file finds how a list in JSON goes on: by what the answer says around its items, and by its URL.

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trawl/trawl/controlplane/internal/learn/pager"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/lazyregexp"
	"github.com/trawl/trawl/shared/weburl"
)

// These match keys and parameters.
var (
	nextKey       = oneOf(`(odata|hydra)?next(page|results?|records)?(url|uri|link|href|path)?`)
	linkKey       = oneOf(`href url uri link`)
	nextNumberKey = oneOf(`nextpage(number|num|no|index)?`)
	nextOffsetKey = oneOf(`next(offset|start|startindex|skip)`)
	nextCursorKey = oneOf(`next(page)?(cursor|token|key|marker|id)(mark)? endcursor continuation(token)?`)
	cursorKey     = oneOf(`cursor after pagetoken cursormark bookmark marker startingafter pagecursor pageafter startcursor paginationtoken nexttoken`)
	// resumeKey matches an object of the parameters that ask for the rest.
	resumeKey = oneOf(`continue next(page)?param(eter)?s`)
	moreKey   = oneOf(`has(more|next)(pages?|results|items|data)? more(results|available)? isnextpage`)
	pageKey   = oneOf(`(current)?page(number|num|no|index)? paged`)
	offsetKey = oneOf(`(page|result)?offset skip start(at|index)? from`)
	pagesKey  = oneOf(`totalpages? pagecount lastpage n(um|b)pages numberofpages pagestotal pages maxnumpages`)
	totalKey  = oneOf(`total(count|results|items|records|elements|hits|entries|rows|size)? (odata)?count numfound nbhits numbermatched recordstotal xtotal(count)? xwptotal`)
	sizeKey   = oneOf(`limit (hits|items)?perpage pagesize size maxresults`)
)

func isPagingKey(word string) bool {
	return slices.ContainsFunc([]*lazyregexp.Regexp{nextKey, nextCursorKey, moreKey, pageKey, offsetKey, pagesKey, totalKey, sizeKey},
		func(kind *lazyregexp.Regexp) bool { return kind.MatchString(word) })
}

// foundPager has no pagination if there is none, and no next on a last page.
type foundPager struct {
	pagination *config.Pagination
	next       weburl.URL
	doubt      string
	// guessed is set if neither the answer nor its URL names the parameter.
	guessed bool
	// unnumbered is set if nothing says whether the first page is 0 or 1.
	unnumbered bool
}

func findPager(src *source, list *collection) foundPager {
	e := envelope{source: src, list: list, query: src.doc.URL.NetURL().Query()}
	// Further up, a page's JSON is about other things.
	for depth := len(list.path) - 1; depth >= 0 && (src.from == nil || depth >= len(list.path)-2); depth-- {
		e.gatherAbove(depth)
	}
	if e.more = e.find(moreKey); e.more != nil && e.more.value == nil {
		e.more = nil
	}
	for _, way := range []func() foundPager{e.byHeader, e.byPage, e.byLink, e.byParameters, e.byPointer, e.byLastID, e.byCounting} {
		if found := way(); found.pagination != nil || found.doubt != "" {
			if e.more != nil && found.pagination != nil {
				if found.pagination.HasNextIndicator = e.more.String(); !e.more.isSet() {
					found.next = weburl.URL{}
				}
			}
			return found
		}
	}
	return foundPager{}
}

func (e *envelope) byHeader() foundPager {
	next, ok := e.doc.NextInHeader()
	if !ok {
		return foundPager{}
	}
	return foundPager{pagination: &config.Pagination{Type: "link_header"}, next: next}
}

// byPage counts pages as the HTML around the JSON does, since a step that reads JSON cannot follow its links.
func (e *envelope) byPage() foundPager {
	if e.from == nil {
		return foundPager{}
	}
	found, ok := pager.Find(e.doc, nil)
	if p, counts := found.WithoutSelector(); counts {
		return foundPager{pagination: &p, next: found.Next, doubt: found.Doubt}
	} else if ok && !found.Next.IsZero() {
		return foundPager{doubt: fmt.Sprintf("The page links on to %s, which a step that reads its JSON cannot follow.", found.Next)}
	}
	return foundPager{}
}

var (
	plainLink    = regexp.MustCompile(`^https?://|\?.*=|^/[\w./%-]*$`)
	relativeLink = regexp.MustCompile(`^[\w./-]+\.json$`)
)

func (e *envelope) byLink() foundPager {
	f := e.findBy(func(f *fact) bool {
		text, last := textOf(f.value), f.path.word(0)
		isNext := nextKey.MatchString(last) || linkKey.MatchString(last) && nextKey.MatchString(f.path.word(1))
		return isNext && (plainLink.MatchString(text) || relativeLink.MatchString(text))
	})
	if f == nil {
		return foundPager{}
	}
	next, ok := e.doc.Link(textOf(f.value))
	switch {
	case !ok, e.from != nil && next.Path() != e.doc.URL.Path(): // a page's JSON may link to its API, which is no page
		return foundPager{}
	case !plainLink.MatchString(textOf(f.value)):
		return foundPager{pagination: &config.Pagination{Type: "next_button", Selector: f.String()}, next: next}
	}
	return foundPager{pagination: &config.Pagination{Type: "cursor_based", CursorPath: f.String()}, next: next}
}

// byParameters follows an answer that gives the next request's parameters by name. A pager sets one, so
// it can do so if just one is a position. One that has its object's name only marks the request as a later one.
func (e *envelope) byParameters() foundPager {
	var given []fact
	for _, f := range e.facts {
		if resumeKey.MatchString(f.path.word(1)) && f.path.word(0) != f.path.word(1) && f.isSet() && !sizeKey.MatchString(f.path.word(0)) {
			given = append(given, f)
		}
	}
	if len(given) == 0 || e.from != nil {
		return foundPager{}
	} else if len(given) > 1 {
		return foundPager{doubt: fmt.Sprintf("The answer goes on by several parameters at once, such as %s and %s, which a pager cannot set. Only this page is read.", given[0].path, given[1].path)}
	}
	name := given[0].path[len(given[0].path)-1].key
	return e.pointed(&given[0], name, false, &config.Pagination{Type: "cursor_based", CursorParam: name, CursorPath: given[0].String()})
}

// byPointer follows the number, offset or cursor that the answer gives for the next page.
func (e *envelope) byPointer() foundPager {
	bare := e.findBy(func(f *fact) bool {
		_, isFlag := f.value.(bool)
		return nextKey.MatchString(f.path.word(0)) && !isFlag && !plainLink.MatchString(textOf(f.value))
	})
	number, offset := e.find(nextNumberKey), e.find(nextOffsetKey)
	if n, ok := bare.number(); ok && number == nil && offset == nil {
		if page, _, _ := e.position(pageKey); n == page+1 || n == 2 {
			number = bare
		} else if start, _, _ := e.position(offsetKey); n == start+len(e.list.items) {
			offset = bare
		}
	}
	_, isNumber := number.number()
	switch cursor := cmp.Or(e.find(nextCursorKey), e.findBy(e.isOnwardCursor)); {
	case number != nil && (isNumber || !number.isSet()):
		name, guessed := e.nameOf(pageKey, true, "page")
		return e.pointed(number, name, guessed, &config.Pagination{Type: "page_based", PageParam: name, NextPageIndicator: number.String()})
	case e.from != nil: // a page's URL does not take its API's cursor
	case offset != nil:
		name, guessed := e.nameOf(offsetKey, true, "offset")
		return e.pointed(offset, name, guessed, &config.Pagination{Type: "offset_based", OffsetParam: name, NextPageIndicator: offset.String()})
	case cursor == nil && bare != nil && !bare.isSet():
		return foundPager{pagination: &config.Pagination{Type: "cursor_based", CursorPath: bare.String()}}
	case cursor != nil || bare != nil:
		cursor = cmp.Or(cursor, bare)
		name, guessed := e.nameOf(cursorKey, false, cursorParam(cursor.path[len(cursor.path)-1].key))
		return e.pointed(cursor, name, guessed, &config.Pagination{Type: "cursor_based", CursorParam: name, CursorPath: cursor.String()})
	}
	return foundPager{}
}

// isOnwardCursor tells a cursor that leads on from one that repeats the request's.
func (e *envelope) isOnwardCursor(f *fact) bool {
	return cursorKey.MatchString(f.path.word(0)) && f.path.word(0) != "startcursor" && (!f.isSet() || textOf(f.value) != e.query.Get(e.param(cursorKey, false)))
}

// cursorParam returns the parameter that usually takes the cursor of a key: pageToken for nextPageToken.
func cursorParam(key string) string {
	switch word := plain(key); {
	case word == "endcursor":
		return "after"
	case word == "nexttoken" || !strings.HasPrefix(word, "next"):
		return key
	case nextKey.MatchString(word):
		return "cursor"
	}
	rest := strings.TrimLeft(key[len("next"):], "_-")
	return strings.ToLower(rest[:1]) + rest[1:]
}

// nameOf returns the parameter that the URL has for something, or else a guess.
func (e *envelope) nameOf(key *lazyregexp.Regexp, numeric bool, guess string) (name string, guessed bool) {
	name = e.param(key, numeric)
	return cmp.Or(name, guess), name == ""
}

func (e *envelope) pointed(pointer *fact, param string, guessed bool, p *config.Pagination) foundPager {
	found := foundPager{pagination: p, guessed: guessed}
	if pointer.isSet() {
		found.next = e.with(param, textOf(pointer.value))
	}
	return found
}

// byLastID is for a list that says only that it has more, and goes on after its last item.
func (e *envelope) byLastID() foundPager {
	last, _ := e.list.items[len(e.list.items)-1].(object)
	_, _, paged := e.position(pageKey)
	_, _, offset := e.position(offsetKey)
	isListObject := e.findBy(func(f *fact) bool { return f.path.word(0) == "object" && f.value == "list" }) != nil
	if e.more == nil || paged || offset || e.from != nil || e.list.path.has(every) || textOf(last["id"]) == "" || !isListObject && e.param(cursorKey, false) == "" {
		return foundPager{}
	}
	id := &fact{e.list.path.at(-1).key("id"), last["id"]}
	name, guessed := e.nameOf(cursorKey, false, "starting_after")
	return e.pointed(id, name, guessed, &config.Pagination{Type: "cursor_based", CursorParam: name, CursorPath: id.String()})
}

// position returns the page or offset that the answer is at, and the name that its URL or it has for that.
func (e *envelope) position(key *lazyregexp.Regexp) (n int, name string, ok bool) {
	if name = e.param(key, true); name != "" {
		n, _ = strconv.Atoi(e.query.Get(name))
		return n, name, true
	}
	_, counted := e.count(pagesKey)
	f := e.findBy(func(f *fact) bool {
		word := f.path.word(0)
		_, isNumber := f.number()
		return isNumber && (key.MatchString(word) || key == pageKey && counted && (word == "number" || word == "current"))
	})
	if n, ok = f.number(); !ok {
		return 0, "", false
	}
	name = f.path[len(f.path)-1].key
	if word := plain(name); word == "number" || strings.HasPrefix(word, "current") {
		name = "page"
	}
	return n, name, true
}

// byCounting is for an answer that says where it is, or how much there is, but not what comes next.
func (e *envelope) byCounting() foundPager {
	size := len(e.list.items)
	total, hasTotal := e.count(totalKey)
	pages, hasPages := e.count(pagesKey)
	page, pageName, paged := e.position(pageKey)
	offset, offsetName, hasOffset := e.position(offsetKey)
	hasTotal = hasTotal && (total > size || total == size && e.find(totalKey) != nil && e.find(totalKey).path.word(0) != "count")
	asksOffset, asksPage := e.param(offsetKey, true) != "", e.param(pageKey, true) != ""
	// A "from" or "start" with no word of a total may be a year or a time.
	hasOffset = hasOffset && e.from == nil && offset >= 0 && (hasTotal && offset <= total || e.more != nil || !slices.Contains([]string{"from", "start"}, plain(offsetName)))
	hasMore := e.more.isSet() || hasPages && pages > 1 || hasTotal && total > size
	switch {
	case hasOffset && !asksPage && (asksOffset || !paged), !paged && !hasPages && hasMore && e.from == nil && e.param(sizeKey, true) == "limit":
		name, guessed := e.nameOf(offsetKey, true, cmp.Or(offsetName, "offset"))
		found := foundPager{pagination: &config.Pagination{Type: "offset_based", OffsetParam: name}, guessed: guessed}
		if !asksOffset {
			found.pagination.StartOffset = offset
		}
		if !hasTotal || offset+size < total {
			found.next = e.with(name, strconv.Itoa(offset+size))
		}
		return found
	case !paged && !hasMore, e.from != nil && !hasMore && !hasPages:
		return foundPager{}
	case !paged && !hasPages && e.more == nil && e.find(sizeKey) == nil && e.param(sizeKey, true) == "":
		return foundPager{doubt: fmt.Sprintf("The answer has %d of %d items, and does not say how to ask for the rest. Learn from a URL that has the parameter for a page or an offset.", size, total)}
	case !paged:
		page = 1
	}
	name, guessed := e.nameOf(pageKey, true, cmp.Or(pageName, "page"))
	found := foundPager{pagination: &config.Pagination{Type: "page_based", PageParam: name}, guessed: guessed}
	if found.unnumbered = !paged; page == 0 {
		found.pagination.StartPage = new(0)
	}
	if isLast := hasPages && max(page, 1) >= pages || hasTotal && total <= size; !isLast {
		found.next = e.with(name, strconv.Itoa(page+1))
	}
	return found
}
