package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/weburl"
)

// spiderFields are those of CreateJobRequest that a URL list would have no use for.
var spiderFields = []protoreflect.Name{"max_depth", "include", "exclude", "subtree", "allowed_hosts", "strategy", "query", "sitemaps"}

func readNewJob(req *trawlv1.CreateJobRequest, faults *fault.List) frontier.NewJob {
	job := frontier.NewJob{Priority: readPriority(req.Priority, defaultPriority, faults), Metadata: readMetadata(req.Metadata, faults)}
	if len(req.SeedUrls) > 0 {
		job.Config, job.Input = readSpider(req, faults)
	} else {
		job.Config, job.Input = readList(req, faults)
	}
	job.Config.Source = readSource(req, faults)
	job.Config.MaxPages = readMaxPages(req.MaxPages, job.Config.MaxPages, faults)
	job.Config.Documents, job.Config.Force, job.Config.Markdown = req.Documents, req.Force, req.Markdown
	if metadata, err := jsonvalue.Parse([]byte(job.Metadata)); err == nil && strings.Contains(req.GlobalConfig+req.Browser+req.Gates, "${") {
		job.Config.Metadata, _ = metadata.(map[string]any) // for ${metadata.KEY}
	}
	if req.FollowRedirects != nil {
		job.Config.FollowRedirects = *req.FollowRedirects
	}
	job.Config.AllowProvider = req.AllowProvider
	job.Config.Override(req.Browser, req.Gates, faults)
	if req.GlobalConfig != "" {
		config.Decode(req.GlobalConfig, &job.Config.Global, "global_config", faults)
	}
	job.Config.Validate(faults)
	return job
}

func readSpider(req *trawlv1.CreateJobRequest, faults *fault.List) (config.Job, frontier.Input) {
	if len(req.Urls) > 0 || req.InputOpen {
		faults.Add("seed_urls", "a job is a spider (seed_urls) or a list (urls, input_open), not both")
	}
	job := config.NewSpider()
	job.Method = cmp.Or(req.Method, job.Method)
	spider := job.Spider
	spider.SeedURLs = readURLs(&job, "seed_urls", req.SeedUrls, faults)
	spider.Include, spider.Exclude, spider.Subtree, spider.AllowedHosts = req.Include, req.Exclude, req.Subtree, req.AllowedHosts
	spider.Strategy, spider.Query = cmp.Or(req.Strategy, spider.Strategy), req.Query
	if req.MaxDepth != nil {
		// A sitemap would bring in the whole site as if it were one link away.
		spider.MaxDepth, spider.Sitemaps = new(int(*req.MaxDepth)), false
	}
	if req.Sitemaps != nil {
		spider.Sitemaps = *req.Sitemaps
	}
	return job, frontier.Input{URLs: spider.SeedURLs, End: frontier.InputComplete}
}

func readList(req *trawlv1.CreateJobRequest, faults *fault.List) (config.Job, frontier.Input) {
	job := config.NewList()
	job.Method = cmp.Or(req.Method, job.Method)
	input := frontier.Input{URLs: readURLs(&job, "urls", req.Urls, faults), End: frontier.InputComplete}
	if req.InputOpen || req.Source != nil {
		input.End = frontier.InputContinues
	} else if len(req.Urls) == 0 {
		faults.Add("seed_urls", "give at least one URL: in seed_urls to spider its site, or in urls to fetch just those")
		return job, input
	}
	m := req.ProtoReflect()
	for _, name := range spiderFields {
		if m.Has(m.Descriptor().Fields().ByName(name)) {
			faults.Add(string(name), "is for spiders; a URL list follows no links")
		}
	}
	if !req.InputOpen {
		job.BaseURL = soleOrigin(input.URLs)
	}
	return job, input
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

func readPriority(priority *int32, byDefault int, faults *fault.List) int {
	if priority == nil {
		return byDefault
	}
	if *priority < 0 || *priority > 10 {
		faults.Add("priority", "must be from 0 to 10, not %d", *priority)
	}
	return int(*priority)
}

func readMaxPages(maxPages *int64, byDefault int64, faults *fault.List) int64 {
	if maxPages == nil {
		return byDefault
	}
	if *maxPages < 1 {
		faults.Add("max_pages", "must be 1 or more, not %d", *maxPages)
	}
	return max(*maxPages, 1)
}

// readURLs returns the URLs in their standard form.
func readURLs(job *config.Job, path string, raws []string, faults *fault.List) []string {
	urls := make([]string, len(raws))
	for i, raw := range raws {
		u, err := job.ParseTyped(raw)
		if err != nil {
			faults.Add(fault.Index(path, i), "%v", err)
		}
		urls[i] = u.String()
	}
	return urls
}

// readMetadata returns the object on one line, as exports need it.
func readMetadata(text string, faults *fault.List) string {
	var compact bytes.Buffer
	if json.Compact(&compact, []byte(cmp.Or(text, "{}"))) != nil || compact.Bytes()[0] != '{' {
		faults.Add("metadata", "must be a JSON object")
	}
	return compact.String()
}
