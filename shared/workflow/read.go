package workflow

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/selector"
	"github.com/trawl/trawl/shared/weburl"
)

// reading turns what was extracted from one task's answer into items and further tasks.
type reading struct {
	program *Program
	*extraction
	*report
	paging *paging
	// shedding is set once rows holds only their places.
	shedding bool
}

// report gathers a task's Yield.
type report struct {
	yield    Yield
	warnings []string
}

func (p *Program) newReading(t Task, a Answer) (*reading, error) {
	s, in, err := p.open(t)
	if err != nil {
		return nil, err
	}
	e := &extraction{secrets: p.secrets, task: t, step: s, in: in, answer: a, scale: scale{room: a.Room}, page: page{
		base: p.Reveal(a.URL), charset: a.Charset, search: selector.NewSearch(a.Stop),
		scripted: a.Rendered && s.browser.runsScripts(), routed: a.Rendered || s.leadsToBrowser(),
	}}
	out := &report{}
	return &reading{program: p, extraction: e, report: out, paging: &paging{p, nextLink{e, out}}}, nil
}

// Read returns what a task's answer yields. Beside an error, which is an *Error, it gives only
// the counts of items and filled fields.
func (p *Program) Read(t Task, a Answer) (Yield, error) {
	a.URL = cmp.Or(a.URL, t.URL)
	r, err := p.newReading(t, a)
	if err != nil {
		return Yield{}, err
	}
	defer r.page.release()
	failure := r.read()
	if err := r.page.search.Err(); err != nil {
		return Yield{}, &Error{outcome.BadContent, p.Scrub(err.Error())}
	} else if failure != nil {
		return Yield{ItemCount: r.yield.ItemCount, Filled: r.yield.Filled, Unconverted: r.yield.Unconverted}, &Error{failure.Reason, p.Scrub(failure.Detail)}
	}
	r.yield.Weight = r.scale.yield
	r.yield.Note, r.yield.Warning = p.Scrub(r.yield.Note), p.Scrub(strings.Join(r.warnings, ". "))
	return r.yield, nil
}

func (r *reading) read() *Error {
	if r.program.job.Sample != nil {
		r.sample()
		return nil
	}
	if r.paging.leftTheList() {
		return r.paging.endAtRedirect()
	}
	if err := r.extract(); err != nil {
		return err
	}
	if err := r.checkErrorObject(); err != nil {
		return err
	}
	r.checkSeed()
	r.reportOddRows()
	if withheld := r.program.Withheld(r.task); withheld != "" {
		r.warn("%s", withheld)
	}
	if r.program.job.Mode == config.ModePreview {
		r.preview()
		return nil
	}
	if len(r.rows) == 0 && len(r.unfiltered) > 0 && r.step.pager != nil {
		r.count()
		return r.paging.continueList(nil)
	}
	empty := r.isEmpty()
	if empty && r.in.Page.Before > 0 {
		return r.paging.laterEmptyPage()
	}
	r.yield.Unexplained = empty && r.listed && len(r.unfiltered) == 0 && !r.saysEmpty()
	r.count()
	kept, err := r.dropIncomplete()
	if err != nil {
		return err
	}
	var itemIDs []string
	if kept = r.satisfying(kept); len(r.step.targets) == 0 {
		if r.step.pager == nil { // nothing more is read of JSON or CSV, so the items may have its memory
			r.page.value, r.page.fields.Table, r.table, r.unfiltered = nil, nil, nil, nil
		}
		itemIDs = r.yieldItems(kept)
	} else if itemIDs, err = r.yieldTasks(kept); err != nil {
		return err
	}
	switch {
	case r.scale.err != nil:
		return r.scale.err
	case r.step.pager == nil:
		r.paging.warnUnpaged(false)
	case empty:
		r.paging.skipEmptyPage()
	case r.step.extractor.where != nil: // what it dropped shows as well whether the page is new
		return r.paging.continueList(nil)
	default:
		return r.paging.continueList(itemIDs)
	}
	return nil
}

func (r *report) warn(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

// warnIncomplete warns of items that the site may have and the job will not, so that none is reported as removed.
func (r *report) warnIncomplete(format string, args ...any) {
	r.yield.Cut = true
	r.warn(format, args...)
}

func (r *reading) checkSeed() {
	if r.step.source != nil || r.in.Page.Before > 0 {
		return
	}
	if r.program.seedUnused {
		r.warn("The seed URL is not used, since no step's url is ${variables.seed_url}")
		return
	}
	seed, _ := weburl.Parse(r.program.job.SeedURL)
	if !seed.IsZero() && !r.program.base.IsZero() && bareHost(seed) != bareHost(r.program.base) {
		r.warn("The seed is on %s, and base_url is on %s", seed.Host(), r.program.base.Host())
	}
}

// Missed returns what is left of a task that failed, with the HTTP status if it had one.
// endOfList reports that it is no failure, but the page after a list's last.
func (p *Program) Missed(t Task, status int) (y Yield, endOfList bool) {
	r, err := p.newReading(t, Answer{URL: t.URL})
	if err != nil {
		return Yield{}, false
	}
	s, in := r.step, r.in
	r.yield.Warning = p.Withheld(t)
	switch {
	case r.paging.endsAfterAnnouncedLast(status):
		return r.yield, true
	case in.Page.Before > 0 && (status == http.StatusNotFound || status == http.StatusGone):
		r.paging.end("it is past the last page (HTTP %d)", status)
		r.yield.Abrupt = !in.Page.Appearance.Short
		if in.Page.Promise != "" {
			r.yield.Cut = true
			r.yield.Warning = fmt.Sprintf("%s answered HTTP %d, though the %s of the page before promised it; the list may have more", t.URL, status, in.Page.Promise)
		}
		return r.yield, true
	case in.Page.Before > 0 || !s.Optional || p.job.Mode == config.ModePreview:
	case len(s.targets) > 0:
		from := s.handoff(in, nil)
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
		r.yieldItems([]row{s.extractor.fields.Blank()})
	}
	return r.yield, false
}
