package ledger

// Wait names what some of a running job's work cannot go on without. It is stored, and public.
type Wait string

const (
	// aFleet is waited for once a job's tickets for the fleet go unanswered. The job then keeps one
	// lease of one task out, its probe, whose ticket stays in the queue for the first fleet to start.
	aFleet     Wait = "fleet"
	moreQuota  Wait = "quota"
	itsSource  Wait = "source"
	moreBudget Wait = "budget"
)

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

// stopWaitingFor leaves a wait for anything else as it is.
func (c *change) stopWaitingFor(what Wait) {
	if c.job.WaitingReason == what {
		c.job.WaitingReason, c.job.WaitingFor = "", ""
		c.log(levelInfo, "The job is no longer waiting")
	}
}
