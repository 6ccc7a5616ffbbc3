package config

import (
	"cmp"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/weburl"
)

// Target is what a request asks for that names its pages itself: a spider from its seeds, a list of URLs, or one page.
// Like Options, it is set from the API's fields by name.
type Target struct {
	SpiderOptions
	URLs []string `json:"urls"`
	// InputOpen says that more of the list is to come.
	InputOpen bool `json:"input_open"`
	// Source and Bulk are as in Job.
	Source *Source
	Bulk   string
	// Page is the URL of the one page to fetch, while the caller waits.
	Page *string
	// Workflow, if set, is the config for those pages. The target takes the place of its seeds or its urls.
	Workflow *Workflow
}

// Job freezes the workflow that the target stands for, and returns the job with its first URLs.
func (t *Target) Job(run Run, faults *fault.List) (Job, []string) {
	w := cmp.Or(t.Workflow, newWorkflow())
	switch {
	case t.Page != nil:
		return pageJob(w, *t.Page, run, faults)
	case len(t.SeedURLs) == 0:
		return t.listJob(w.AsList(), run, faults)
	case len(t.URLs) > 0 || t.InputOpen:
		faults.Add("seed_urls", "a job is a spider (seed_urls) or a list (urls, input_open), not both")
	}
	if t.Workflow == nil {
		w.Spider = &t.SpiderOptions
	} else {
		allowOnly(faults, t.SpiderOptions, "cannot stand beside a config; say it in the config's spider", "seed_urls", "max_pages", "follow_redirects")
		w = w.AsSpider(t.SeedURLs)
	}
	job := w.Job(run, faults)
	return job, job.Spider.SeedURLs
}

func (t *Target) listJob(w *Workflow, run Run, faults *fault.List) (Job, []string) {
	if len(t.URLs) == 0 && !t.InputOpen && t.Source == nil {
		faults.Add("seed_urls", "give at least one URL: in seed_urls to spider its site, or in urls to fetch just those")
	} else {
		allowOnly(faults, t.SpiderOptions, "is for spiders; a URL list follows no links", "max_pages", "follow_redirects")
	}
	job := w.Job(run, faults)
	w.URLs = make([]string, len(t.URLs))
	for i, raw := range t.URLs {
		w.URLs[i] = job.requiredURL(faults, fault.Index("urls", i), raw)
	}
	job.Source, job.Bulk = t.Source, t.Bulk
	if t.Source != nil {
		job.Bulk = t.Source.bulk()
	}
	if !t.InputOpen {
		job.BaseURL = cmp.Or(job.BaseURL, soleOrigin(w.URLs))
	}
	return job, w.URLs
}

func pageJob(w *Workflow, raw string, run Run, faults *fault.List) (Job, []string) {
	w.URLs, run.Force = []string{raw}, true
	w.Global.Retry.MaxAttempts = 1 // whether to try again is for the caller, who is waiting
	job := w.Job(run, faults)
	if job.SeedURL = job.standardURL(faults, "url", raw); raw == "" {
		faults.Add("url", "give the URL of the page to fetch")
	}
	urls := []string{job.SeedURL}
	job.BaseURL = soleOrigin(urls)
	return job, urls
}

// soleOrigin returns the origin that all the URLs are on, if there is one. Only then is it plain
// whom a list's credentials and headers are for.
func soleOrigin(urls []string) (origin string) {
	for _, raw := range urls {
		u, err := weburl.Parse(raw)
		if err != nil || origin != "" && u.Origin() != origin {
			return ""
		}
		origin = u.Origin()
	}
	return origin
}
