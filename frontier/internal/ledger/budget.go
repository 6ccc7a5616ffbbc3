package ledger

// A task whose paid call was refused waits among the delays, at a time that never comes, while the
// job's other tasks go on. A visit that finds money left brings its time forward.

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/frontier/internal/signal"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/spend"
)

// whenPaid is the due time of such a task.
var whenPaid = time.Date(9000, 1, 1, 0, 0, 0, 0, time.UTC)

// budgetWait holds back a job's paid work while its budget is used up.
type budgetWait struct {
	*lockedJob

	// unpaid says that some of the job's work waits.
	unpaid bool
}

// afford lets unpaid tasks go on if it can, and otherwise says why they wait.
func (bw *budgetWait) afford(ctx context.Context) error {
	j := &bw.job
	if !bw.plan.Config.Pays() || !j.Status.Active() {
		return nil
	}
	parked, err := pg.Value[bool](ctx, bw.tx, `SELECT EXISTS (SELECT FROM delays WHERE job = $1 AND due_at = $2)`, j.Num, whenPaid)
	if err != nil || !parked && j.WaitingReason != moreBudget {
		return err
	}
	budget, err := spend.Read(ctx, bw.tx, j.ID)
	if err != nil {
		return err
	}
	if limit := budget.Reached(); limit != nil {
		bw.waitForBudget(limit)
		return nil
	}
	if j.WaitingReason == moreBudget && j.LeasedTasks == 0 {
		bw.excusePause()
	}
	bw.stopWaitingFor(moreBudget)
	_, err = bw.tx.Exec(ctx, `UPDATE delays SET due_at = $3 WHERE job = $1 AND due_at = $2`, j.Num, whenPaid, bw.now())
	return err
}

// waitForBudget hides no other wait that needs its user.
func (bw *budgetWait) waitForBudget(limit *spend.LimitError) {
	if bw.unpaid = true; bw.job.WaitingReason.GivesWay() || bw.job.WaitingReason == moreBudget {
		bw.waitFor(moreBudget, limit.Error())
	}
}

// WaitForBudget tells a job's users that paid work outside its tasks was refused. The wait ends by
// itself once there is money left.
func (l Control) WaitForBudget(ctx context.Context, job int32, limit *spend.LimitError) error {
	_, err := l.update(ctx, job, func(c *change) error {
		if c.job.Status.Active() {
			c.budget.waitForBudget(limit)
		}
		return nil
	})
	return err
}

// SetBudget changes the limits that are given, for a job and all that share its budget, and wakes them.
func (l Control) SetBudget(ctx context.Context, job Job, limits config.Budget) error {
	return pgx.BeginFunc(ctx, l.db, func(tx pgx.Tx) error {
		if err := spend.SetLimits(ctx, tx, job.Payer, limits); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, wake+`payer = $2`, signal.Channel, job.Payer)
		return err
	})
}
