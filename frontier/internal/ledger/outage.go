package ledger

// While everything fails at once, a job tries only a few URLs at a time, and none fails for good.
// One that has used up its attempts is set aside among the delays until a site answers again. So,
// once, is any URL whose origin could not be reached: it gets a last try before the job ends.

import (
	"context"
	"fmt"
	"time"

	"github.com/trawl/trawl/frontier/internal/outage"
	"github.com/trawl/trawl/frontier/internal/rank"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
)

// asideFor is the longest that a URL waits for its last try, so that a long job shows its failures.
const asideFor = time.Hour

// Outage is a job's column of that name.
type Outage struct {
	outage.State
	// AsideUntil is the due time that marks the delays of the URLs that are set aside.
	AsideUntil time.Time `json:"aside_until,omitzero"`
	// RetriedAt is when some were last brought back. Workers then forget which origins were down.
	RetriedAt time.Time `json:"retried_at,omitzero"`
}

// outlastsOutages is false for a job that wants no retries, has a caller waiting, or is out of time.
func (c *change) outlastsOutages() bool {
	return c.plan.Config.Global.Retry.MaxAttempts > 1 && c.job.Mode != config.ModePreview && c.job.Tally.For(outcome.StepTimeout) == 0
}

// observeContact comes before a commit's results are settled.
func (c *change) observeContact(contact outage.Contact) {
	o := &c.job.Outage
	since := o.Since
	if o.Observe(contact, time.Since(c.now())) {
		c.job.dropWait(anOutage)
		c.log(levelInfo, "Requests are answered again, after %s", c.now().Sub(since).Round(time.Second))
		c.bringBackAll()
	}
}

// setAside keeps open a task whose last attempt has failed, if it is to have another.
func (c *change) setAside(t *task, r *Result, batch *Batch) bool {
	o := &c.job.Outage
	if !c.outlastsOutages() || c.plan.Config.Retry(t.Step).MaxAttempts == 1 {
		return false
	}
	// With no network, some resolvers say that no name exists.
	mayPass := r.OriginDown || r.Retry || r.Reason == outcome.DNSError
	inOutage := o.Suspected() || !batch.retriedAt.Equal(o.RetriedAt)
	lastTry := r.OriginDown && t.Rank != rank.LastTry && !o.AnsweredAt.IsZero()
	if !lastTry && (!inOutage || !mayPass) {
		return false
	}
	if !o.AsideUntil.After(c.now()) {
		o.AsideUntil = c.now().Add(asideFor)
	}
	t.Rank = rank.LastTry
	c.setState(t, outcome.Open, r.Reason, r.Detail)
	c.postpone(t, o.AsideUntil)
	c.noteFailure(t, r.Scene)
	c.logTask(t, levelWarning, "Attempt %d failed for %s: %s; it is set aside for another", t.Attempts, t.URL, t.Detail)
	return true
}

// noteUnreached marks the job incomplete for a failure whose reason does not tell that it may pass.
func (c *change) noteUnreached(t *task, r *Result) {
	passing := r.OriginDown || r.Reason == outcome.DNSError && c.job.Outage.Outlasted() || r.Reason == outcome.TLSError && r.Retry
	if passing && !c.plan.Config.Optional(t.Step) {
		c.job.noteFault("%s could not be read: %s", t.URL, t.Detail)
	}
}

// tendOutage starts a round of probes when one is due, and the last tries when nothing else is left.
func (c *change) tendOutage(ctx context.Context) error {
	j, o := &c.job, &c.job.Outage
	if !j.Status.Active() || j.OpenTasks == 0 {
		return nil
	}
	waited := o.Waiting
	if !c.outlastsOutages() {
		if o.Silence = (outage.Silence{}); waited {
			c.markIncomplete("a step ran out of time during an outage")
		}
	} else if o.Advance(c.now()) && o.Waiting {
		c.startRound(!waited)
	}
	if waited && !o.Waiting {
		j.dropWait(anOutage)
		c.log(levelWarning, "Nothing answers yet, and the job waits no longer")
	}
	if o.Suspected() || o.AsideUntil.IsZero() || j.LeasedTasks > 0 {
		return nil
	}
	var busy bool
	err := c.tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM queue WHERE job = $1) OR EXISTS (SELECT FROM delays WHERE job = $1 AND due_at < $2)`,
		j.Num, o.AsideUntil).Scan(&busy)
	if err == nil && !busy {
		c.bringBackAll()
	}
	return err
}

// startRound says why the job waits, and brings back a few of the URLs that are set aside. They are
// drawn at random from the latest, lest the same dead ones be tried each time.
func (c *change) startRound(first bool) {
	o := &c.job.Outage
	silence := fmt.Sprintf("nothing has answered since %s (%s)", clock(o.Since), o.Cause)
	if first {
		c.log(levelWarning, "The job is waiting for an outage to end, for at most %.0f minutes: %s", outage.MaxPatience.Minutes(), silence)
	}
	c.showWait(anOutage, fmt.Sprintf("an outage to end: %s; it tries again at %s", silence, clock(o.NextRound)))
	o.RetriedAt, c.announce = c.now(), true
	c.statements.Queue(`
		UPDATE delays SET due_at = $3 WHERE ctid = ANY(ARRAY(
			SELECT id FROM (SELECT ctid AS id FROM delays WHERE job = $1 AND due_at = $2 ORDER BY task DESC LIMIT 1000) latest
			ORDER BY random() LIMIT $4))`, c.job.Num, o.AsideUntil, c.now(), outage.Probes)
}

func (c *change) bringBackAll() {
	o := &c.job.Outage
	c.statements.Queue(`UPDATE delays SET due_at = $3 WHERE job = $1 AND due_at = $2`, c.job.Num, o.AsideUntil, c.now())
	o.AsideUntil, o.RetriedAt, c.announce = time.Time{}, c.now(), true
}

// limit returns how many of n tasks an outage lets the job lease.
func (o *Outage) limit(n int) int {
	if o.Waiting {
		return min(n, o.Probes)
	}
	return n
}

func (o *Outage) countLeased(n int) {
	o.Probes = max(o.Probes-n, 0)
}
