package workflow

// A list ends only on evidence. A page with no items, or with none that is new, may be the one after
// the last, or what the site sends when it is in trouble. This file tells them apart.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/shared/htmlform"
	"github.com/trawl/trawl/shared/outcome"
)

// minMessage is the fewest letters that say something. A pager's own words may differ by less.
const minMessage = 10

// leftTheList reports whether a counted page has been redirected to one with neither its number nor the
// filters of the page before, as some sites do past the end. The items there are those of another list.
func (p *paging) leftTheList() bool {
	at, g, shown := &p.in.Page, p.step.pager, p.answer.URL
	if at.Before == 0 || at.Given || shown == p.task.URL || !g.is(pageBased) && !g.is(offsetBased) {
		return false
	}
	numbered := queryOf(shown).has(g.param.name) || slices.Contains(strings.Split(shown.Path(), "/"), textOf(g.value(at)))
	kept := p.filters()
	return !numbered && slices.ContainsFunc(at.Appearance.Filters, func(name uint32) bool { return !slices.Contains(kept, name) })
}

// endAtRedirect ends a list at a page that has left it, unless the page before promised more or this one is a notice.
func (p *paging) endAtRedirect() *Error {
	if p.in.Page.Promise != "" || p.extract() == nil && p.isEmpty() && p.saysTrouble() {
		return p.unprovenEnd("redirects to " + p.answer.URL.String())
	}
	p.end("it redirects to %s, without the list's filters", p.answer.URL)
	p.yield.Abrupt = !p.in.Page.Appearance.Short
	return nil
}

// checkEmptyPage fails a later page with no items, unless something shows that the list ends there.
func (p *paging) checkEmptyPage() *Error {
	if p.saysTrouble() {
		return p.unprovenEnd("has a notice in place of its items")
	} else if _, said := p.saysMore(); said {
		return nil
	}
	// Offset counts the items so far, if the list was read from its start.
	at := &p.in.Page
	if total := totalOf(p.page.value); total > at.Offset && !at.Appearance.Short && at.Number <= int64(at.Before)+1 {
		return p.unprovenEnd(fmt.Sprintf("has no items, though it gives a total of %d and only %d have come", total, at.Offset))
	} else if p.showsEnd() {
		return nil
	}
	return p.unprovenEnd("has no items")
}

func (p *paging) showsEnd() bool {
	at := &p.in.Page
	if p.page.tree == nil {
		keys := keysOf(p.page.value)
		sameEnvelope := len(keys) > 0 && !slices.ContainsFunc(keys, func(key uint32) bool { return !slices.Contains(at.Appearance.Keys, key) })
		blank := len(p.answer.Text) == 0 || isObject(p.page.value) && len(keys) == 0
		return p.saysEmpty() || sameEnvelope || blank && (at.Promise == "" || at.Appearance.Short)
	}
	if p.saysEmpty() {
		return true
	} else if at.Clicks > 0 && at.Form == nil {
		return at.Appearance.Short || !p.offersNext()
	}
	title := titleOf(p.page.tree)
	sameTitle := len(title) >= at.Appearance.TitleSize && checksum(title[:at.Appearance.TitleSize]) == at.Appearance.Title && (title == "") == (at.Appearance.TitleSize == 0)
	container := findContainer(p.page.tree, at.Appearance.Container)
	// Words that the page before did not have may be a notice's.
	emptyContainer := container != nil && (sameTitle || container.DataAtom != atom.Body) &&
		ownLetters(container, nil) == 0 && ownLetters(p.page.tree.Nodes[0], container) < at.Appearance.LettersOutside+minMessage
	if at.Promise == "" {
		return emptyContainer || sameTitle || at.Appearance.Short
	}
	return emptyContainer || sameTitle && at.Appearance.Short
}

// saysEmpty reports whether the page says in so many words that it has no items.
func (e *extraction) saysEmpty() bool {
	if e.page.tree != nil {
		noItems, _ := e.whyEmpty()
		return noItems
	}
	node := e.page.value
	if items := e.step.extractor.items; items != nil && !items.path.Many() {
		node, _ = e.page.search.First(items.path, node)
	} else if items != nil { // the path does not say which list it reads
		return hasEmptyList(node) || saysNoMore(node)
	}
	_, isList := node.([]any)
	return isList || saysNoMore(e.page.value)
}

// saysTrouble reports whether an HTML page with no items says that something is wrong, such as that its session has lapsed.
func (e *extraction) saysTrouble() bool {
	if e.page.tree == nil {
		return false
	}
	_, trouble := e.whyEmpty()
	return trouble
}

func (e *extraction) whyEmpty() (noItems, trouble bool) {
	if e.answer.WhyEmpty == nil {
		return false, false
	}
	return e.answer.WhyEmpty()
}

// checkRepeatedPage fails a page with nothing new if a full one led to it, and the site has answered
// with a page from before: by a redirect, with the same next link, or with its button still to be clicked.
func (p *paging) checkRepeatedPage() *Error {
	at := &p.in.Page
	if at.Appearance.Short || at.Promise != byLink && at.Promise != byClick {
		return nil
	}
	pointer, _ := p.pointer()
	link, _ := pointer.(href)
	next, _ := p.follow(string(link))
	redirected := at.Form == nil && p.answer.URL.Canonical() != p.task.URL.Canonical()
	if _, pressed := pointer.(htmlform.Press); pressed || pointer == (click{}) || redirected || !next.IsZero() && next.Canonical() == p.task.URL.Canonical() {
		return p.unprovenEnd("repeats an earlier page")
	}
	return nil
}

func (p *paging) unprovenEnd(fault string) *Error {
	detail := fmt.Sprintf("page %d of the list %s, and nothing shows that the list ends there", p.in.Page.Before+1, fault)
	if promise := p.in.Page.Promise; promise != "" {
		detail += fmt.Sprintf("; the %s of the page before promised it", promise)
	}
	return &Error{outcome.ErrorPage, detail}
}

// offersNext reports whether an HTML page has a next button that can be used.
func (n *nextLink) offersNext() bool {
	g := n.step.pager
	return unusable(n.page.search.Find(cmp.Or(g.next, g.link).css, n.page.tree)) == ""
}

// totalOf returns the size that an answer gives for its whole list, or 0.
func totalOf(value any) (total int64) {
	object, _ := value.(map[string]any)
	for key, member := range object {
		switch plainKey(key) {
		case "count", "total", "totalcount", "totalitems", "totalresults", "totalrecords", "totalelements":
			n, _ := strconv.ParseInt(textOf(member), 10, 64)
			total = max(total, n)
		case "meta", "pagination", "paging":
			total = max(total, totalOf(member))
		}
	}
	return total
}

func hasEmptyList(value any) bool {
	if list, ok := value.([]any); ok {
		return len(list) == 0 || slices.ContainsFunc(list, hasEmptyList)
	}
	object, _ := value.(map[string]any)
	return slices.ContainsFunc(slices.Collect(maps.Values(object)), hasEmptyList)
}
