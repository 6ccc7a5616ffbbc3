// Package config describes what a job is to do. A job's config is validated once, frozen into its
// row as JSON, and read back by every later release, so keys are only ever added.
package config

import "github.com/trawl/trawl/shared/fault"

// Job is the frozen config of one job.
type Job struct {
	// Method is how pages are fetched.
	Method string `json:"method"`
	// MaxPages is the most records to store; 0 is no limit.
	MaxPages        int64 `json:"max_pages"`
	FollowRedirects bool  `json:"follow_redirects"`
	// Spider is nil for a URL list.
	Spider *Spider `json:"spider,omitempty"`
	Global Global  `json:"global_config"`
}

// MethodHTTP fetches pages with plain HTTP requests.
const MethodHTTP = "http"

// NewList returns the config of a URL list, with every default.
func NewList() Job {
	return Job{Method: MethodHTTP, FollowRedirects: true, Global: defaultGlobal()}
}

// NewSpider returns the config of a spider, with every default.
func NewSpider(seedURLs ...string) Job {
	job := NewList()
	job.MaxPages = 100_000
	job.Spider = &Spider{SeedURLs: seedURLs, Strategy: BreadthFirst, Sitemaps: true}
	return job
}

// Type returns the job_type of a job with this config.
func (j *Job) Type() string {
	if j.Spider != nil {
		return "spider"
	}
	return "url_list"
}

// Validate adds to faults whatever is wrong with the config.
func (j *Job) Validate(faults *fault.List) {
	if j.Method != MethodHTTP {
		faults.Add("method", "%q is not available; this version fetches with %q", j.Method, MethodHTTP)
	}
	if j.MaxPages < 0 {
		faults.Add("max_pages", "must be 1 or more, or 0 for no limit, not %d", j.MaxPages)
	}
	if j.Spider != nil {
		j.Spider.validate(faults)
	}
	j.Global.validate(faults)
}
