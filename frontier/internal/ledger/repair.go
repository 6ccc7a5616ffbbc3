package ledger

// When a site's new design breaks a website's config, the control plane mends the config. The frontier
// tells it of such runs, and afterwards lets one run take their place in the website's history.

import (
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/outbox"
	"github.com/trawl/trawl/shared/outcome"
)

// misreadFault is the fault of a run whose place a recovery has taken.
const misreadFault = "its config misread the site, and has since been repaired"

// ErrMisread refuses to retry such a run, whose config would put its misreadings back in the history.
var ErrMisread = errors.New("the job's config misread the site, and has since been repaired; retry the job that recovered it, or run the website again")

// LooksBroken reports whether a job that has ended shows signs of a config that no longer fits its site.
func (j *Job) LooksBroken() bool {
	if j.Status == outcome.StatusFailed {
		return j.Tally.For(outcome.BadContent)+j.Tally.For(outcome.NoItems) > 0
	}
	return j.Status == outcome.StatusCompleted && (len(j.Drift) > 0 || j.Coverage.Collapse.Cause != "")
}

// wantsRepair is false of a recovery, so that one repair never sets off the next.
func (f *finisher) wantsRepair() bool {
	j, cfg := &f.job, &f.plan.Config
	return j.WebsiteID != nil && j.Mode == "" && len(cfg.Steps) > 0 && cfg.Heal != config.HealOff && cfg.Recovery == nil && j.LooksBroken()
}

// noteCookies comes before the job's cookies are dropped, for the sake of a recovery.
func (f *finisher) noteCookies(ctx context.Context) (err error) {
	if j := &f.job; j.WebsiteID != nil && len(f.plan.Config.Steps) > 0 {
		j.Coverage.HadCookies, err = pg.Value[bool](ctx, f.tx, `SELECT EXISTS (SELECT FROM cookies WHERE job = $1)`, j.Num)
	}
	return err
}

// settleRepair asks for a repair after a broken run, and drops the standing one after a good run.
func (f *finisher) settleRepair(ctx context.Context) error {
	j := &f.job
	if f.wantsRepair() {
		return outbox.AskForRepair(ctx, f.tx, j.Num)
	} else if j.WebsiteID == nil || j.Series == nil || j.Status != outcome.StatusCompleted || j.LooksBroken() || j.Coverage.LastingFault != "" {
		return nil
	}
	// Enough broken runs in a row become what is usual, so the repair's own runs are the measure.
	runs, err := database.One[repairRuns](ctx, f.tx, pgx.ErrNoRows, `
		WITH latest AS (SELECT md5(metadata::text) FROM records WHERE job = $3 AND seq <= $4)
		SELECT good.steps, coalesce(broken.steps, good.steps),
			(SELECT count(*) FROM records WHERE job = good.num AND seq <= $4 AND md5(metadata::text) IN (TABLE latest)),
			(SELECT count(*) FROM records WHERE job = broken.num AND seq <= $4 AND md5(metadata::text) IN (TABLE latest))
		FROM repairs JOIN jobs good ON good.id = good_job LEFT JOIN jobs broken ON broken.id = broken_job
		WHERE repairs.website_id = $1 AND good.series = $2`, j.WebsiteID, j.Series, j.Num, rowsCompared)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	} else if err == nil && runs.isGood(j.Steps) {
		f.statements.Queue(`DELETE FROM repairs WHERE website_id = $1 AND applied_at IS NULL`, j.WebsiteID)
	}
	return err
}

// rowsCompared is how many of a run's first rows tell whether it reads as an earlier one did.
const rowsCompared = 2000

// repairRuns has the steps of a repair's good run and of its broken one, and how many rows of each a later run gave again.
type repairRuns struct {
	Good, Broken         []Step
	LikeGood, LikeBroken int
}

// isGood reports whether the later run needs no repair. Swapped columns cause no drift, so its rows decide.
// If they are all new, the end of a drift is evidence enough.
func (r repairRuns) isGood(steps []Step) bool {
	return len(drift(steps, r.Good, false)) == 0 && (r.LikeGood > r.LikeBroken || r.LikeBroken == 0 && len(drift(r.Broken, r.Good, false)) > 0)
}

// LatestSeries returns the series of a website's last crawl that completed or failed, or nil if none has.
func (l Control) LatestSeries(ctx context.Context, website uuid.UUID) (*uuid.UUID, error) {
	return pg.Value[*uuid.UUID](ctx, l.db, `SELECT (
		SELECT series FROM jobs WHERE website_id = $1 AND mode = '' AND series IS NOT NULL AND status IN ('completed', 'failed') ORDER BY num DESC LIMIT 1)`, website)
}

// Runs returns the latest reading of each of a series' last crawls that completed or failed, newest first.
func (l Control) Runs(ctx context.Context, series *uuid.UUID) ([]Job, error) {
	return pg.Collect(ctx, l.db, pgx.RowToStructByPos[Job], `
		SELECT DISTINCT ON (crawl) `+jobColumns+` FROM (
			SELECT j.*, (SELECT num FROM jobs WHERE id = j.family) AS crawl FROM jobs j WHERE series = $1 AND status IN ('completed', 'failed')) runs
		ORDER BY crawl DESC, num DESC LIMIT $2`, series, maxRuns)
}

// Recover is Create for the run that follows a repair. The crawls of its series after the good one
// leave the history and the series, so that it and all later runs are held against good ones alone.
func (l Control) Recover(ctx context.Context, job NewJob, good Job) (Job, error) {
	return l.createOnce(ctx, job.Tenant, job.OnceKey, func(c *change) error {
		misread, err := pg.Collect(ctx, c.tx, pgx.RowTo[int32], `
			UPDATE jobs SET series = NULL, incomplete = true, fault = coalesce(nullif(fault, ''), $3), coverage = coverage || '{"misread": true}'
			WHERE completed_at IS NOT NULL AND family = ANY(ARRAY(
				SELECT id FROM jobs WHERE series = $1 AND mode = '' AND num > (SELECT num FROM jobs WHERE id = $2)))
			RETURNING num`, good.Series, good.Family, misreadFault)
		if err != nil {
			return err
		}
		if err := c.insert(ctx, job, lineage{history: good.History, series: good.Series}); err != nil {
			return err
		}
		slices.Sort(misread)
		for _, num := range slices.Backward(misread) {
			records.Disown(&c.statements, num, good.History)
		}
		c.log.infof("This run follows a repair of the config, and is compared with the job %s", good.ID)
		c.admission.start(job.Start)
		return c.input.submit(ctx, job.Input)
	})
}

// WarnAfterEnd adds a warning to the log of a job that has ended.
func (l Control) WarnAfterEnd(ctx context.Context, job int32, message string) error {
	_, err := l.update(ctx, job, func(c *change) error {
		c.log.warnf("%s", pg.Clip(message))
		return nil
	})
	return err
}
