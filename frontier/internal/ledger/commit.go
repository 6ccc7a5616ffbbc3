package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/rank"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/telemetry"
)

// storedByRedirect explains a URL whose page was stored under another that redirected to it.
const storedByRedirect = "another URL redirected to it, and holds its record"

// commit is the work of [Ledger.Commit].
func (l *Ledger) commit(ctx context.Context, batch *Batch, report Report) error {
	start := time.Now()
	finds, keys := l.sift(ctx, batch.Plan, report.Results)
	var joined []Task
	now := time.Now()
	_, err := l.update(ctx, batch.Plan.Num, func(c *change) error {
		held, rest, err := c.release(ctx, batch, report.Results)
		if err != nil {
			return err
		}
		loading := time.Now()
		if err := c.loadKeys(ctx, keys); err != nil {
			return err
		}
		l.Telemetry.Record(telemetry.DeduplicationDuration, (now.Sub(start) + time.Since(loading)).Seconds())
		if err := c.land(ctx, held); err != nil {
			return err
		}
		if err := c.loadHistory(ctx, held); err != nil {
			return err
		}
		if err := c.dropUnseenOriginals(ctx, held); err != nil {
			return err
		}
		if held, err = c.doubt(ctx, held); err != nil {
			return err
		}
		c.observeContact(report.Contact)
		for _, r := range held {
			t := c.byID[r.Task]
			c.unlease(t)
			c.leaveArchiveLane(t)
			if c.settle(t, r, batch); t.State != outcome.Open {
				c.chargeEnded(t)
				c.admitFound(t, r, finds[r.Task])
			}
		}
		if err := c.watchWebsite(ctx, held); err != nil {
			return err
		}
		if err := c.spreadDepths(ctx); err != nil {
			return err
		}
		if len(c.kept) > 0 {
			if err := c.readAllowance(ctx); err != nil {
				return err
			}
		}
		rest = append(rest, c.join(batch)...)
		if joined, err = c.newcomers(ctx, batch, rest); err != nil {
			return err
		}
		if repeated := len(held) == 0 && len(report.Results) > 0; !repeated {
			if err := c.noteRendering(ctx, report.Hosts); err != nil {
				return err
			}
		}
		c.meter(held, now.Sub(batch.counted))
		c.stageLease(batch, rest)
		if err := c.copyVersions(ctx); err != nil {
			return err
		}
		c.stageHarvest()
		c.stageDoubts()
		c.stageCookies(report.Cookies)
		c.stageHostNews(report.Hosts, batch.browser)
		if c.job.failing() {
			return c.windUp(ctx)
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("commit: %w", err)
	}
	batch.counted = now
	batch.joiners.add(joined)
	return nil
}

// meter counts what a group cost to make: a worker's time, and one object if any response is new.
func (c *change) meter(held []*Result, took time.Duration) {
	if len(held) > 0 {
		c.job.WorkerTime, c.dirty = c.job.WorkerTime+took, true
	}
	if slices.ContainsFunc(held, func(r *Result) bool { return r.Response != nil && r.Response.ID == uuid.Nil }) {
		c.job.Objects++
	}
}

// release returns the results whose tasks are in the batch's lease, and loads those tasks. It also
// returns the rest of the lease.
func (c *change) release(ctx context.Context, batch *Batch, results []Result) (held []*Result, leased []int64, err error) {
	err = c.tx.QueryRow(ctx, `SELECT tasks FROM leases WHERE job = $1 AND id = $2 AND token = $3 FOR UPDATE`,
		c.job.Num, batch.lease, batch.token).Scan(&leased)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, nil, ErrLeaseLost
	} else if err != nil {
		return nil, nil, err
	}
	for i := range results {
		if at := slices.Index(leased, results[i].Task); at >= 0 {
			leased = slices.Delete(leased, at, at+1)
			held = append(held, &results[i])
		}
	}
	return held, leased, c.load(ctx, column(held, func(r *Result) int64 { return r.Task }))
}

// stageLease leaves the batch's lease with the given tasks.
func (c *change) stageLease(batch *Batch, leased []int64) {
	if len(leased) == 0 {
		c.statements.Queue(`DELETE FROM leases WHERE job = $1 AND id = $2`, c.job.Num, batch.lease)
	} else {
		c.statements.Queue(`UPDATE leases SET tasks = $3, expires_at = clock_timestamp() + $4 WHERE job = $1 AND id = $2`,
			c.job.Num, batch.lease, leased, leaseTTL)
	}
}

// settle applies one result to its task.
func (c *change) settle(t *task, r *Result, batch *Batch) {
	if r.Warning != "" {
		c.log(levelWarning, "%s", clip(r.Warning))
	}
	if r.State == outcome.Open {
		c.takeBack(t, r)
		return
	}
	c.laneOf(t).spent += r.Requests - 1
	t.HTTPStatus = r.HTTPStatus
	t.Attempts++
	retry := c.plan.Config.Retry(t.Step)
	switch {
	case r.State == outcome.Failed && r.Reason == outcome.NoBrowser && c.plan.fetcher(t.Step) == config.MethodBrowser:
		c.setState(t, r.State, r.Reason, r.Detail)
		c.doom(cmp.Or(t.Detail, "there is no browser"))
	case r.State == outcome.Failed && r.Fatal && !c.plan.Config.Optional(t.Step):
		c.setState(t, r.State, r.Reason, r.Detail)
		c.doom(fmt.Sprintf("%s (%s)", t.Detail, t.Reason))
	case r.State == outcome.Failed && r.Retry && t.Attempts < retry.MaxAttempts:
		wait := max(retry.Delay(t.Attempts, rand.Float64()), time.Until(r.NotBefore))
		c.setState(t, outcome.Open, r.Reason, r.Detail)
		c.postpone(t, c.now().Add(wait))
		c.noteFailure(t, r.Scene)
		if r.Outage {
			t.Rank = max(t.Rank, rank.Last)
		}
		c.logTask(t, levelWarning, "Attempt %d of %d failed for %s: %s; next in %s",
			t.Attempts, retry.MaxAttempts, t.URL, t.Detail, wait.Round(100*time.Millisecond))
		return
	case r.State == outcome.Failed && c.setAside(t, r, batch):
		return
	case r.State == outcome.Stored || r.State == outcome.Duplicate:
		c.store(t, r)
	default:
		c.setState(t, r.State, r.Reason, r.Detail)
		c.reap(t, t.Key, r)
	}
	if c.logOutcome(t); t.State == outcome.Failed {
		c.noteUnreached(t, r)
		c.noteFailure(t, r.Scene)
	}
	if r.Note != "" {
		c.logTask(t, levelInfo, "%s", clip(r.Note))
	}
}

// takeBack puts back a task that was not attempted. One that stopped at a redirect moves to the
// lane of the host that it waits for, so that it holds up nothing where it came from.
func (c *change) takeBack(t *task, r *Result) {
	if r.Escalate != "" {
		c.escalate(t, r)
	} else if !r.FinalURL.IsZero() {
		c.laneOf(t).left = true
		t.Via, t.Hops, t.Host = r.FinalURL.String(), r.Hops, r.FinalURL.Host()
		c.touch(t)
	}
	switch {
	case t.State != outcome.Open:
		c.logOutcome(t)
	case r.Lost:
		c.logTask(t, levelWarning, "The browser was lost while it showed %s: %s", t.URL, clip(r.Detail))
		t.Detail = clip("its last browser was lost: " + r.Detail)
		c.lose(t, outcome.BrowserCrashed, r.Detail)
	case r.Unpaid:
		c.postpone(t, whenPaid)
		c.announce = true
	case r.NotBefore.IsZero():
		c.requeue(t)
	default:
		c.postpone(t, c.at(r.NotBefore))
	}
}

// logOutcome logs the end of a task, and marks the job incomplete if that may have cost it others.
func (c *change) logOutcome(t *task) {
	c.noteGap(t)
	switch {
	case t.isSitemap() && t.State == outcome.Failed:
		c.logTask(t, levelWarning, "Could not read the sitemap %s, so pages may be missing: %s", t.URL, t.Detail)
	case t.Reason == outcome.ReadAsSitemap:
		c.logTask(t, levelInfo, "Read the sitemap %s: %s", t.URL, t.Detail)
	case t.State == outcome.Stored && t.Reason != outcome.Fetched && t.Detail != "":
		c.logTask(t, levelInfo, "Stored %s (%s): %s", t.URL, t.Reason, t.Detail)
	case t.State == outcome.Stored && t.Reason != outcome.Fetched:
		c.logTask(t, levelInfo, "Stored %s (%s)", t.URL, t.Reason)
	case t.State == outcome.Stored:
		c.logTask(t, levelInfo, "Stored %s", t.URL)
	case t.State == outcome.Failed:
		c.logTask(t, levelError, "Failed %s: %s", t.URL, t.Detail)
	default:
		c.logTask(t, levelInfo, "Skipped %s: %s", t.URL, t.Detail)
	}
}
