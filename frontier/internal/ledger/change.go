package ledger

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/seen"
	"github.com/trawl/trawl/frontier/internal/signal"
	"github.com/trawl/trawl/shared/errorlog"
	"github.com/trawl/trawl/shared/outbox"
	"github.com/trawl/trawl/shared/outcome"
)

// change is one transaction on one job. It holds the rows that it has read, and writes those that
// it has modified in a single round trip.
type change struct {
	ledger *Ledger
	tx     pgx.Tx
	job    Job
	plan   *Plan

	byID  map[int64]*task
	byKey map[key]*task

	// What write has yet to send.
	added, modified []*task
	queued          []*task
	delayed         []delay
	lanes           map[laneKey]*laneChange
	logs            []logLine
	failures        []errorlog.Failure
	harvest         harvest
	doubts          []doubt
	activity        activity
	observed        observed
	statements      pgx.Batch

	// allowance is how many more URLs the tenant's quota lets the job lease, as far as is known, and
	// charged is what the change adds to the tenant's count.
	allowance, charged int64

	// kept holds the new tasks that ask to join the committing batch, and are not yet in any line.
	kept []*task
	// shortened holds the tasks whose lower depth has not yet reached the pages they link to.
	shortened []*task
	// seen holds the links to remember once the transaction has committed.
	seen map[seen.Key]bool
	// dirty says that the job's row must be saved; announce, that others should hear of it too.
	dirty, announce, ended bool
	// unpaid says that some of the job's work waits for its budget.
	unpaid bool
}

func newChange(l *Ledger) *change {
	return &change{
		ledger:    l,
		allowance: unlimited,
		byID:      map[int64]*task{},
		byKey:     map[key]*task{},
		lanes:     map[laneKey]*laneChange{},
		seen:      map[seen.Key]bool{},
	}
}

func (c *change) lock(ctx context.Context, num int32) (err error) {
	if c.job, err = readJob(ctx, c.tx, `num = $1 FOR NO KEY UPDATE`, num); err != nil {
		return err
	}
	c.noteLocked()
	c.plan, err = c.ledger.plan(ctx, c.tx, planKey{num, c.job.Landed})
	return err
}

// now returns the database's time when the job was locked.
func (c *change) now() time.Time {
	return c.job.Now
}

// at carries a time from this process's clock to the database's.
func (c *change) at(local time.Time) time.Time {
	return c.now().Add(time.Until(local))
}

func (c *change) setStatus(status outcome.Status) {
	c.job.Status, c.job.WaitingReason, c.job.WaitingFor, c.announce = status, "", "", true
	c.announceSource()
}

// write sends what has changed so far, so that later queries see it.
func (c *change) write(ctx context.Context) error {
	if err := c.stage(ctx); err != nil {
		return err
	}
	return c.send(ctx)
}

// flush is write for a change that goes through more tasks than it should hold: it forgets them.
func (c *change) flush(ctx context.Context) error {
	defer clear(c.byID)
	defer clear(c.byKey)
	return c.write(ctx)
}

// save is write, with the job's row and its announcement.
func (c *change) save(ctx context.Context) error {
	if err := c.stage(ctx); err != nil {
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
	c.stageCharge()
	c.stageActivity()
	if c.announce {
		c.statements.Queue(`SELECT pg_notify($1, $2)`, signal.Channel, signal.Changed(c.job.Num, signal.Standing{Priority: c.job.Priority, Tenant: c.job.TenantID.String()}))
		if c.plan.Config.Discovers() {
			outbox.WakeCatalog(&c.statements)
		}
	}
	return c.send(ctx)
}

func (c *change) stage(ctx context.Context) error {
	if err := c.copyMany(ctx); err != nil {
		return err
	}
	c.stageTasks()
	c.stageQueue()
	c.stageLogs()
	c.stageFailures()
	return c.stageLanes(ctx)
}

func (c *change) send(ctx context.Context) error {
	if c.statements.Len() == 0 {
		return nil
	}
	batch := c.statements
	c.statements = pgx.Batch{}
	return c.tx.SendBatch(ctx, &batch).Close()
}
