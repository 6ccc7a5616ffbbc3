package ledger

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/queue"
	"github.com/trawl/trawl/shared/spend"
)

const (
	// lead is how early a lane may be leased from, which hides the way to the worker. The
	// dispatcher sleeps through half of it, so that lanes due close together share a batch.
	lead = 500 * time.Millisecond
	// watch is how often a job with leases out, or with another process attending it, is checked
	// for that process's death, which nobody announces.
	watch = time.Second
)

// impatient keeps one job's long commit from stalling the dispatch of all others.
const (
	impatient        = `SET LOCAL lock_timeout = '300ms';`
	lockNotAvailable = "55P03"
)

// Visit is what came of a dispatcher's look at a job.
type Visit struct {
	// Tickets are the new leases, to be published.
	Tickets []Ticket
	// Hungry lists the topics for which more could be leased now.
	Hungry []queue.Topic
	// Again is when the job needs another look, even if nothing is announced; zero for never.
	Again time.Time
	// Sweeping is set while the job has waiting tasks left to close.
	Sweeping bool
}

// Visit does whatever time has made due in a job: it takes back dead leases, queues retries and
// sweeps. If it is given a topic, and the job is this process's to dispatch, it also leases a batch
// for that topic.
func (l *Ledger) Visit(ctx context.Context, job int32, topic queue.Topic) (visit Visit, err error) {
	_, err = l.transact(ctx, begin+noSync+impatient, func(c *change) error {
		if err := c.lock(ctx, job); err != nil || c.job.Status.Final() {
			return err
		}
		if err := c.tend(ctx); err != nil {
			return err
		}
		mine, err := c.isMine(ctx)
		if err != nil {
			return err
		}
		if mine {
			if err := c.ration(ctx); err != nil {
				return err
			}
		}
		if mine && topic != "" && c.room() > 0 {
			if visit.Tickets, err = c.lease(ctx, topic); err != nil {
				return err
			}
		}
		return c.forecast(ctx, &visit, mine)
	})
	if locked, ok := errors.AsType[*pgconn.PgError](err); ok && locked.Code == lockNotAvailable {
		return Visit{Again: time.Now().Add(watch)}, nil
	} else if err != nil {
		return Visit{}, err
	}
	return visit, nil
}

func (c *change) tend(ctx context.Context) error {
	if until := c.job.InputUntil; until != nil && until.Before(c.now()) && !c.plan.Config.Resumable() {
		c.endInput(InputBroken, "nothing was added to it for an hour")
	}
	if err := c.reclaim(ctx); err != nil {
		return err
	}
	if err := c.write(ctx); err != nil {
		return err
	}
	if c.job.closing() {
		return c.sweep(ctx)
	}
	if err := c.afford(ctx); err != nil {
		return err
	}
	if err := c.tendOutage(ctx); err != nil {
		return err
	}
	if err := c.send(ctx); err != nil {
		return err
	}
	if err := c.promote(ctx); err != nil {
		return err
	}
	if err := c.write(ctx); err != nil {
		return err
	}
	if err := c.trySuspect(ctx); err != nil {
		return err
	}
	return c.write(ctx)
}

// isMine reports whether this process is to dispatch the job.
func (c *change) isMine(ctx context.Context) (mine bool, err error) {
	if c.ledger.role != Server || c.job.Attendant == 0 {
		return c.ledger.role == Server || c.job.Attendant == c.ledger.process, nil
	}
	err = c.tx.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock($1)`, c.job.Attendant).Scan(&mine)
	return mine, err
}

// room returns how many tasks the job may lease now. Counting each as a page to come is what
// makes max_pages exact, whatever the number of workers.
func (c *change) room() int {
	switch j := &c.job; {
	case !j.Status.Active() || j.failing() || j.ScheduledAt != nil && j.ScheduledAt.After(c.now()):
		return 0
	case j.MaxPages == 0:
		return j.Outage.limit(int(min(c.allowance, maxBatch)))
	default:
		return j.Outage.limit(int(min(j.MaxPages-j.Pages-j.LeasedTasks, c.allowance, maxBatch)))
	}
}

// forecast fills in when the job next needs its dispatcher.
func (c *change) forecast(ctx context.Context, visit *Visit, mine bool) error {
	if err := c.write(ctx); err != nil {
		return err
	}
	recheck, err := c.explainIdleness(ctx)
	if err != nil {
		return err
	}
	if err := c.send(ctx); err != nil {
		return err
	}
	probing, err := c.probing(ctx)
	if err != nil {
		return err
	}
	var functions, fleet, retry *time.Time
	err = c.tx.QueryRow(ctx, `
		SELECT (SELECT min(due_at) FROM lanes WHERE job = $1 AND NOT browser AND due_at IS NOT NULL),
		       (SELECT min(due_at) FROM lanes WHERE job = $1 AND browser AND due_at IS NOT NULL),
		       (SELECT min(due_at) FROM delays WHERE job = $1 AND due_at < $2)`, c.job.Num, whenPaid).Scan(&functions, &fleet, &retry)
	if err != nil {
		return err
	}
	again := func(at time.Time) {
		if local := time.Now().Add(at.Sub(c.now())); visit.Again.IsZero() || local.Before(visit.Again) {
			visit.Again = local
		}
	}
	j := &c.job
	if j.closing() && j.OpenTasks > j.LeasedTasks {
		visit.Sweeping = true
		again(c.now())
	}
	if j.WaitingReason == moreQuota && mine {
		again(startOfDay(c.now()).Add(day))
	}
	if c.unpaid && mine {
		again(c.now().Add(spend.Recheck))
	}
	if probing && j.LeasedTasks == 1 { // the probe's claim will be announced
		var expiry time.Time
		if err := c.tx.QueryRow(ctx, `SELECT min(expires_at) FROM leases WHERE job = $1`, j.Num).Scan(&expiry); err != nil {
			return err
		}
		again(expiry)
	} else if j.LeasedTasks > 0 || !mine && c.ledger.role == Server && j.Status != outcome.StatusPaused {
		again(c.now().Add(watch))
	}
	if j.InputUntil != nil && !c.plan.Config.Resumable() {
		again(*j.InputUntil)
	}
	if j.ScheduledAt != nil && j.ScheduledAt.After(c.now()) {
		again(*j.ScheduledAt)
	}
	if mine && j.Status.Active() && !j.closing() && j.OpenTasks > 0 && j.Outage.Suspected() {
		again(j.Outage.NextRound)
	}
	if !mine || c.room() <= 0 {
		return nil
	}
	if !recheck.IsZero() {
		again(recheck)
	}
	if retry != nil {
		again(*retry)
	}
	expect := func(topic queue.Topic, due time.Time) {
		if wake := due.Add(-lead / 2); wake.After(c.now()) {
			again(wake)
		} else {
			visit.Hungry = append(visit.Hungry, topic)
		}
	}
	if functions != nil {
		expect(queue.Functions, *functions)
	}
	if fleet != nil && !probing {
		expect(queue.Fleet, *fleet)
	}
	return nil
}
