package ledger

import (
	"cmp"

	"github.com/trawl/trawl/frontier/internal/hosts"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/errorlog"
	"github.com/trawl/trawl/shared/outcome"
)

// outcomeLog tells how tasks ended: in the job's log, in the error log, and in whether the job is incomplete.
type outcomeLog struct {
	*lockedJob

	// failures are yet to be written. faults has the reasons of all, for the metrics.
	failures []errorlog.Failure
	faults   []outcome.Reason
}

// noteFailure puts a task's last attempt in the error log. A task that is still open will have another.
func (ol *outcomeLog) noteFailure(t *task, scene errorlog.Scene) {
	if ol.job.Mode == config.ModePreview {
		return
	}
	ol.faults = append(ol.faults, t.Reason)
	usual := hosts.TierHTTP
	if ol.plan.forFleet(t) {
		usual = hosts.TierBrowser
	}
	scene.Tier = cmp.Or(scene.Tier, string(usual))
	ol.failures = append(ol.failures, errorlog.Failure{
		URL: t.URL, Type: t.Reason, HTTPStatus: t.HTTPStatus, Attempt: max(t.Attempts, 1), Final: t.State != outcome.Open, Message: t.Detail, Scene: scene,
	})
}

func (ol *outcomeLog) stageFailures() {
	if len(ol.failures) > 0 {
		errorlog.Queue(&ol.statements, ol.job.ID, ol.failures...)
		ol.failures = nil
	}
}

// logOutcome logs the end of a task, and marks the job incomplete if that may have cost it others.
func (ol *outcomeLog) logOutcome(t *task) {
	ol.noteGap(t)
	switch {
	case t.isSitemap() && t.State == outcome.Failed:
		ol.log.taskf(t, levelWarning, "Could not read the sitemap %s, so pages may be missing: %s", t.URL, t.Detail)
	case t.Reason == outcome.ReadAsSitemap:
		ol.log.taskf(t, levelInfo, "Read the sitemap %s: %s", t.URL, t.Detail)
	case t.State == outcome.Stored && t.Reason != outcome.Fetched && t.Detail != "":
		ol.log.taskf(t, levelInfo, "Stored %s (%s): %s", t.URL, t.Reason, t.Detail)
	case t.State == outcome.Stored && t.Reason != outcome.Fetched:
		ol.log.taskf(t, levelInfo, "Stored %s (%s)", t.URL, t.Reason)
	case t.State == outcome.Stored:
		ol.log.taskf(t, levelInfo, "Stored %s", t.URL)
	case t.State == outcome.Failed:
		ol.log.taskf(t, levelError, "Failed %s: %s", t.URL, t.Detail)
	default:
		ol.log.taskf(t, levelInfo, "Skipped %s: %s", t.URL, t.Detail)
	}
}
