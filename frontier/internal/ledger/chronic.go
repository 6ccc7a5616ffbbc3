package ledger

import (
	"context"
	"slices"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/outcome"
)

// A job may have minChronic URLs that fail in every run, or one for each pagesPerChronic that it
// stores, and still be whole. More than that is an outage, however long it lasts.
const (
	minChronic      = 3
	pagesPerChronic = 50
)

// excuseChronic makes a job whole if all that it lacks is a few pages that have failed in the same way
// in its last runs too. Most large sites have such a page, and it must not keep every run from being
// complete. The page keeps its last record, and is not gone.
func (rv *review) excuseChronic(ctx context.Context) error {
	j := &rv.job
	if j.Fault == "" || j.Coverage.LastingGap || j.Series == nil || j.LastRecord == 0 {
		return nil
	}
	limit := max(minChronic, j.LastRecord/pagesPerChronic)
	first, last := j.taskIDs()
	failed, err := readTasks(ctx, rv.tx, `tasks t WHERE id BETWEEN $1 AND $2 AND state = 'failed' AND reason NOT IN `+outcome.GoneReasons+` AND reason <> 'invalid_url' LIMIT $3`,
		first, last, limit+1)
	standsForMore := func(t *task) bool { return t.isSitemap() || rv.plan.Scope != nil && t.submitted() }
	if err != nil || len(failed) == 0 || int64(len(failed)) > limit || slices.ContainsFunc(failed, standsForMore) || rv.lostList() {
		return err
	}
	earlier, err := rv.ledger.earlierRuns(ctx, rv.tx, *j)
	if err != nil || len(earlier) < runsToBelieve-1 {
		return err
	}
	repeats, err := pg.Value[int](ctx, rv.tx, `
		SELECT count(*) FROM unnest($1::integer[]) AS run, unnest($2::uuid[], $3::text[]) AS failure (page, cause),
			LATERAL (SELECT FROM tasks WHERE job = run AND key = page AND state = 'failed' AND reason = cause LIMIT 1) t`,
		earlier[:runsToBelieve-1].nums(), pg.Column(failed, func(t *task) key { return t.Key }), pg.Column(failed, func(t *task) string { return string(t.Reason) }))
	if err != nil || repeats < (runsToBelieve-1)*len(failed) {
		return err
	}
	j.Incomplete, j.Fault = false, ""
	rv.log.warnf("What has failed in the same way in %d runs in a row no longer leaves a run incomplete: %s, such as %s",
		runsToBelieve, plural(len(failed), "URL"), failed[0].URL)
	return nil
}

// lostList reports whether a page that leads to others has failed, be it only as a dead link.
func (rv *review) lostList() bool {
	return slices.ContainsFunc(rv.job.Tally, func(line outcome.Count) bool { return line.State == outcome.Failed && rv.plan.Config.Leads(line.Step) })
}
