package ledger

import "time"

// Wait names what some of a running job's work cannot go on without. It is stored, and public.
type Wait string

const (
	// aFleet is waited for once a job's tickets for the fleet go unanswered. The job then keeps one
	// lease of one task out, its probe, whose ticket stays in the queue for the first fleet to start.
	aFleet     Wait = "fleet"
	moreQuota  Wait = "quota"
	itsSource  Wait = "source"
	moreBudget Wait = "budget"
	anOutage   Wait = "outage"
	// A job with nothing under way waits for its next turn: after a host's rest, at its rate, or to retry.
	aRest   Wait = "host"
	itsRate Wait = "rate"
	aRetry  Wait = "retry"
)

func (w Wait) forTurn() bool { return w == aRest || w == itsRate || w == aRetry }

// GivesWay reports whether any other wait is to be shown in its place, since this one ends by itself.
func (w Wait) GivesWay() bool { return w == "" || w == anOutage || w.forTurn() }

// waitTexts ends the sentence "The job is waiting for", and names the way out.
var waitTexts = map[Wait]string{
	aFleet:     "a browser fleet; start `trawl fleet`",
	moreQuota:  "its tenant's daily URL quota, which is used up; it goes on at 00:00 UTC, or when the quota is raised",
	itsSource:  "its source: ",
	moreBudget: "more budget: ",
}

// waitFor tells the job's users of a wait, once. Any change of the job's status ends it.
func (c *change) waitFor(what Wait, detail string) {
	if text := waitTexts[what] + detail; c.job.WaitingFor != text {
		c.job.WaitingReason, c.job.WaitingFor = what, text
		c.log(levelWarning, "The job is waiting for %s", text)
	}
}

// showWait is waitFor for a wait that gives way. Its text changes too often to be logged.
func (c *change) showWait(what Wait, text string) {
	if j, text := &c.job, clip(text); j.WaitingReason.GivesWay() && j.WaitingFor != text {
		j.WaitingReason, j.WaitingFor, c.announce = what, text, true
	}
}

// stopWaitingFor leaves a wait for anything else as it is.
func (c *change) stopWaitingFor(what Wait) {
	if c.job.WaitingReason == what {
		c.job.dropWait(what)
		c.log(levelInfo, "The job is no longer waiting")
	}
}

// dropWait is stopWaitingFor with no word in the log.
func (j *Job) dropWait(what Wait) {
	if j.WaitingReason == what {
		j.WaitingReason, j.WaitingFor = "", ""
	}
}

// clock writes a time that is less than a day away.
func clock(t time.Time) string {
	return t.UTC().Format("15:04:05 UTC")
}
