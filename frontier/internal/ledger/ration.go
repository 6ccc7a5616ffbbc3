package ledger

// A URL counts against its tenant's daily quota from when it is leased, and stops counting if it is
// given back, is to be retried or needed no request. So each counts once, and none is fetched on credit.

import (
	"context"

	"github.com/trawl/trawl/frontier/internal/signal"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
)

// unlimited is an allowance that no change can use up.
const unlimited = 1 << 40

// countSlots is how many rows of url_counts share a tenant's day.
const countSlots = 64

// lockQuota makes a tenant's jobs take turns, if it has a quota. Its holder has its job's lock
// already, and goes on to wait for nothing but url_counts, so there is no deadlock.
const lockQuota = `SELECT FROM tenants WHERE id = $1 AND daily_urls > 0 FOR NO KEY UPDATE`

// ration settles how much a visit may lease, and whether the job has to wait for more.
func (c *change) ration(ctx context.Context) error {
	j := &c.job
	if c.room() <= 0 || j.OpenTasks == j.LeasedTasks {
		return nil
	}
	locked, err := c.tx.Exec(ctx, lockQuota, j.TenantID)
	if err == nil && locked.RowsAffected() > 0 {
		err = c.readAllowance(ctx)
	}
	switch {
	case err != nil:
		return err
	case c.allowance <= 0 && j.LeasedTasks == 0: // until then, some may yet be given back
		c.waitFor(moreQuota, "")
	case c.allowance > 0 && j.WaitingReason == moreQuota:
		c.excusePause()
		c.stopWaitingFor(moreQuota)
	}
	return nil
}

func (c *change) readAllowance(ctx context.Context) error {
	quota, err := readQuota(ctx, c.tx, c.job.TenantID, c.now())
	if quota.Limit > 0 && c.job.Mode != config.ModeReextract {
		c.allowance = quota.Limit - quota.Used - c.charged
	}
	return err
}

// charge counts tasks that enter a lease, or with a negative n, that leave one.
func (c *change) charge(n int) {
	if c.job.Mode != config.ModeReextract {
		c.charged += int64(n)
		c.allowance -= int64(n)
	}
}

// chargeEnded counts for good a task that a worker has ended.
func (c *change) chargeEnded(t *task) {
	if t.Kind == KindPage && t.Reason != outcome.Reused {
		c.charge(1)
	}
}

// stageCharge comes last in a transaction, since other jobs may wait for the row that it writes.
func (c *change) stageCharge() {
	if c.charged == 0 {
		return
	}
	tenant := c.job.TenantID
	if c.charged < 0 {
		c.statements.Queue(lockQuota, tenant) // so that no job begins to wait unheard
		c.statements.Queue(wakeWaiting+` AND (SELECT daily_urls > 0 FROM tenants WHERE id = $2)`, signal.Channel, tenant, moreQuota)
	}
	c.statements.Queue(`
		INSERT INTO url_counts (tenant_id, day, slot, urls) VALUES ($1, $2, $3, $4)
		ON CONFLICT (tenant_id, day, slot) DO UPDATE SET urls = url_counts.urls + $4`,
		tenant, startOfDay(c.now()), c.job.Num%countSlots, c.charged)
}
