package ledger

import (
	"context"
	"fmt"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/errorlog"
	"github.com/trawl/trawl/shared/outcome"
)

// reportNoRecords tells of a website's own run that has ended with nothing. A seed that was submitted
// to the website is left out, since a search may rightly find nothing.
func (f *finisher) reportNoRecords(ctx context.Context) error {
	j, tx := &f.job, f.tx
	found := j.LastRecord > 0 || j.Tally.For(outcome.Filtered) > 0
	if found || j.WebsiteID == nil || j.JobType != config.TypeScheduled || j.Mode != "" || j.Status == outcome.StatusCancelled {
		return nil
	}
	cause := j.ErrorMessage
	if j.Status != outcome.StatusFailed {
		cause = "it found no item or page; try its config with `trawl preview`"
		if skipped, err := f.firstPage(ctx, outcome.Skipped); err != nil {
			return err
		} else if skipped.ID != 0 {
			cause = fmt.Sprintf("%s was skipped: %s", skipped.URL, skipped.Detail)
		}
	}
	lapse := errorlog.Lapse{Tenant: j.TenantID, Website: j.WebsiteID, Job: &j.ID, Rule: errorlog.NoRecords, Message: "the crawl stored no record: " + cause}
	if j.Status == outcome.StatusCompleted { // a failed one's URLs are in the log already
		if err := lapse.Log(ctx, tx); err != nil {
			return err
		}
	}
	// One alert is enough for a job, and one a day for runs that go on giving nothing.
	alerted, err := pg.Value[bool](ctx, tx, `
		SELECT EXISTS (SELECT FROM alerts a WHERE created_at > now() - interval '23 hours' AND website_id = $1 AND (job_id = $2 OR rule = $3
			AND NOT EXISTS (SELECT FROM jobs WHERE website_id = $1 AND completed_at > a.created_at AND last_record > 0 AND mode = '')))`,
		j.WebsiteID, j.ID, errorlog.NoRecords)
	if err != nil || alerted {
		return err
	}
	return lapse.Alert(ctx, tx)
}
