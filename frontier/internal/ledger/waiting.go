package ledger

// waitFor tells the job's users, once, that some of its work cannot go on without what. That is the
// end of a sentence, and names the way out. Any change of the job's status ends the wait.
func (c *change) waitFor(what string) {
	if c.job.WaitingFor != what {
		c.job.WaitingFor = what
		c.log(levelWarning, "The job is waiting for %s", what)
	}
}

// stopWaitingFor leaves a wait for anything else as it is.
func (c *change) stopWaitingFor(what string) {
	if c.job.WaitingFor == what {
		c.job.WaitingFor = ""
		c.log(levelInfo, "The job is no longer waiting")
	}
}
