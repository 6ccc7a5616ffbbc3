package workflow

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/trawl/trawl/shared/template"
	"github.com/trawl/trawl/shared/weburl"
)

// maxEmptyPages is how many empty pages in a row are passed while the site says that there is
// more, as one does that filters after it pages.
const maxEmptyPages = 3

func (r *reading) end(format string, args ...any) {
	r.yield.Note = fmt.Sprintf("Pagination ended at %s: ", r.task.URL) + fmt.Sprintf(format, args...)
}

func (r *reading) passEmptyPage() {
	at := r.in.Page
	at.Empty++
	switch more, said := r.saysMore(); {
	case !said && at.Promise == byHasNext:
		r.end("the page is empty")
		r.cut("%s is empty, though has_next_indicator on the page before said that there is more", r.task.URL)
	case !more:
		r.end("the page is empty")
	case at.Empty > maxEmptyPages:
		r.end("the page is empty")
		r.cut("%d pages in a row are empty, up to %s, though has_next_indicator says that there are more", at.Empty, r.task.URL)
	default:
		r.goOn(at)
	}
}

// turnPage goes on from a page that has items. prints tell each of them from the others.
func (r *reading) turnPage(prints []string) *Error {
	if len(prints) == 0 { // all were dropped, which says nothing of the pages to come
		for _, values := range r.rows {
			prints = append(prints, r.step.extractor.print(values, r.step.Output.KeyField))
		}
	}
	if len(prints) == 0 { // the filter left none
		for _, item := range r.unfiltered {
			prints = append(prints, jsonOf(item))
		}
	}
	at := r.in.Page
	at.Empty, at.Look = 0, r.look()
	if at.note(prints) {
		r.goOn(at)
		return nil
	}
	err := r.checkRepeatedPage()
	r.yield, r.warnings = Yield{}, nil
	r.end("the page has nothing new")
	r.cutIfMore("has nothing new")
	return err
}

// cutIfMore is for a page that ends its list, whatever the site says.
func (r *reading) cutIfMore(fault string) {
	if more, _ := r.saysMore(); more {
		r.cut("%s %s, though has_next_indicator says that there is more; check that the site reads the pagination's parameter", r.task.URL, fault)
	}
}

// size returns how many items the site sent.
func (r *reading) size() int { return max(len(r.rows), len(r.unfiltered)) }

// goOn yields the task for the next page, or says why there is none.
func (r *reading) goOn(at position) {
	g := r.step.pager
	next, why := r.nextTask(at)
	switch {
	case why != "":
		r.end("%s", why)
		r.yield.NextWait = r.nextWait()
	case next.isSame(r.task) || next.isSame(Task{URL: r.answer.URL, Identity: r.task.Identity}):
		r.end("a loop, since it gives itself as the next page")
		r.cutIfMore("gives itself as the next page")
	case g.isLast(&at):
		r.end("max_pages is %d", g.MaxPages)
		beyond := "go on to " + next.URL.String()
		if next.Click {
			beyond = "click on at " + next.URL.String()
		}
		// Where pages are only counted, a short one is the last.
		more, _ := r.saysMore()
		if more || g.link != nil || g.next != nil || int64(r.size()) >= r.fullSize(at) {
			r.yield.Limited = true
			r.warn("Step %q stopped at max_pages (%d) with more to come; raise it to %s", r.step.Name, g.MaxPages, beyond)
		}
	default:
		r.yield.Tasks = append(r.yield.Tasks, next)
	}
}

func (r *reading) fullSize(at position) int64 {
	if at.Size > 0 {
		return int64(at.Size)
	}
	return at.Limit
}

// nextTask returns the task for the page after the one at the given position, or why there is none.
func (r *reading) nextTask(at position) (_ Task, why string) {
	g := r.step.pager
	if more, said := r.saysMore(); g.hasNext != nil && !more {
		if !said && at.Before == 0 {
			r.warn("has_next_indicator %q matched nothing at %s", g.hasNext.source, r.task.URL)
		}
		return Task{}, "has_next_indicator says that it is the last page"
	}
	pointer, why := r.pointer()
	if why != "" {
		return Task{}, why
	} else if _, ok := pointer.(click); ok {
		return r.requestable(r.clickTask(at))
	}

	in := r.in.turned(r.advance(at))
	for _, ref := range r.step.late {
		if value, ok := dig(r.page.value, ref.Key); ref.Source == template.Response && ok {
			in.Refs[ref.String()] = value
		}
	}
	var u weburl.URL
	var err error
	if r.isLink(pointer) {
		if u, why = r.givenURL(pointer); why != "" {
			return Task{}, why
		}
		in.Page.Given, in.Page.Linked = true, r.page.tree != nil
	} else {
		g.point(&in.Page, pointer)
		u, err = r.countedURL(in)
	}
	in.Page.Promise = r.promise(pointer)
	if err != nil {
		return r.requestable(Task{}, err)
	}
	return r.requestable(r.newTask(r.step, u, in))
}

// requestable turns the error in making the next page's task into why there is none.
func (r *reading) requestable(next Task, err error) (_ Task, why string) {
	if err != nil {
		r.cut("The page after %s cannot be requested: %v", r.task.URL, err)
		return Task{}, "its next page cannot be requested"
	}
	return next, ""
}

// promise returns how a page that has a next one says so.
func (r *reading) promise(pointer any) promise {
	switch {
	case r.step.pager.hasNext != nil:
		return byHasNext
	case pointer == nil:
		return ""
	case r.step.pager.is(cursorBased) && !r.isLink(pointer):
		return byCursor
	}
	return byLink
}

// advance returns the position after at, by counting.
func (r *reading) advance(at position) position {
	g := r.step.pager
	if at.Before == 0 && r.answer.URL != r.task.URL { // the seed may have led to a page of its own
		sc := &scope{secrets: r.secrets, input: &input{Refs: r.in.Refs, Page: at}}
		_, _ = g.begin(r.answer.URL, sc) // only the position is wanted
		at = sc.input.Page
	}
	// A site may send fewer items than it was asked for, or add promoted ones.
	stride := int64(r.size())
	if at.Limit > 0 && (stride == 0 || stride > at.Limit && r.page.tree != nil) {
		stride = at.Limit
	}
	at.Before, at.Number, at.Offset = at.Before+1, at.Number+1, at.Offset+stride
	at.Size, at.Given, at.Linked, at.Clicks = max(at.Size, r.size()), false, false, 0
	return at
}

// point moves a position to the number, offset or cursor that the site gave, if it gave one.
func (g *pager) point(at *position, pointer any) {
	number, err := strconv.ParseInt(textOf(pointer), 10, 64)
	switch {
	case g.is(cursorBased):
		at.Cursor = pointer
	case err != nil:
	case g.is(offsetBased):
		at.Offset = number
	default:
		at.Number = number
	}
}

// countedURL returns the URL of the page at in's position.
func (r *reading) countedURL(in *input) (u weburl.URL, err error) {
	s, sc := r.step, &scope{secrets: r.secrets, input: in}
	u, anew := r.listURL(), s.url.uses(isPaging)
	switch {
	case s.pager.is(urlPattern):
		var p pattern
		if p, err = newPattern(sc.address(s.pager.pattern), u); err == nil {
			u, err = p.page(in.Page.Number, u)
		}
	case anew:
		u, err = r.firstURL(s, arrival{page: r.task.URL}, sc)
	}
	if err == nil {
		u, err = s.withParams(u, sc, anew)
	}
	if sc.err != nil {
		return u, sc.err
	}
	return u, err
}

// listURL returns the URL from which pages are counted: the final one, unless the redirect to it
// lost a parameter or a body.
func (r *reading) listURL() weburl.URL {
	if r.step.method != http.MethodGet || len(r.lostParams(r.answer.URL)) > 0 {
		return r.task.URL
	}
	return r.answer.URL
}

// lostParams returns the names of the task's filters that are not in another URL.
func (r *reading) lostParams(other weburl.URL) (names []string) {
	g := r.step.pager
	paging := []string{
		g.param.name, g.PageParam, "page", "p", "pg", "paged", "offset", "start", "skip", "cursor", "after", "before",
		"limit", "per_page", "page_size", "size",
	}
	_, filters, _ := strings.Cut(r.task.URL.WithoutRoute().Canonical(), "?")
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
