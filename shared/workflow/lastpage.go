package workflow

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// pageTotals are the names, as plainKey gives them, under which an answer says how many pages its list has.
var pageTotals = []string{"totalpages", "pagecount", "lastpage", "numpages", "nbpages", "pagestotal", "maxnumpages"}

// IsListHeader reports whether pagination reads a header of an answer.
func IsListHeader(name string) bool { return name == "Link" || givesPageTotal(name) }

func givesPageTotal(header string) bool {
	plain := plainKey(header)
	return slices.ContainsFunc(pageTotals, func(end string) bool { return strings.HasSuffix(plain, end) })
}

// isAnnouncedLast reports whether the answer gives a total of pages, and is the last of them. A
// number that the list has already gone past counts something else.
func (p *paging) isAnnouncedLast(number int64) bool {
	total := p.pagesIn(p.page.value, 2)
	for name := range p.answer.Header {
		if givesPageTotal(name) {
			n, _ := strconv.ParseInt(strings.TrimSpace(p.answer.Header.Get(name)), 10, 64)
			total = max(total, n)
		}
	}
	if start := p.step.pager.StartPage; start != nil && *start == 0 || number == int64(p.in.Page.Before) { // counted from 0
		number++
	}
	return total > 0 && number == total
}

// pagesIn returns the total of pages in a JSON object, or in the objects up to depth levels below it, or 0.
func (p *paging) pagesIn(value any, depth int) (total int64) {
	object, _ := value.(map[string]any)
	for key, member := range object {
		if name := plainKey(key); name == "pages" && !isObject(member) || slices.Contains(pageTotals, name) {
			n, _ := strconv.ParseInt(textOf(member), 10, 64)
			if name != "pagecount" || n != int64(p.size()) { // it may count the page's items
				total = max(total, n)
			}
		} else if depth > 0 {
			total = max(total, p.pagesIn(member, depth-1))
		}
	}
	return total
}

// endsAfterAnnouncedLast ends the list at a page that the site refuses, if the page before was the last
// that it announced and promised no other.
func (p *paging) endsAfterAnnouncedLast(status int) bool {
	if !p.in.Page.PastLast || p.in.Page.Promise != "" || !slices.Contains([]int{http.StatusBadRequest, http.StatusNotFound, http.StatusGone}, status) {
		return false
	}
	p.end("it is past the last page that the site announced (HTTP %d)", status)
	return true
}
