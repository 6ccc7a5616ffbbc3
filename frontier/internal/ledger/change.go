package ledger

import (
	"context"

	"github.com/trawl/trawl/frontier/internal/seen"
	"github.com/trawl/trawl/frontier/internal/signal"
	"github.com/trawl/trawl/shared/outbox"
)

// change is one transaction on one job. It locks and saves the job's row, and leaves all else to its
// parts, each of which is given only those before it that it needs.
type change struct {
	lockedJob
	ledger *core

	tasks      taskSet
	lanes      laneSet
	outcomes   outcomeLog
	flusher    flusher
	quota      quotaMeter
	budget     budgetWait
	admission  admission
	input      inputReader
	leases     leaser
	outage     outageWait
	commit     commit
	upkeep     upkeep
	forecaster forecaster
	review     review
	finisher   finisher
	metrics    metrics
}

func newChange(l *core) *change {
	c := &change{ledger: l}
	job := &c.lockedJob
	job.log.job = &job.job
	c.tasks = taskSet{lockedJob: job, byID: map[int64]*task{}, byKey: map[key]*task{}}
	c.lanes = laneSet{lockedJob: job, changed: map[laneKey]*laneChange{}}
	c.outcomes = outcomeLog{lockedJob: job}
	c.flusher = flusher{lockedJob: job, tasks: &c.tasks, lanes: &c.lanes, outcomes: &c.outcomes}
	c.quota = quotaMeter{lockedJob: job, allowance: unlimited}
	c.budget = budgetWait{lockedJob: job}
	c.admission = admission{lockedJob: job, tasks: &c.tasks, lanes: &c.lanes, seen: map[seen.Key]bool{}}
	c.input = inputReader{lockedJob: job, tasks: &c.tasks, lanes: &c.lanes, flusher: &c.flusher}
	c.leases = leaser{lockedJob: job, ledger: l, tasks: &c.tasks, lanes: &c.lanes, outcomes: &c.outcomes, quota: &c.quota}
	c.outage = outageWait{lockedJob: job, tasks: &c.tasks, lanes: &c.lanes, outcomes: &c.outcomes}
	c.commit = commit{
		lockedJob: job, ledger: l, tasks: &c.tasks, lanes: &c.lanes, outcomes: &c.outcomes,
		quota: &c.quota, admission: &c.admission, leases: &c.leases, outage: &c.outage,
	}
	c.upkeep = upkeep{
		lockedJob: job, tasks: &c.tasks, lanes: &c.lanes, flusher: &c.flusher, budget: &c.budget,
		input: &c.input, leases: &c.leases, outage: &c.outage,
	}
	c.forecaster = forecaster{lockedJob: job, ledger: l, flusher: &c.flusher, quota: &c.quota, budget: &c.budget, leases: &c.leases}
	c.review = review{lockedJob: job, ledger: l, tasks: &c.tasks, lanes: &c.lanes, flusher: &c.flusher, admission: &c.admission}
	c.finisher = finisher{lockedJob: job, ledger: l, lanes: &c.lanes, flusher: &c.flusher, review: &c.review}
	c.metrics = metrics{lockedJob: job, ledger: l, outcomes: &c.outcomes, admission: &c.admission, finisher: &c.finisher}
	return c
}

func (c *change) lock(ctx context.Context, num int32) (err error) {
	if c.job, err = readJob(ctx, c.tx, `num = $1 FOR NO KEY UPDATE`, num); err != nil {
		return err
	}
	c.metrics.noteLocked()
	c.plan, err = c.ledger.plan(ctx, c.tx, planKey{num, c.job.Landed})
	return err
}

// save is write, with the job's row and its announcement.
func (c *change) save(ctx context.Context) error {
	if err := c.flusher.stage(ctx); err != nil {
		return err
	}
	if j := &c.job; c.dirty || c.announce {
		j.UpdatedAt = c.now()
		c.statements.Queue(`
			UPDATE jobs SET status = $2, attendant = $3, input_until = $4, landed = $5, suspect = $6,
				open_tasks = $7, leased_tasks = $8, tally = $9, last_task = $10, last_record = $11, last_log = $12,
				stop_reason = $13, incomplete = $14, error_message = $15, cancellation_reason = $16,
				updated_at = $17, started_at = $18, cancelled_at = $19, completed_at = $20,
				steps = $21, pages = $22, duplicates = $23, bytes = $24, drift = $25, sitemaps = $26, waiting_for = $27,
				input_at = $28, input_rows = $29, input_fault = $30, waiting_reason = $31, objects = $32, worker_time = $33,
				fault = $34, coverage = $35, outage = $36
			WHERE num = $1`,
			j.Num, j.Status, j.Attendant, j.InputUntil, j.Landed, j.Suspect,
			j.OpenTasks, j.LeasedTasks, j.Tally, j.LastTask, j.LastRecord, j.LastLog,
			j.StopReason, j.Incomplete, j.ErrorMessage, j.CancellationReason,
			j.UpdatedAt, j.StartedAt, j.CancelledAt, j.CompletedAt,
			j.Steps, j.Pages, j.Duplicates, j.Bytes, j.Drift, j.Sitemaps, j.WaitingFor,
			j.InputAt, j.Rows, j.InputFault, j.WaitingReason, j.Objects, j.WorkerTime,
			j.Fault, j.Coverage, j.Outage)
	}
	c.quota.stageCharge()
	c.tasks.stageActivity()
	if c.announce {
		c.statements.Queue(`SELECT pg_notify($1, $2)`, signal.Channel, signal.Changed(c.job.Num, signal.Standing{Priority: c.job.Priority, Tenant: c.job.TenantID.String()}))
		if c.plan.Config.Discovers() {
			outbox.WakeCatalog(&c.statements)
		}
	}
	return c.send(ctx)
}
