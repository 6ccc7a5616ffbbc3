package ledger

// In a spider or a list that has steps, a page's task has the key of its URL, whichever step it belongs to.
// It is admitted to the step that its URL fits, and moves to another if a redirect leads to that one's page.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// StepFor returns the step that has a spider's or a list's page: the first that its URL fits.
func (p *Plan) StepFor(u weburl.URL) int {
	for step, globs := range p.matches {
		if p.Config.Crawled(step) && (len(globs) == 0 || globs.Fit(u)) {
			return step
		}
	}
	return 0
}

// stepOfLink is StepFor, except that no step reads a sitemap.
func (p *Plan) stepOfLink(link *Link) int {
	if link.Kind == KindSitemap {
		return max(len(p.Config.Steps)-1, 0)
	}
	return p.StepFor(link.URL)
}

// step returns the step that read t's page.
func (r *Result) step(t *task) int {
	if r.Step != nil {
		return *r.Step
	}
	return t.Step
}

// setStep moves a task that is in no lane to a step, with its count.
func (ts *taskSet) setStep(t *task, step int) {
	if step == t.Step {
		return
	}
	ts.count(t, -1)
	t.Step = step
	ts.count(t, +1)
	if own := &ts.job.Steps[step]; own.StartedAt == nil && t.State == outcome.Open {
		own.StartedAt = new(ts.now())
	}
	ts.touch(t)
}

// unmatched says of each step whose match fit none of the pages that were fetched that it did not. all is
// set if no step got a page.
func (lj *lockedJob) unmatched() (complaints []string, all bool) {
	j, cfg := &lj.job, &lj.plan.Config
	others := j.Tally.For(outcome.NotMatched)
	if others == 0 || j.Mode == config.ModeRetry {
		return nil, false
	}
	all = true
	for i, step := range cfg.Steps {
		got := func(line outcome.Count) bool {
			return line.Step == i && (line.State == outcome.Stored || line.State == outcome.Failed)
		}
		switch {
		case !cfg.Crawled(i) || cfg.Onward(i):
		case slices.ContainsFunc(j.Tally, got):
			all = false
		default:
			complaints = append(complaints, fmt.Sprintf("The step %q read no page, since no URL fit its match (%s)", step.Name, strings.Join(step.Match, ", ")))
		}
	}
	return complaints, all
}

// checkMatches warns of each step that got no page, and fails a job in which none got any.
func (f *finisher) checkMatches() {
	j := &f.job
	complaints, all := f.unmatched()
	if j.Status == outcome.StatusCancelling || j.failing() {
		return
	}
	for _, complaint := range complaints {
		f.log.warnf("%s", complaint)
	}
	if !all {
		return
	}
	advice := "a glob covers the whole path, and a re-extraction can try another on the archived pages"
	switch refused := j.refusedLinks(); {
	case j.full():
		advice = "the job reached max_pages first, which counts them too"
	case j.Tally.For(outcome.NoFollow) > 0:
		advice = refused + "; on your own site, respect_robots: false follows nofollow links"
	case refused != "":
		advice = refused + "; if those are not the pages, " + advice
	}
	j.ErrorMessage = fmt.Sprintf("the job fetched %s, and none fits a step's match; %s", plural(j.Tally.For(outcome.NotMatched), "page"), advice)
}

// refusedLinks tells of the links within its sites that a spider did not follow, or returns "".
func (j *Job) refusedLinks() string {
	var reasons []string
	for _, line := range j.Tally {
		if line.State == outcome.Refused && line.Reason != outcome.OffSite {
			reasons = append(reasons, fmt.Sprintf("%s as %s", plural(j.Tally.For(line.Reason), "link"), line.Reason))
		}
	}
	if slices.Sort(reasons); len(reasons) == 0 {
		return ""
	}
	return "it refused " + strings.Join(slices.Compact(reasons), " and ")
}
