package ledger

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outbox"
	"github.com/trawl/trawl/shared/outcome"
)

// sweepChunk is small because the dispatcher serves no other job while it sweeps.
const sweepChunk = 2000

// sweep closes a chunk of the waiting tasks of a job that is cancelled, is failing or has reached
// max_pages. Their lanes are left as they are, to be deleted when the job ends.
func (c *change) sweep(ctx context.Context) error {
	state, reason := outcome.Skipped, outcome.MaxPages
	detail := fmt.Sprintf("the job reached its page limit of %d first", c.job.MaxPages)
	if c.job.Status == outcome.StatusCancelling {
		state, reason, detail = outcome.Cancelled, outcome.JobCancelled, "the job was cancelled first"
	} else if c.job.failing() { // as failures, they are all in a retry of the job
		state, reason, detail = outcome.Failed, outcome.NoBrowser, c.job.ErrorMessage
		if c.job.Tally.For(outcome.AuthFailed) > 0 && c.job.Tally.For(outcome.NoBrowser) == 0 {
			reason = outcome.AuthFailed
		}
	}
	var unread *task
	for _, table := range []string{"queue", "delays"} {
		tasks, err := c.take(ctx, `
			DELETE FROM `+table+` WHERE ctid = ANY(ARRAY(SELECT ctid FROM `+table+` WHERE job = $1 LIMIT $2))
			RETURNING task`, c.job.Num, sweepChunk)
		if err != nil {
			return err
		}
		for _, t := range tasks {
			if t.Record != 0 {
				c.setState(t, outcome.Duplicate, outcome.SameFinalURL, storedByRedirect)
				continue
			}
			c.setState(t, state, reason, detail)
			if unread = t; t.Kind == KindPage && reason == outcome.MaxPages {
				c.job.StopReason = outcome.StopMaxPages // a cancellation overrides this when the job ends
			}
		}
	}
	if unread != nil && !c.job.failing() && c.stopReason() == outcome.StopExhausted {
		c.markLimited("%s was not read: %s", unread.URL, detail)
	}
	c.job.Incomplete = c.job.Incomplete || unread != nil
	return nil
}

// doom makes the job fail as soon as its open tasks are swept.
func (c *change) doom(message string) {
	if j := &c.job; j.Status != outcome.StatusCancelling && !j.failing() {
		j.ErrorMessage, j.InputUntil, c.announce = message, nil, true
		j.noteFault("%s", message)
	}
}

// windUp lets a failing job end in the commit that doomed it, if one sweep is enough.
func (c *change) windUp(ctx context.Context) error {
	if err := c.write(ctx); err != nil {
		return err
	}
	return c.tend(ctx)
}

// finish ends the job if its input is sealed and no task is open.
func (c *change) finish(ctx context.Context) error {
	j := &c.job
	if j.Status.Final() || j.InputUntil != nil || j.OpenTasks > 0 {
		return nil
	}
	if err := c.write(ctx); err != nil {
		return err
	}
	if j.Coverage.Unreviewed { // it began under an earlier release
		j.Coverage.Unreviewed, j.Coverage.LastingGap, j.Coverage.LastingFault = false, j.Incomplete, j.Fault
	}
	if err := c.askLast(ctx); err != nil || j.OpenTasks > 0 {
		return err
	}
	j.StopReason = c.stopReason()
	j.Incomplete = j.Incomplete || j.StopReason != outcome.StopExhausted
	if j.Sitemaps > j.maxSitemaps() && !j.full() {
		j.noteLastingGap(fmt.Sprintf("the site has more than the %d sitemaps that are read", j.maxSitemaps()))
	}
	j.CompletedAt, c.ended = new(c.now()), true
	failed := j.Tally.In(outcome.Failed)
	switch {
	case j.Status == outcome.StatusCancelling:
		c.setStatus(outcome.StatusCancelled)
		c.log(levelInfo, "Job cancelled with %d stored", j.LastRecord)
	case j.failing() || j.LastRecord == 0 && c.mattersFailed():
		if err := c.explainFailure(ctx, failed); err != nil {
			return err
		}
		c.setStatus(outcome.StatusFailed)
		c.log(levelError, "Job failed: %s", j.ErrorMessage)
	default:
		if err := errors.Join(c.explainEmptiness(ctx), c.sumUpLostDocuments(ctx), c.review(ctx)); err != nil {
			return err
		}
		c.setStatus(outcome.StatusCompleted)
		c.log(levelInfo, "Job completed with %d stored and %d failed (%s)", j.LastRecord, failed, j.StopReason)
	}

	c.dropLanes()
	c.statements.Queue(`DELETE FROM robots WHERE job = $1`, j.Num)
	if err := c.dropCookies(ctx); err != nil {
		return err
	}
	c.statements.Queue(`DELETE FROM hosts WHERE ctid = ANY(ARRAY(SELECT ctid FROM hosts WHERE not_before < $1 FOR UPDATE SKIP LOCKED))`, c.now())
	// A visit commits without waiting for the disk, but a job that has ended must stay so.
	c.statements.Queue(`SET LOCAL synchronous_commit TO DEFAULT`)
	if err := reportNoRecords(ctx, c.tx, j); err != nil {
		return err
	}
	if err := c.raiseEnd(ctx); err != nil {
		return err
	}
	return c.mergeRetry(ctx)
}

// askLast does what a job leaves until all else is done, and stops at whatever opens more tasks.
func (c *change) askLast(ctx context.Context) error {
	for _, last := range []func(context.Context) error{c.joinSeries, c.excuseChronic, c.recheck, c.confirm} {
		if c.job.closing() || c.job.OpenTasks > 0 {
			break
		} else if err := last(ctx); err != nil {
			return err
		}
	}
	return nil
}

// raiseEnd tells the tenant's webhooks of the job's end, unless its caller is waiting for the answer.
func (c *change) raiseEnd(ctx context.Context) error {
	j := &c.job
	if j.Mode == config.ModePreview || j.JobType == config.TypeFetch {
		return nil
	}
	return outbox.RaiseJobEnd(ctx, c.tx, j.TenantID, outbox.Job{
		ID: j.ID, WebsiteID: j.WebsiteID, JobType: j.JobType, Status: j.Status, SeedURL: j.SeedURL, Metadata: []byte(j.Metadata),
		Records: j.LastRecord, FailedURLs: j.Tally.In(outcome.Failed), StopReason: j.StopReason, Incomplete: j.Incomplete,
		Reused: j.Tally.For(outcome.Reused), Fault: j.Fault, ErrorMessage: j.ErrorMessage, StartedAt: j.StartedAt, CompletedAt: j.CompletedAt,
	}, j.Drift)
}

// dropLanes finds a small job's lanes through its tasks. For a large one it is quicker to go through
// all lanes, which have no index by job.
func (c *change) dropLanes() {
	if c.job.LastTask > chunk {
		c.statements.Queue(`DELETE FROM lanes WHERE job = $1`, c.job.Num)
		return
	}
	first, last := c.job.taskIDs()
	c.statements.Queue(`
		DELETE FROM lanes WHERE job = $1 AND host = ANY(ARRAY(SELECT DISTINCT host FROM tasks WHERE id BETWEEN $2 AND $3) || $4::text)`,
		c.job.Num, first, last, archiveLane)
}

// mattersFailed reports whether any URL failed in a step that is not optional.
func (c *change) mattersFailed() bool {
	return slices.ContainsFunc(c.job.Tally, func(line outcome.Count) bool {
		return line.State == outcome.Failed && !c.plan.Config.Optional(line.Step)
	})
}

func (c *change) stopReason() outcome.Stop {
	switch j := &c.job; {
	case j.Status == outcome.StatusCancelling:
		return outcome.StopCancelled
	case j.StopReason != "":
		return j.StopReason
	case j.Tally.For(outcome.StepTimeout) > 0:
		return outcome.StopStepTimeout
	case j.Tally.For(outcome.MaxDepth) > 0:
		return outcome.StopMaxDepth
	}
	return outcome.StopExhausted
}

func (c *change) explainFailure(ctx context.Context, failed int64) error {
	if c.job.failing() {
		return nil
	}
	first, last := c.job.taskIDs()
	tasks, err := readTasks(ctx, c.tx, `tasks WHERE id BETWEEN $1 AND $2 AND state = 'failed' AND kind = 'page' ORDER BY id LIMIT 1`, first, last)
	if err != nil {
		return err
	}
	t := tasks[0]
	c.job.ErrorMessage = fmt.Sprintf("%s: %s (%s)", t.URL, t.Detail, t.Reason)
	if failed > 1 {
		c.job.ErrorMessage = fmt.Sprintf("no record was stored and %d URLs failed, the first being %s", failed, c.job.ErrorMessage)
	}
	return nil
}

// explainEmptiness warns if a job stored nothing because its first URL was skipped.
func (c *change) explainEmptiness(ctx context.Context) error {
	if c.job.LastRecord > 0 {
		return nil
	}
	first, _ := c.job.taskIDs()
	tasks, err := readTasks(ctx, c.tx, `tasks WHERE id = $1 AND state = 'skipped'`, first)
	for _, t := range tasks {
		c.log(levelWarning, "Nothing was stored. %s was skipped: %s", t.URL, t.Detail)
	}
	return err
}
