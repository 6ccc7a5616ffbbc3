package ledger

import (
	"cmp"
	"context"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/errorlog"
	"github.com/trawl/trawl/shared/outcome"
)

// noteFailure puts a task's last attempt in the error log. A task that is still open will have another.
func (c *change) noteFailure(t *task, scene errorlog.Scene) {
	if c.job.Mode == config.ModePreview {
		return
	}
	c.observed.faults = append(c.observed.faults, t.Reason)
	usual := TierHTTP
	if c.plan.forFleet(t) {
		usual = TierBrowser
	}
	scene.Tier = cmp.Or(scene.Tier, string(usual))
	c.failures = append(c.failures, errorlog.Failure{
		URL: t.URL, Type: t.Reason, HTTPStatus: t.HTTPStatus, Attempt: max(t.Attempts, 1), Final: t.State != outcome.Open, Message: t.Detail, Scene: scene,
	})
}

func (c *change) stageFailures() {
	if len(c.failures) > 0 {
		errorlog.Queue(&c.statements, c.job.ID, c.failures...)
		c.failures = nil
	}
}

// watchWebsite counts the pages that a commit has ended towards the alerts of the job's website. Only a
// commit calls it, before it could lock the tenant, so the two locks are never taken in the other order.
func (c *change) watchWebsite(ctx context.Context, results []*Result) error {
	j := &c.job
	if j.WebsiteID == nil || j.Mode == config.ModePreview || j.Mode == config.ModeReextract {
		return nil
	}
	run := errorlog.Run{Tenant: j.TenantID, Website: *j.WebsiteID, Job: j.ID, Last: j.OpenTasks == 0 && j.InputUntil == nil}
	for _, r := range results {
		t := c.byID[r.Task]
		asked := t.State == outcome.Failed || (t.State == outcome.Stored || t.State == outcome.Duplicate) && t.Reason != outcome.Reused
		if asked && t.Kind == KindPage {
			run.Failed = append(run.Failed, t.State == outcome.Failed)
		}
	}
	if len(run.Failed) == 0 && !run.Last {
		return nil
	}
	return errorlog.Watch(ctx, c.tx, run)
}
