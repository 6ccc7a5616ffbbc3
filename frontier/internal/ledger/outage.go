package ledger

// While everything fails at once, a job tries only a few URLs at a time, and none fails for good.
// One that has used up its attempts is set aside among the delays until a site answers again. So,
// once, is any URL whose origin could not be reached: it gets a last try before the job ends.

import (
	"context"
	"fmt"
	"time"

	"github.com/trawl/trawl/frontier/internal/outage"
	"github.com/trawl/trawl/frontier/internal/pg"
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

// outageWait sets URLs aside while nothing answers, and brings them back.
type outageWait struct{ *jobRows }

// outlastsOutages is false for a job that wants no retries, has a caller waiting, or is out of time.
func (ow *outageWait) outlastsOutages() bool {
	return ow.plan.Config.Global.Retry.MaxAttempts > 1 && ow.job.Mode != config.ModePreview && ow.job.Tally.For(outcome.StepTimeout) == 0
}

// observeContact comes before a commit's results are settled.
func (ow *outageWait) observeContact(contact outage.Contact) {
	o := &ow.job.Outage
	since := o.Since
	if o.Observe(contact, time.Since(ow.now())) {
		ow.job.dropWait(anOutage)
		ow.log.infof("Requests are answered again, after %s", ow.now().Sub(since).Round(time.Second))
		ow.bringBackAll()
	}
}

// setAside keeps open a task whose last attempt has failed, if it is to have another.
func (ow *outageWait) setAside(t *task, r *Result, batch *Batch) bool {
	o := &ow.job.Outage
	if !ow.outlastsOutages() || ow.plan.Config.Retry(t.Step).MaxAttempts == 1 {
		return false
	}
	// With no network, some resolvers say that no name exists.
	mayPass := r.OriginDown || r.Retry || r.Reason == outcome.DNSError
	inOutage := o.Suspected() || !batch.retriedAt.Equal(o.RetriedAt)
	lastTry := r.OriginDown && t.Rank != rank.LastTry && !o.AnsweredAt.IsZero()
	if !lastTry && (!inOutage || !mayPass) {
		return false
	}
	if !o.AsideUntil.After(ow.now()) {
		o.AsideUntil = ow.now().Add(asideFor)
	}
	t.Rank = rank.LastTry
	ow.tasks.setState(t, outcome.Open, r.Reason, r.Detail)
	ow.lanes.postpone(t, o.AsideUntil)
	ow.outcomes.noteFailure(t, r.Scene)
	ow.log.taskf(t, levelWarning, "Attempt %d failed for %s: %s; it is set aside for another", t.Attempts, t.URL, t.Detail)
	return true
}

// tendOutage starts a round of probes when one is due, and the last tries when nothing else is left.
func (ow *outageWait) tendOutage(ctx context.Context) error {
	j, o := &ow.job, &ow.job.Outage
	if !j.Status.Active() || j.OpenTasks == 0 {
		return nil
	}
	waited := o.Waiting
	if !ow.outlastsOutages() {
		if o.Silence = (outage.Silence{}); waited {
			ow.markIncomplete("a step ran out of time during an outage")
		}
	} else if o.Advance(ow.now()) && o.Waiting {
		ow.startRound(!waited)
	}
	if waited && !o.Waiting {
		j.dropWait(anOutage)
		ow.log.warnf("Nothing answers yet, and the job waits no longer")
	}
	if o.Suspected() || o.AsideUntil.IsZero() || j.LeasedTasks > 0 {
		return nil
	}
	busy, err := pg.Value[bool](ctx, ow.tx, `SELECT EXISTS (SELECT FROM queue WHERE job = $1) OR EXISTS (SELECT FROM delays WHERE job = $1 AND due_at < $2)`,
		j.Num, o.AsideUntil)
	if err == nil && !busy {
		ow.bringBackAll()
	}
	return err
}

// startRound says why the job waits, and brings back a few of the URLs that are set aside. They are
// drawn at random from the latest, lest the same dead ones be tried each time.
func (ow *outageWait) startRound(first bool) {
	o := &ow.job.Outage
	silence := fmt.Sprintf("nothing has answered since %s (%s)", clock(o.Since), o.Cause)
	if first {
		ow.log.warnf("The job is waiting for an outage to end, for at most %.0f minutes: %s", outage.MaxPatience.Minutes(), silence)
	}
	ow.showWait(anOutage, fmt.Sprintf("an outage to end: %s; it tries again at %s", silence, clock(o.NextRound)))
	o.RetriedAt, ow.announce = ow.now(), true
	ow.statements.Queue(`
		UPDATE delays SET due_at = $3 WHERE ctid = ANY(ARRAY(
			SELECT id FROM (SELECT ctid AS id FROM delays WHERE job = $1 AND due_at = $2 ORDER BY task DESC LIMIT 1000) latest
			ORDER BY random() LIMIT $4))`, ow.job.Num, o.AsideUntil, ow.now(), outage.Probes)
}

func (ow *outageWait) bringBackAll() {
	o := &ow.job.Outage
	ow.statements.Queue(`UPDATE delays SET due_at = $3 WHERE job = $1 AND due_at = $2`, ow.job.Num, o.AsideUntil, ow.now())
	o.AsideUntil, o.RetriedAt, ow.announce = time.Time{}, ow.now(), true
}
