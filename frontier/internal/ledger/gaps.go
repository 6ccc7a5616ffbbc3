package ledger

// A job that may have missed pages is incomplete, and calls no page gone. Where its stop reason does
// not say why, a warning or an error in its log does. If the cause is a fault, and not what its
// user asked for, the job keeps the first such as its Fault.

import (
	"fmt"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/outcome"
)

const pagesMayBeMissing = "Pages may be missing, because "

// markIncomplete is for a fault that no other warning names. It logs only the first.
func (lj *lockedJob) markIncomplete(cause string, args ...any) {
	if lj.job.Fault == "" {
		lj.log.warnf(pagesMayBeMissing+cause, args...)
	}
	lj.job.noteLastingGap(pg.Clip(fmt.Sprintf(cause, args...)))
}

// markLimited is markIncomplete for a limit of the job's own config, which is no fault.
func (lj *lockedJob) markLimited(cause string, args ...any) {
	if !lj.job.Incomplete {
		lj.log.warnf(pagesMayBeMissing+cause, args...)
	}
	lj.job.noteLastingGap("")
}

// noteFault is for a fault that the log tells of already, and that a retry may mend.
func (j *Job) noteFault(cause string, args ...any) {
	if j.Incomplete = true; j.Fault == "" {
		j.Fault = pg.Clip(fmt.Sprintf(cause, args...))
	}
}

// noteGap marks the job incomplete if the way that a task ended may have cost it pages.
func (ol *outcomeLog) noteGap(t *task) {
	switch {
	case !ol.plan.leavesGap(t):
	case t.State == outcome.Skipped:
		ol.markIncomplete("%s was skipped: %s", t.URL, t.Detail)
	case t.Reason == outcome.StepTimeout, t.Reason.Gone() && !t.submitted() && !t.isSitemap():
		ol.job.Incomplete = true
	default:
		ol.job.noteFault("%s could not be read: %s", t.URL, t.Detail)
	}
}

// noteCut marks the job incomplete if a page's list goes on and is not followed. A worker gives
// each warning once, perhaps in a report that was lost.
func (ol *outcomeLog) noteCut(t *task, r *Result) {
	const cause = "the list at %s was not read in full"
	switch warned := r.Warning != ""; {
	case r.Cut && warned:
		ol.job.noteLastingGap(pg.Clip(fmt.Sprintf(cause, t.URL)))
	case r.Cut:
		ol.markIncomplete(cause, t.URL)
	case r.Limited && warned:
		ol.job.noteLastingGap("")
	case r.Limited:
		ol.markLimited(cause, t.URL)
	}
}

// isSitemap also holds for a page that turned out to be one, and broke off.
func (t *task) isSitemap() bool {
	return t.Kind == KindSitemap || t.Reason == outcome.BadSitemap
}

// leavesGap reports whether the way that a task ended may have cost the job a page that is there.
func (p *Plan) leavesGap(t *task) bool {
	if t.isSitemap() {
		return t.State == outcome.Failed
	}
	// Most sites have a members' corner, which a spider or a list that never signed in has not lost.
	if job := &p.Config; t.Reason == outcome.AuthFailed && !job.Optional(t.Step) && (!job.Crawled(t.Step) || job.HasCredentials()) {
		return true
	}
	if p.Config.Spiders(t.Step) {
		// A spider misses the links of a page that is there and could not be read. A seed may stand
		// for a whole site or sitemap, so there even a lasting fault counts.
		standsForMore := t.submitted() && t.Response == nil || p.Config.Leads(t.Step) // a page that only a step failed on has given its links
		return t.State == outcome.Failed && (t.Reason.Passing() || standsForMore && !t.Reason.Gone())
	}
	missed := t.State == outcome.Failed || t.State == outcome.Skipped && t.Reason != outcome.EndOfList
	lacking := t.State == outcome.Failed && t.Reason.Passing() && !p.Config.Optional(t.Step)
	return t.Reason == outcome.StepTimeout || lacking || missed && p.Config.Leads(t.Step)
}

// noteUnreached marks the job incomplete for a failure whose reason does not tell that it may pass.
func (ol *outcomeLog) noteUnreached(t *task, r *Result) {
	passing := r.OriginDown || r.Reason == outcome.DNSError && ol.job.Outage.Outlasted() || r.Reason == outcome.TLSError && r.Retry
	if passing && !ol.plan.Config.Optional(t.Step) {
		ol.job.noteFault("%s could not be read: %s", t.URL, t.Detail)
	}
}
