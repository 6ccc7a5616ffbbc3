package outcome

// Status is where a job stands.
type Status string

// The statuses of a job.
const (
	StatusPending    Status = "pending"
	StatusRunning    Status = "running"
	StatusPaused     Status = "paused"
	StatusCancelling Status = "cancelling"
	StatusCancelled  Status = "cancelled"
	StatusCompleted  Status = "completed"
	StatusFailed     Status = "failed"
)

// Active reports whether a job in this status may make requests.
func (s Status) Active() bool {
	return s == StatusPending || s == StatusRunning
}

// Final reports whether the job has ended.
func (s Status) Final() bool {
	return s == StatusCancelled || s == StatusCompleted || s == StatusFailed
}

// Stop says why a job ended.
type Stop string

// The reasons for a job to end.
const (
	StopExhausted   Stop = "exhausted"
	StopMaxPages    Stop = "max_pages"
	StopMaxDepth    Stop = "max_depth"
	StopStepTimeout Stop = "step_timeout"
	StopInputBroken Stop = "input_broken"
	StopCancelled   Stop = "cancelled"
)

// Change says how a record compares with the last one of the same page or item.
type Change string

// Only a comparison of two runs finds a page ChangeGone. ChangeUnchecked is for a page that this
// run did not see: its record was reused, or stands in for a page that failed.
const (
	ChangeNew       Change = "new"
	ChangeChanged   Change = "changed"
	ChangeUnchanged Change = "unchanged"
	ChangeUnchecked Change = "unchecked"
	ChangeGone      Change = "gone"
)
