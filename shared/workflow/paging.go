package workflow

import (
	"fmt"
	"net/http"
	"strconv"

	"github.com/trawl/trawl/shared/htmlform"
	"github.com/trawl/trawl/shared/template"
	"github.com/trawl/trawl/shared/weburl"
)

// maxEmptyPages is how many empty pages in a row are passed while the site says that there is
// more, as one does that filters after it pages.
const maxEmptyPages = 3

// paging decides whether a list goes on after a page, and makes the task for the next one.
type paging struct {
	program *Program
	nextLink
}

func (p *paging) end(format string, args ...any) {
	p.yield.Note = fmt.Sprintf("Pagination ended at %s: ", p.task.URL) + fmt.Sprintf(format, args...)
}

// laterEmptyPage ends a list at an empty page after its first, goes past that page, or fails it.
func (p *paging) laterEmptyPage() *Error {
	if err := p.checkEmptyPage(); err != nil {
		return err
	}
	p.skipEmptyPage()
	p.yield.Abrupt = len(p.yield.Tasks) == 0 && !p.in.Page.Appearance.Short
	p.yield.Unexplained = p.yield.Abrupt && p.in.Page.Promise != ""
	return nil
}

func (p *paging) skipEmptyPage() {
	at := p.in.Page
	at.Empty++
	p.yield.Fleeting = p.step.pager.is(linkHeader)
	switch more, said := p.saysMore(); {
	case !said && at.Promise == byHasNext:
		p.end("the page is empty")
		p.warnIncomplete("%s is empty, though has_next_indicator on the page before said that there is more", p.task.URL)
	case !more:
		p.end("the page is empty")
	case at.Empty > maxEmptyPages:
		p.end("the page is empty")
		p.warnIncomplete("%d pages in a row are empty, up to %s, though %s says that there are more", at.Empty, p.task.URL, p.step.pager.indicator())
	default:
		p.yieldNextPage(at)
	}
}

// continueList goes on from a page that has items.
func (p *paging) continueList(itemIDs []string) *Error {
	if len(itemIDs) == 0 { // all were dropped, which says nothing of the pages to come
		for _, values := range p.rows {
			itemIDs = append(itemIDs, p.step.extractor.itemID(values, p.step.Output.KeyField))
		}
	}
	if len(itemIDs) == 0 { // the filter left none
		for _, item := range p.unfiltered {
			itemIDs = append(itemIDs, jsonOf(item))
		}
	}
	at := p.in.Page
	at.Empty, at.Appearance = 0, p.appearance()
	if at.remember(itemIDs) {
		p.yieldNextPage(at)
		return nil
	}
	err := p.checkRepeatedPage()
	p.yield, p.warnings = Yield{Fleeting: p.step.pager.is(linkHeader)}, nil
	p.end("the page has nothing new")
	p.warnIfMore("has nothing new")
	return err
}

// warnIfMore is for a page that ends its list, whatever the site says.
func (p *paging) warnIfMore(fault string) {
	if more, _ := p.saysMore(); more {
		p.warnIncomplete("%s %s, though %s says that there is more; check that the site reads the pagination's parameter", p.task.URL, fault, p.step.pager.indicator())
	}
}

// yieldNextPage yields the task for the next page, or says why there is none.
func (p *paging) yieldNextPage(at position) {
	g := p.step.pager
	next, why := p.nextTask(at)
	switch {
	case why != "":
		p.end("%s", why)
		p.yield.NextWait = p.nextWait()
		p.warnUnfollowed(false)
	case next.isSame(p.task) || next.isSame(Task{URL: p.answer.URL, Identity: p.task.Identity}):
		p.end("a loop, since it gives itself as the next page")
		p.warnIfMore("gives itself as the next page")
		p.warnUnfollowed(false)
	case g.isLast(&at):
		p.end("max_pages is %d", g.MaxPages)
		beyond := "go on to " + next.URL.String()
		if p.presses(next) {
			beyond = "click on at " + next.URL.String()
		}
		// Where pages are only counted, a short one is the last.
		more, _ := p.saysMore()
		if more || g.link != nil || g.next != nil || int64(p.size()) >= p.fullSize(at) {
			p.yield.Limited = true
			p.warn("Step %q stopped at max_pages (%d) with more to come; raise it to %s", p.step.Name, g.MaxPages, beyond)
		}
	default:
		p.yield.Tasks = append(p.yield.Tasks, next)
	}
}

func (p *paging) fullSize(at position) int64 {
	if at.Size > 0 {
		return int64(at.Size)
	}
	return at.Limit
}

// nextTask returns the task for the page after the one at the given position, or why there is none.
func (p *paging) nextTask(at position) (_ Task, why string) {
	g := p.step.pager
	if more, said := p.saysMore(); g.hasNext != nil && !more {
		if !said && at.Before == 0 {
			p.warn("has_next_indicator %q matched nothing at %s", g.hasNext.source, p.task.URL)
		}
		return Task{}, "has_next_indicator says that it is the last page"
	}
	pointer, why := p.pointer()
	if why != "" {
		return Task{}, why
	} else if _, ok := pointer.(click); ok {
		return p.requestable(p.clickTask(at))
	} else if press, ok := pointer.(htmlform.Press); ok {
		p.yield.Fleeting = true
		return p.requestable(p.formTask(at, press))
	}

	in := p.in.withPosition(p.advance(at))
	in.Page.PastLast = p.isAnnouncedLast(in.Page.Number - 1)
	for _, ref := range p.step.late {
		if value, ok := dig(p.page.value, ref.Key); ref.Source == template.Response && ok {
			in.Refs[ref.String()] = value
		}
	}
	var u weburl.URL
	var err error
	if p.isLink(pointer) {
		if u, why = p.givenURL(pointer); why != "" {
			return Task{}, why
		}
		in.Page.Given, in.Page.Linked = true, p.page.tree != nil
	} else {
		g.point(&in.Page, pointer)
		u, err = p.countedURL(in)
	}
	in.Page.Promise = p.promise(pointer)
	if err != nil {
		return p.requestable(Task{}, err)
	}
	return p.requestable(p.program.newTask(p.step, u, in))
}

// requestable turns the error in making the next page's task into why there is none.
func (p *paging) requestable(next Task, err error) (_ Task, why string) {
	if err != nil {
		p.warnIncomplete("The page after %s cannot be requested: %v", p.task.URL, err)
		return Task{}, "its next page cannot be requested"
	}
	return next, ""
}

// advance returns the position after at, by counting.
func (p *paging) advance(at position) position {
	g := p.step.pager
	if at.Before == 0 && p.answer.URL != p.task.URL { // the seed may have led to a page of its own
		sc := &scope{secrets: p.secrets, input: &input{Refs: p.in.Refs, Page: at}}
		_, _ = g.begin(p.answer.URL, sc) // only the position is wanted
		at = sc.input.Page
	}
	// A site may send fewer items than it was asked for, or add promoted ones.
	stride := int64(p.size())
	if at.Limit > 0 && (stride == 0 || stride > at.Limit && p.page.tree != nil) {
		stride = at.Limit
	}
	at.Before, at.Number, at.Offset = at.Before+1, at.Number+1, at.Offset+stride
	at.Size, at.Given, at.Linked, at.Clicks = max(at.Size, p.size()), false, false, 0
	at.Form = nil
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
func (p *paging) countedURL(in *input) (u weburl.URL, err error) {
	s, sc := p.step, &scope{secrets: p.secrets, input: in}
	u, anew := p.listURL(), s.url.uses(isPaging)
	switch {
	case s.pager.is(urlPattern):
		var numbered pattern
		if numbered, err = newPattern(sc.address(s.pager.pattern), u); err == nil {
			u, err = numbered.page(in.Page.Number, u)
		}
	case anew:
		u, err = p.program.firstURL(s, handoff{page: p.task.URL}, sc)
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
func (p *paging) listURL() weburl.URL {
	if p.step.method != http.MethodGet || len(p.lostParams(p.answer.URL)) > 0 {
		return p.task.URL
	}
	return p.answer.URL
}
