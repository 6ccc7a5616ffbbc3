package workflow

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/selector"
	"github.com/trawl/trawl/shared/weburl"
)

// reading is the work on one task's answer.
type reading struct {
	*Program
	task   Task
	answer Answer
	step   *step
	in     *input
	page   page

	rows []row
	// unfiltered holds the items from which a filter in data_path picked the rows.
	unfiltered []any
	// listed is set if the rows are items on the page, and not the page itself.
	listed bool

	yield    Yield
	warnings []string
}

// Read returns what a task's answer yields. Beside an error, which is an *Error, it gives only
// the counts of items and filled fields.
func (p *Program) Read(t Task, a Answer) (Yield, error) {
	s, in, err := p.open(t)
	if err != nil {
		return Yield{}, err
	}
	a.URL = cmp.Or(a.URL, t.URL)
	r := &reading{Program: p, task: t, answer: a, step: s, in: in, page: page{base: p.Reveal(a.URL), charset: a.Charset}}
	r.page.scripted, r.page.routed = a.Rendered && s.browser.runsScripts(), a.Rendered || s.leadsToBrowser()
	r.page.search = selector.NewSearch(a.Stop)
	failure := r.read()
	if err := r.page.search.Err(); err != nil {
		return Yield{}, &Error{outcome.BadContent, p.Scrub(err.Error())}
	} else if failure != nil {
		return Yield{ItemCount: r.yield.ItemCount, Filled: r.yield.Filled}, &Error{failure.Reason, p.Scrub(failure.Detail)}
	}
	r.yield.Note, r.yield.Warning = p.Scrub(r.yield.Note), p.Scrub(strings.Join(r.warnings, ". "))
	return r.yield, nil
}

func (r *reading) read() *Error {
	if err := r.extract(); err != nil {
		return err
	}
	if err := r.checkErrorObject(); err != nil {
		return err
	}
	r.checkSeed()
	if withheld := r.Withheld(r.task); withheld != "" {
		r.warn("%s", withheld)
	}
	if r.job.Mode == config.ModePreview {
		r.preview()
		return nil
	}
	if len(r.rows) == 0 && len(r.unfiltered) > 0 && r.step.pager != nil {
		r.count()
		return r.turnPage(nil)
	}
	empty := !slices.ContainsFunc(r.rows, r.hasValues)
	if empty && r.in.Page.Before > 0 {
		if err := r.checkEmptyPage(); err != nil {
			return err
		}
		r.passEmptyPage()
		r.yield.Abrupt = len(r.yield.Tasks) == 0 && !r.in.Page.Look.Short
		r.yield.Unexplained = r.yield.Abrupt && r.in.Page.Promise != ""
		return nil
	}
	r.yield.Unexplained = empty && r.listed && len(r.unfiltered) == 0 && !r.saysEmpty()
	r.count()
	kept, err := r.sift()
	if err != nil {
		return err
	}
	var prints []string
	if len(r.step.targets) == 0 {
		prints = r.record(kept)
	} else if prints, err = r.pass(kept); err != nil {
		return err
	}
	switch {
	case r.step.pager == nil:
	case empty:
		r.passEmptyPage()
	default:
		return r.turnPage(prints)
	}
	return nil
}

func (r *reading) extract() (err *Error) {
	x := &r.step.extractor
	switch {
	case x.json && r.in.Page.Before > 0 && len(r.answer.Text) == 0:
		r.listed = true // as a 204 past the end
	case x.json:
		if err = r.page.parseJSON(r.answer.Text); err == nil {
			r.rows, r.listed = x.jsonRows(&r.page)
			r.unfiltered = x.filter.unfiltered(&r.page)
		} else if r.in.Page.Before > 0 { // the page before was JSON, so the config is not at fault
			err.Reason = outcome.ErrorPage
		}
	default:
		if err = r.page.parseHTML(r.answer.Text); err == nil {
			r.rows, r.listed = x.htmlRows(&r.page), x.lists && (x.items != nil || x.urlField != "")
		}
	}
	return err
}

// hasValues reports whether a row holds anything. A page with no selectors is its own text.
func (r *reading) hasValues(values row) bool {
	return len(r.step.extractor.fields) == 0 && !r.listed || !r.step.extractor.isBlank(values)
}

func (r *reading) warn(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

// cut warns of items that the site may have and the job will not, so that none is called gone.
func (r *reading) cut(format string, args ...any) {
	r.yield.Cut = true
	r.warn(format, args...)
}

func (r *reading) checkSeed() {
	if r.step.source != nil || r.in.Page.Before > 0 {
		return
	}
	if r.seedUnused {
		r.warn("The seed URL is not used, since no step's url is ${variables.seed_url}")
		return
	}
	seed, _ := weburl.Parse(r.job.SeedURL)
	if !seed.IsZero() && !r.base.IsZero() && bareHost(seed) != bareHost(r.base) {
		r.warn("The seed is on %s, and base_url is on %s", seed.Host(), r.base.Host())
	}
}

func (r *reading) count() {
	r.yield.ItemCount, r.yield.Filled = int64(len(r.rows)), map[string]int64{}
	for _, f := range r.step.extractor.fields {
		r.yield.Filled[f.name] = 0
		for _, values := range r.rows {
			if isFilled(values[f.name]) {
				r.yield.Filled[f.name]++
			}
		}
	}
}

// sift returns the rows that have their required fields, and reports the others.
func (r *reading) sift() ([]row, *Error) {
	x := &r.step.extractor
	if len(r.rows) == 0 {
		where := "the answer"
		if l := r.step.extractor.items; l != nil {
			where = fmt.Sprintf("%q", l.source)
		} else if f := x.field(x.urlField); f != nil && !x.json {
			where = fmt.Sprintf("%q", f.source)
		}
		if !r.listed {
			return nil, &Error{outcome.BadContent, fmt.Sprintf("data_path %s matched nothing", where)}
		}
		var advice string
		if r.page.scripted {
			advice = "; if the page draws them late, add a wait action for that selector"
		}
		r.warn("Step %q found no items at %s: %s gave none%s", r.step.Name, r.answer.URL, where, advice)
		return nil, nil
	}
	var kept []row
	var blank int
	dropped := map[string]int{}
	for _, values := range r.rows {
		switch f := x.missing(values); {
		case f != nil && !r.listed:
			return nil, &Error{outcome.MissingField, fmt.Sprintf("the required field %q is missing: %q matched nothing", f.name, f.source)}
		case f != nil:
			dropped[f.name]++
			r.yield.Cut = r.yield.Cut || !x.isBlank(values) // a heading row is no item
		case r.listed && x.isBlank(values):
			blank++
		default:
			kept = append(kept, values)
		}
	}
	r.yield.Cut = r.yield.Cut || len(kept) == 0
	var unmatched []string
	for _, f := range x.fields {
		if n := dropped[f.name]; n > 0 {
			r.warn("Dropped %d of %d items at %s: the required field %q matched nothing", n, len(r.rows), r.answer.URL, f.name)
		} else if r.yield.Filled[f.name] == 0 && !f.array {
			unmatched = append(unmatched, fmt.Sprintf("%q", f.name))
		}
	}
	if blank > 0 {
		r.warn("Dropped %d of %d items at %s: none of their fields matched", blank, len(r.rows), r.answer.URL)
	}
	if len(unmatched) > 0 && len(kept) > 0 {
		r.warn("Nothing matched %s at %s", strings.Join(unmatched, ", "), r.answer.URL)
	}
	return kept, nil
}

// Missed returns what is left of a task that failed, with the HTTP status if it had one.
// endOfList reports that it is no failure, but the page after a list's last.
func (p *Program) Missed(t Task, status int) (y Yield, endOfList bool) {
	s, in, err := p.open(t)
	if err != nil {
		return Yield{}, false
	}
	r := &reading{Program: p, task: t, answer: Answer{URL: t.URL}, step: s, in: in, page: page{base: p.Reveal(t.URL)}}
	r.yield.Warning = p.Withheld(t)
	switch {
	case in.Page.Before > 0 && (status == http.StatusNotFound || status == http.StatusGone):
		r.end("it is past the last page (HTTP %d)", status)
		r.yield.Abrupt = !in.Page.Look.Short
		if in.Page.Promise != "" {
			r.yield.Cut = true
			r.yield.Warning = fmt.Sprintf("%s answered HTTP %d, though the %s of the page before promised it; the list may have more", t.URL, status, in.Page.Promise)
		}
		return r.yield, true
	case in.Page.Before > 0 || !s.Optional || p.job.Mode == config.ModePreview:
	case len(s.targets) > 0:
		from := s.handOn(in, nil)
		from.url, from.page = t.URL, t.URL
		for _, target := range s.targets {
			task, err := p.firstTask(target, from)
			if err != nil {
				r.yield.Warning = p.Scrub(fmt.Sprintf("Step %q cannot go on without %s: %v", target.Name, t.URL, err))
				continue
			}
			r.yield.Tasks = append(r.yield.Tasks, task)
		}
	case s.source != nil:
		r.record([]row{s.extractor.blankRow()})
	}
	return r.yield, false
}
