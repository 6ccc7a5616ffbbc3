package config

import "slices"

// Budget bounds what is paid to providers, in US dollars. A limit that is left out is none.
type Budget struct {
	// PerJob counts the job's calls, and those of the searches and jobs that it starts.
	PerJob *float64 `json:"per_job_usd,omitempty" range:"0 1000000"`
	// PerDay counts all of the tenant's calls on a UTC day.
	PerDay *float64 `json:"per_day_usd,omitempty" range:"0 1000000"`
}

// Pays reports whether the job can make a paid call.
func (j *Job) Pays() bool {
	return j.AllowProvider || j.Extractor != nil || j.Discovery != nil ||
		slices.ContainsFunc(j.Steps, func(step Step) bool { return step.Extractor != nil })
}
