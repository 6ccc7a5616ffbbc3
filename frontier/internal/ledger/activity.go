package ledger

import (
	"time"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
)

// activitySlot is the finest step in which a crawl's pace can be read afterwards.
const activitySlot = 10 * time.Second

// activity is the URLs that a change has ended.
type activity struct{ pages, failed int64 }

func (ts *taskSet) countActivity(t *task, n int64) {
	switch {
	case n < 0: // what happened stays in the history, though the URL's state moves on
	case ts.job.Mode == config.ModeReextract, t.Reason == outcome.SameURL: // nothing was fetched
	case t.State == outcome.Stored, t.State == outcome.Duplicate:
		ts.activity.pages += n
	case t.State == outcome.Failed:
		ts.activity.failed += n
	}
}

func (ts *taskSet) stageActivity() {
	if ts.activity == (activity{}) {
		return
	}
	ts.statements.Queue(`
		INSERT INTO activity AS a (job, slot, pages, failed) VALUES ($1, $2, $3, $4)
		ON CONFLICT (job, slot) DO UPDATE SET pages = a.pages + excluded.pages, failed = a.failed + excluded.failed`,
		ts.job.Num, ts.now().Truncate(activitySlot), ts.activity.pages, ts.activity.failed)
	ts.activity = activity{}
}
