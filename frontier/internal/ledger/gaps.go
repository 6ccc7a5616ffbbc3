package ledger

// A job that may have missed pages is incomplete, and calls no page gone. Where its stop reason does
// not say why, a warning or an error in its log does. If the cause is a fault, and not what its
// user asked for, the job keeps the first such as its Fault.

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/outcome"
)

const pagesMayBeMissing = "Pages may be missing, because "

// markIncomplete is for a fault that no other warning names. It logs only the first.
func (c *change) markIncomplete(cause string, args ...any) {
	if c.job.Fault == "" {
		c.log(levelWarning, pagesMayBeMissing+cause, args...)
	}
	c.job.noteLastingGap(clip(fmt.Sprintf(cause, args...)))
}

// markLimited is markIncomplete for a limit of the job's own config, which is no fault.
func (c *change) markLimited(cause string, args ...any) {
	if !c.job.Incomplete {
		c.log(levelWarning, pagesMayBeMissing+cause, args...)
	}
	c.job.noteLastingGap("")
}

// noteFault is for a fault that the log tells of already, and that a retry may mend.
func (j *Job) noteFault(cause string, args ...any) {
	if j.Incomplete = true; j.Fault == "" {
		j.Fault = clip(fmt.Sprintf(cause, args...))
	}
}

// noteGap marks the job incomplete if the way that a task ended may have cost it pages.
func (c *change) noteGap(t *task) {
	switch {
	case !c.leavesGap(t):
	case t.State == outcome.Skipped:
		c.markIncomplete("%s was skipped: %s", t.URL, t.Detail)
	case t.Reason == outcome.StepTimeout, t.Reason.Gone() && !t.submitted() && !t.isSitemap():
		c.job.Incomplete = true
	default:
		c.job.noteFault("%s could not be read: %s", t.URL, t.Detail)
	}
}

// noteCut marks the job incomplete if a page's list goes on and is not followed. A worker gives
// each warning once, perhaps in a report that was lost.
func (c *change) noteCut(t *task, r *Result) {
	const cause = "the list at %s was not read in full"
	switch warned := r.Warning != ""; {
	case r.Cut && warned:
		c.job.noteLastingGap(clip(fmt.Sprintf(cause, t.URL)))
	case r.Cut:
		c.markIncomplete(cause, t.URL)
	case r.Limited && warned:
		c.job.noteLastingGap("")
	case r.Limited:
		c.markLimited(cause, t.URL)
	}
}

// isSitemap also holds for a page that turned out to be one, and broke off.
func (t *task) isSitemap() bool {
	return t.Kind == KindSitemap || t.Reason == outcome.BadSitemap
}

// leavesGap reports whether the way that a task ended may have cost the job a page that is there.
func (c *change) leavesGap(t *task) bool {
	if t.isSitemap() {
		return t.State == outcome.Failed
	}
	// Most sites have a members' corner, which a spider or a list that never signed in has not lost.
	if job := &c.plan.Config; t.Reason == outcome.AuthFailed && !job.Optional(t.Step) && (len(job.Steps) > 0 || job.HasCredentials()) {
		return true
	}
	if c.plan.Scope != nil {
		// A spider misses the links of a page that is there and could not be read. A seed may stand
		// for a whole site or sitemap, so there even a lasting fault counts.
		return t.State == outcome.Failed && (t.Reason.Passing() || t.submitted() && !t.Reason.Gone())
	}
	missed := t.State == outcome.Failed || t.State == outcome.Skipped && t.Reason != outcome.EndOfList
	lacking := t.State == outcome.Failed && t.Reason.Passing() && !c.plan.Config.Optional(t.Step)
	return t.Reason == outcome.StepTimeout || lacking || missed && c.plan.Config.Leads(t.Step)
}

// checkLostPages marks a job incomplete if it was kept from a page that one of the last runs read.
// A spider may have lost the pages behind that one, too.
func (c *change) checkLostPages(ctx context.Context, last runs) error {
	lost := `t.state = 'failed' AND t.reason = 'bad_content'`
	if c.plan.Scope != nil {
		lost = `(t.state = 'failed' OR t.kind = 'sitemap' AND t.reason <> 'read_as_sitemap') AND NOT ` + saysGone + ` OR t.reason = 'robots_disallowed'
			OR t.detour AND NOT ` + unlinked
	} else if c.job.Tally.For(outcome.BadContent) == 0 {
		return nil
	}
	if c.job.Incomplete || len(last) == 0 {
		return nil
	}
	var url, detail string
	from, to := c.job.taskIDs()
	err := c.tx.QueryRow(ctx, `
		SELECT url, detail FROM tasks t WHERE id BETWEEN $1 AND $2 AND (`+lost+`) AND (
			EXISTS (SELECT FROM records WHERE key = t.key AND job = ANY($3) OFFSET 0)
			OR EXISTS (SELECT FROM tasks WHERE job = ANY($3) AND key = t.key AND reason = 'read_as_sitemap' OFFSET 0))
		LIMIT 1`, from, to, last.nums()).Scan(&url, &detail)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	const cause = "an earlier run read %s and this one could not: %s"
	c.job.noteFault(cause, url, detail)
	c.log(levelWarning, pagesMayBeMissing+cause, url, detail)
	return nil
}
