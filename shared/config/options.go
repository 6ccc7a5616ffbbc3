package config

import (
	"cmp"

	"github.com/trawl/trawl/shared/fault"
)

// Options are what a request for a job may say over its config. This is their one declaration: an API
// field or a flag sets the option that has its name. Schedules store them, so keys are only ever added.
type Options struct {
	// Method takes the place of the config's. A re-extraction gives its parent's, which only stands in for none.
	Method string `json:"method,omitempty"`
	// These are JSON that overrides keys of the config's blocks.
	Browser string `json:"browser,omitempty"`
	Gates   string `json:"gates,omitempty"`
	Global  string `json:"global_config,omitempty"`
	// These take the place of the config's, unless they are nil.
	MaxPages        *int64 `json:"max_pages,omitempty"`
	FollowRedirects *bool  `json:"follow_redirects,omitempty"`
	// These turn on what the config may have left off.
	AllowProvider bool `json:"allow_provider,omitempty"`
	Documents     bool `json:"documents,omitempty"`
	Markdown      bool `json:"markdown,omitempty"`
	// Each key of ContentChoice that is given takes the place of the config's.
	ContentChoice
	// Force reuses no page, and makes no conditional request.
	Force bool `json:"force,omitempty"`
}

// Validate adds to faults what is wrong with the options, whatever config they are for.
func (o *Options) Validate(faults *fault.List) {
	if o.MaxPages != nil && *o.MaxPages < 1 {
		faults.Add("max_pages", "must be 1 or more, not %d", *o.MaxPages)
	}
	o.CheckSelectors(faults)
}

// apply lays the options over a job, all but Method, which decides how the job's URLs are read and so comes first.
func (o *Options) apply(job *Job, faults *fault.List) {
	o.Validate(faults)
	override := func(text string, block any, path string) {
		if text != "" {
			Decode(text, block, path, faults)
		}
	}
	override(o.Browser, &job.Browser, "browser")
	override(o.Gates, &job.Gates, "gates")
	override(o.Global, &job.Global, "global_config")
	if o.MaxPages != nil {
		job.MaxPages = max(*o.MaxPages, 1)
	}
	if len(job.Steps) == 0 {
		job.Documents = o.Documents || job.Documents
	} else if o.Documents && job.Mode != ModeReextract { // whose options were for its parent's config
		faults.Add("documents", "%s", documentsInSteps)
	}
	job.FollowRedirects = *cmp.Or(o.FollowRedirects, &job.FollowRedirects)
	job.AllowProvider = o.AllowProvider || job.AllowProvider && job.Uses(MethodAuto)
	job.Markdown = o.Markdown || job.Markdown
	job.Content = o.Over(job.Content)
	job.Force = o.Force
}

// Options returns those that a re-extraction keeps of a frozen job. A new config decides for itself what a record holds.
func (j *Job) Options(newConfig bool) Options {
	o := Options{Method: j.Method, Markdown: j.Markdown && !newConfig, Documents: j.Documents && !newConfig}
	if j.MaxPages > 0 {
		o.MaxPages = &j.MaxPages
	}
	return o
}
