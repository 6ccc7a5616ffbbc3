package config

import (
	"slices"
	"strings"
)

// Source returns the name of the step that this one takes its URLs from, or "".
func (s *Step) Source() string {
	name, _, _ := strings.Cut(s.InputFrom, ".")
	return name
}

// ListsItems reports whether each of the step's pages holds any number of items, not just one.
func (s *Step) ListsItems() bool {
	r := s.Config.Response
	return s.Type == StepCrawl || r != nil && r.Format == FormatCSV || s.hasItemSelector()
}

// Pages reports whether the step goes on from a page to the next.
func (s *Step) Pages() bool {
	p := s.Config.Pagination
	return p != nil && p.Type != "" && (p.Enabled == nil || *p.Enabled)
}

// StepNames returns the name of each step. A spider or a list has one, named for its type.
func (j *Job) StepNames() []string {
	if len(j.Steps) == 0 {
		return []string{j.Type()}
	}
	names := make([]string, len(j.Steps))
	for i, step := range j.Steps {
		names[i] = step.Name
	}
	return names
}

// Final reports whether a step yields records.
func (j *Job) Final(step int) bool {
	return !slices.ContainsFunc(j.Steps, func(s Step) bool { return s.Source() == j.Steps[step].Name })
}

// Optional reports whether a step's failures leave the job as it is.
func (j *Job) Optional(step int) bool {
	return len(j.Steps) > 0 && j.Steps[step].Optional
}

// Leads reports whether a page of this step stands for more than its own record, so that the job
// is incomplete without it.
func (j *Job) Leads(step int) bool {
	if len(j.Steps) == 0 {
		return false
	}
	s := &j.Steps[step]
	// Whether a data_path gives a list is known only from the answer.
	mayList := s.Config.Response != nil && s.Config.Response.DataPath != ""
	return !j.Final(step) || s.ListsItems() || s.Pages() || mayList
}

// Retry returns the retry policy of a step.
func (j *Job) Retry(step int) Retry {
	retry := j.Global.Retry
	if len(j.Steps) > 0 {
		if own := j.Steps[step].Config.ErrorHandling; own != nil && own.MaxRetries != nil {
			retry.MaxAttempts = 1 + *own.MaxRetries
		}
	}
	return retry
}
