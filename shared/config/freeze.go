package config

import (
	"cmp"
	"maps"
	"time"

	"github.com/trawl/trawl/shared/fault"
)

// Run is what one job adds to a workflow.
type Run struct {
	Options
	// BaseURL is the website's, and overrides the config's own.
	BaseURL, SeedURL    string
	Variables, Metadata map[string]any
	// Reuse lets pages that were scraped within dedup_ttl stand without a request.
	Reuse bool
	// Gap, if set, is the shortest gap of the seed schedule that makes this run.
	Gap  time.Duration
	Mode Mode
}

const defaultDedupTTL = 14 * 24 * time.Hour

// Job is where every job gets its config. It freezes a valid workflow for one run, and adds to faults what is
// wrong with that run. Unless its steps start by themselves, the job is a spider or a list. w is not changed.
func (w *Workflow) Job(run Run, faults *fault.List) Job {
	w = w.withNumbers(run, faults)
	job := w.fetchingFor(run, faults)
	job.BaseURL = job.standardURL(faults, "base_url", cmp.Or(run.BaseURL, w.BaseURL))
	job.SeedURL = job.standardURL(faults, "seed_url", run.SeedURL)
	switch {
	case len(w.Steps) > 0 && !w.matches():
		if run.Reuse && !run.Force {
			job.ReuseWithin = w.dedupTTL(run.Gap)
		}
	case w.HasSpider():
		options := cmp.Or(w.Spider, &SpiderOptions{})
		job.Spider = options.spider(job, faults)
		job.MaxPages = *cmp.Or(options.MaxPages, new(NewSpider().MaxPages))
		job.FollowRedirects = *cmp.Or(options.FollowRedirects, &job.FollowRedirects)
		if len(job.Spider.SeedURLs) == 0 {
			faults.Add("base_url", "there is nothing to crawl; give base_url, a seed URL, urls or steps")
		}
	case job.SeedURL != "":
		faults.Add("seed_url", "a config with urls fetches exactly those, and takes no seed")
	}
	job.Global, job.Dedup, job.Documents, job.Markdown = w.Global, w.Dedup, w.Documents, w.Markdown
	job.Content, job.FieldOrder, job.Heal = w.ContentChoice, w.FieldOrder, w.Heal
	job.Extractor, job.Discovery, job.Budget = w.Extractor, w.Discovery.frozen(cmp.Or(run.Method, w.Method)), w.Budget
	job.Variables, job.JobVariables, job.Metadata, job.Mode = w.Variables, run.Variables, run.Metadata, run.Mode
	// Steps that have no seed start from the base URL. It is a variable of the config, which the job's
	// own outrank, and which has no part in the job's type or series.
	if len(w.Steps) > 0 && job.SeedURL == "" && job.BaseURL != "" {
		job.Variables = map[string]any{"seed_url": job.BaseURL}
		maps.Copy(job.Variables, w.Variables)
	}
	checkStorable(run.Variables, "variables", faults)
	checkStorable(run.Metadata, "metadata", faults)
	if w.matches() {
		w.validateMatching(faults) // the run may have made it a spider or a list
		job.Steps = withOnward(job.Steps)
	}
	run.apply(job, faults)
	job.shareBrowser()
	job.Validate(faults)
	return *job
}

// fetchingFor is fetching with a run's method.
func (w *Workflow) fetchingFor(run Run, faults *fault.List) *Job {
	job := w.fetching()
	switch {
	case run.Method == "" || run.Method == w.Method:
	case run.Mode == ModeReextract:
		job.Method = cmp.Or(w.Method, run.Method)
	default:
		// A step may have keys that the new method has no use for.
		job.Method = run.Method
		if !w.matches() {
			validateDefault(w.Steps, run.Method, faults)
		}
		validateSteps(withMethods(w.Steps, run.Method), faults)
	}
	return job
}

// dedupTTL is by default short enough that no scheduled run reuses the pages of the one before.
func (w *Workflow) dedupTTL(gap time.Duration) Seconds {
	if w.DedupTTL != nil {
		return Seconds(*w.DedupTTL)
	}
	ttl := defaultDedupTTL
	if gap > 0 {
		ttl = min(ttl, gap/2)
	}
	if w.Schedule.Recurring() {
		ttl = min(ttl, w.Schedule.Cadence().ShortestGap()/2)
	}
	return Seconds(ttl.Seconds())
}

// standardURL is requiredURL for a URL that may be left out.
func (j *Job) standardURL(faults *fault.List, path, raw string) string {
	if raw == "" {
		return ""
	}
	return j.requiredURL(faults, path, raw)
}

// requiredURL returns raw in its standard form, or as it is after a fault.
func (j *Job) requiredURL(faults *fault.List, path, raw string) string {
	u, err := j.ParseTyped(raw)
	if err != nil {
		faults.Add(path, "%v", err)
		return raw
	}
	return u.String()
}
