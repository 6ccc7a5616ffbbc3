package ledger

// A job that may have missed pages is incomplete, and calls no page gone. Where its stop reason does
// not say why, a warning or an error in its log does.

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/outcome"
)

// markIncomplete is for a cause that no other warning names. It logs only the first.
func (c *change) markIncomplete(cause string, args ...any) {
	if !c.job.Incomplete {
		c.job.Incomplete = true
		c.log(levelWarning, "Pages may be missing, because "+cause, args...)
	}
}

// isSitemap also holds for a page that turned out to be one, and broke off.
func (t *task) isSitemap() bool {
	return t.Kind == KindSitemap || t.Reason == outcome.BadSitemap
}

// leavesGap reports whether the way that a task ended may have cost the job others.
func (c *change) leavesGap(t *task) bool {
	if t.isSitemap() {
		return t.State == outcome.Failed
	}
	if c.plan.Scope != nil {
		// A spider misses the links of a page that is there and could not be read. A seed may stand
		// for a whole site or sitemap, so there even a lasting fault counts.
		return t.State == outcome.Failed && (t.Reason.Passing() || t.submitted() && !t.Reason.Gone())
	}
	missed := t.State == outcome.Failed || t.State == outcome.Skipped && t.Reason != outcome.EndOfList
	return t.Reason == outcome.StepTimeout || missed && c.plan.Config.Leads(t.Step)
}

// checkLostPages marks a spider incomplete if it was kept from a page that the last run read, since
// the pages behind that one may well be there still.
func (c *change) checkLostPages(ctx context.Context, last Job) error {
	if c.plan.Scope == nil || c.job.Incomplete {
		return nil
	}
	var url, detail string
	from, to := c.job.taskIDs()
	err := c.tx.QueryRow(ctx, `
		SELECT url, detail FROM tasks t WHERE id BETWEEN $1 AND $2
			AND (state = 'failed' AND reason NOT IN ('http_404', 'http_410') OR reason = 'robots_disallowed')
			AND EXISTS (SELECT FROM records WHERE key = t.key AND job = $3 OFFSET 0)
		LIMIT 1`, from, to, last.Num).Scan(&url, &detail)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	c.markIncomplete("the last run read %s and this one could not: %s", url, detail)
	return nil
}
