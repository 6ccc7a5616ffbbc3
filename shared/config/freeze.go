package config

import (
	"cmp"
	"time"

	"github.com/trawl/trawl/shared/fault"
)

// Run is what one job adds to a workflow.
type Run struct {
	// BaseURL is the website's, and overrides the config's own.
	BaseURL, SeedURL    string
	Variables, Metadata map[string]any
	// Global is JSON that overrides keys of global_config.
	Global string
	// Method, if set, takes the place of the config's; a re-extraction gives its parent's, which
	// only stands in for none. Browser and Gates are JSON that overrides keys of those blocks.
	Method, Browser, Gates string
	AllowProvider          bool
	// Markdown asks for that even if the config does not.
	Markdown bool
	// MaxPages is 0 to leave the limit as it is.
	MaxPages int64
	// Reuse lets pages that were scraped within dedup_ttl stand without a request.
	Force, Reuse bool
	// Gap, if set, is the shortest gap of the seed schedule that makes this run.
	Gap  time.Duration
	Mode Mode
}

const defaultDedupTTL = 14 * 24 * time.Hour

// Job freezes a valid workflow for one run, and adds to faults what is wrong with that run. With no
// steps the job is a spider, or a list whose URLs the caller takes from w.URLs. w is not changed.
func (w *Workflow) Job(run Run, faults *fault.List) Job {
	job := w.fetchingFor(run, faults)
	job.BaseURL = job.standardURL(faults, "base_url", cmp.Or(run.BaseURL, w.BaseURL))
	job.SeedURL = job.standardURL(faults, "seed_url", run.SeedURL)
	switch {
	case len(w.Steps) > 0:
		if run.Reuse && !run.Force {
			job.ReuseWithin = w.dedupTTL(run.Gap)
		}
	case len(w.URLs) == 0:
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
	job.Global, job.Dedup, job.Documents, job.Markdown = w.Global, w.Dedup, w.Documents, w.Markdown || run.Markdown
	job.Extractor, job.Discovery, job.Budget = w.Extractor, w.Discovery.frozen(cmp.Or(run.Method, w.Method)), w.Budget
	job.Variables, job.JobVariables, job.Metadata = w.Variables, run.Variables, run.Metadata
	job.MaxPages, job.Force, job.Mode = cmp.Or(run.MaxPages, job.MaxPages), run.Force, run.Mode
	checkStorable(run.Variables, "variables", faults)
	checkStorable(run.Metadata, "metadata", faults)
	if run.Global != "" {
		Decode(run.Global, &job.Global, "global_config", faults)
	}
	job.Validate(faults)
	return *job
}

// fetchingFor is fetching with a run's overrides.
func (w *Workflow) fetchingFor(run Run, faults *fault.List) *Job {
	job := w.fetching()
	switch {
	case run.Method == "" || run.Method == w.Method:
	case run.Mode == ModeReextract:
		job.Method = cmp.Or(w.Method, run.Method)
	default:
		// A step may have keys that the new method has no use for.
		job.Method = run.Method
		validateDefault(w.Steps, run.Method, faults)
		validateSteps(withMethods(w.Steps, run.Method), faults)
	}
	job.Override(run.Browser, run.Gates, faults)
	job.AllowProvider = run.AllowProvider || w.AllowProvider && job.Uses(MethodAuto)
	return job
}

// spider returns the spider that starts from the job's seed, else from its own seeds, else from
// the job's base URL.
func (o *SpiderOptions) spider(job *Job, faults *fault.List) *Spider {
	spider := NewSpider().Spider
	for i, raw := range o.SeedURLs {
		spider.SeedURLs = append(spider.SeedURLs, job.requiredURL(faults, fault.Index("seed_urls", i), raw))
	}
	if job.SeedURL != "" || len(o.SeedURLs) == 0 && job.BaseURL != "" {
		spider.SeedURLs = []string{cmp.Or(job.SeedURL, job.BaseURL)}
	}
	spider.MaxDepth, spider.Include, spider.Exclude = o.MaxDepth, o.Include, o.Exclude
	spider.Subtree, spider.AllowedHosts = o.Subtree, o.AllowedHosts
	spider.Strategy, spider.Query = cmp.Or(o.Strategy, spider.Strategy), o.Query
	// Under a depth limit, a sitemap would bring in the whole site as if it were one link away.
	spider.Sitemaps = *cmp.Or(o.Sitemaps, new(o.MaxDepth == nil))
	return spider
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
