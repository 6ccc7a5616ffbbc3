package ledger

import "time"

// Step is how one of a job's steps is going. A spider or a list has one.
type Step struct {
	Name string `json:"name"`
	// StartedAt is when its first URL was found, moved on by any pause since.
	StartedAt *time.Time `json:"started_at,omitempty"`
	Fill
	Commonest Majority `json:"commonest,omitzero"`
}

func (f *Fill) add(more Fill) {
	f.Items += more.Items
	f.addUnconverted(more.Unconverted)
	for field, n := range more.Filled {
		if f.Filled == nil {
			f.Filled = map[string]int64{}
		}
		f.Filled[field] += n
	}
}

// deadline returns when a step's time is up, by this process's clock, or zero if it has no timeout.
func (j *Job) deadline(plan *Plan, step int) time.Time {
	if len(plan.Config.Steps) == 0 || plan.Config.Steps[step].Timeout == 0 {
		return time.Time{}
	}
	end := later(*j.Steps[step].StartedAt, *j.StartedAt).Add(plan.Config.Steps[step].Timeout.Duration())
	// A small gap is the time since Postgres's clock was read. To add it would give each batch a
	// deadline of its own, and a later one would take the place at the host that an earlier one frees.
	if gap := time.Since(j.Now); gap.Abs() > time.Second {
		return end.Add(gap)
	}
	return end
}
