package ledger

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/trawl/trawl/frontier/internal/hosts"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/outbox"
	"github.com/trawl/trawl/shared/outcome"
)

// finisher ends a job that has nothing left to do, and says how it went.
type finisher struct {
	*jobRows
	review *review

	// ended is set if it did.
	ended bool
}

// finish ends the job if its input is sealed and no task is open.
func (f *finisher) finish(ctx context.Context) error {
	j := &f.job
	if j.Status.Final() || j.InputUntil != nil || j.OpenTasks > 0 {
		return nil
	}
	if err := f.write(ctx); err != nil {
		return err
	}
	if j.Coverage.Unreviewed { // it began under an earlier release
		j.Coverage.Unreviewed, j.Coverage.LastingGap, j.Coverage.LastingFault = false, j.Incomplete, j.Fault
	}
	if err := f.review.askLast(ctx); err != nil || j.OpenTasks > 0 {
		return err
	}
	f.traps().sumUp()
	f.sumUpFields()
	j.StopReason = f.stopReason()
	j.Incomplete = j.Incomplete || j.StopReason != outcome.StopExhausted
	if j.Sitemaps > j.maxSitemaps() && !j.full() {
		j.noteLastingGap(fmt.Sprintf("the site has more than the %d sitemaps that are read", j.maxSitemaps()))
	}
	j.CompletedAt, f.ended = new(f.now()), true
	failed := j.Tally.In(outcome.Failed)
	f.checkMatches()
	switch {
	case j.Status == outcome.StatusCancelling:
		f.setStatus(outcome.StatusCancelled)
		f.log.infof("Job cancelled with %d stored", j.LastRecord)
	case j.failing() || j.LastRecord == 0 && j.Tally.For(outcome.Filtered) == 0 && f.mattersFailed():
		if err := f.explainFailure(ctx, failed); err != nil {
			return err
		}
		f.setStatus(outcome.StatusFailed)
		f.log.errorf("Job failed: %s", j.ErrorMessage)
	default:
		if err := errors.Join(f.explainEmptiness(ctx), f.sumUpLostDocuments(ctx), f.review.run(ctx)); err != nil {
			return err
		}
		f.setStatus(outcome.StatusCompleted)
		f.log.infof("Job completed with %d stored and %d failed (%s)", j.LastRecord, failed, j.StopReason)
	}

	f.lanes.dropLanes()
	if err := f.noteCookies(ctx); err != nil {
		return err
	}
	if err := hosts.DropCookies(ctx, f.tx, &f.statements, j.Num, failed > 0); err != nil {
		return err
	}
	hosts.Tidy(&f.statements, j.Num, f.now())
	// A visit commits without waiting for the disk, but a job that has ended must stay so.
	f.statements.Queue(`SET LOCAL synchronous_commit TO DEFAULT`)
	return inOrder(ctx, f.reportNoRecords, f.raiseEnd, f.settleRepair, f.mergeRetry)
}

// raiseEnd tells the tenant's webhooks of the job's end, unless its caller is waiting for the answer.
func (f *finisher) raiseEnd(ctx context.Context) error {
	j := &f.job
	if j.Mode == config.ModePreview || j.JobType == config.TypeFetch {
		return nil
	}
	return outbox.RaiseJobEnd(ctx, f.tx, j.TenantID, outbox.Job{
		ID: j.ID, WebsiteID: j.WebsiteID, JobType: j.JobType, Status: j.Status, SeedURL: j.SeedURL, Metadata: []byte(j.Metadata),
		Records: j.LastRecord, FailedURLs: j.Tally.In(outcome.Failed), StopReason: j.StopReason, Incomplete: j.Incomplete,
		Reused: j.Tally.For(outcome.Reused), Fault: j.Fault, ErrorMessage: j.ErrorMessage, StartedAt: j.StartedAt, CompletedAt: j.CompletedAt,
		ScheduleID: j.ScheduleID, AwaitsRepair: f.wantsRepair(),
	}, j.Drift)
}

// mattersFailed reports whether any URL failed in a step that is not optional.
func (f *finisher) mattersFailed() bool {
	return slices.ContainsFunc(f.job.Tally, func(line outcome.Count) bool {
		return line.State == outcome.Failed && !f.plan.Config.Optional(line.Step)
	})
}

func (f *finisher) explainFailure(ctx context.Context, failed int64) error {
	if f.job.failing() {
		return nil
	}
	t, err := f.firstPage(ctx, outcome.Failed)
	if err != nil {
		return err
	}
	f.job.ErrorMessage = fmt.Sprintf("%s: %s (%s)", t.URL, t.Detail, t.Reason)
	if failed > 1 {
		f.job.ErrorMessage = fmt.Sprintf("no record was stored and %d URLs failed, the first being %s", failed, f.job.ErrorMessage)
	}
	return nil
}

// firstPage returns the job's first page in a state, or the zero task.
func (f *finisher) firstPage(ctx context.Context, state outcome.State) (task, error) {
	first, last := f.job.taskIDs()
	return database.One[task](ctx, f.tx, nil,
		`SELECT `+taskColumns+`, links FROM tasks WHERE id BETWEEN $1 AND $2 AND state = $3 AND kind = 'page' ORDER BY id LIMIT 1`, first, last, state)
}

// explainEmptiness warns if a job stored nothing because its first URL was skipped.
func (f *finisher) explainEmptiness(ctx context.Context) error {
	if f.job.LastRecord > 0 || f.job.Tally.For(outcome.Filtered) > 0 {
		return nil
	}
	first, _ := f.job.taskIDs()
	tasks, err := readTasks(ctx, f.tx, `tasks WHERE id = $1 AND state = 'skipped'`, first)
	for _, t := range tasks {
		f.log.warnf("Nothing was stored. %s was skipped: %s", t.URL, t.Detail)
	}
	return err
}
