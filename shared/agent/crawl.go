package agent

import (
	"cmp"
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// defaultPages keeps a careless call cheap, for the site too.
const defaultPages = 50

func crawlTool() *mcp.Tool {
	return &mcp.Tool{Name: "crawl", Annotations: visits("Start a crawl"), Description: "Start a job, wait a short while for it, and return how it stands. Give one of: " +
		"url, to follow a site's links; urls, to fetch exactly those; config, such as learn gave (with url or urls to run it on other pages); " +
		"website, to run a stored one; or resume. If it has not ended, follow it with job. Read what it stored with rows or search. " +
		"It obeys robots.txt, makes about 2 requests a second to a host, and reaches only public addresses."}
}

type crawlArguments struct {
	URL      string   `json:"url,omitempty" jsonschema:"Where to start. The crawl stays on its host."`
	URLs     []string `json:"urls,omitempty" jsonschema:"Pages to fetch, following no link."`
	Config   string   `json:"config,omitempty" jsonschema:"A config as YAML or JSON text. It may not use ENV values or discovery, and cannot raise the request rate."`
	Website  string   `json:"website,omitempty" jsonschema:"The name or id of a stored website."`
	Resume   string   `json:"resume,omitempty" jsonschema:"The id of a paused or interrupted job to go on with."`
	MaxPages *int64   `json:"max_pages,omitempty" jsonschema:"The most pages to store. Default 50, or all of urls, or a website's own limit."`
	Method   string   `json:"method,omitempty" jsonschema:"http (default), browser, or auto for a browser only where a page needs scripts."`

	MaxDepth  *int32   `json:"max_depth,omitempty" jsonschema:"With url alone: the most links to follow from it."`
	Subtree   bool     `json:"subtree,omitempty" jsonschema:"With url alone: stay under its folder."`
	Include   []string `json:"include,omitempty" jsonschema:"With url alone: follow only links whose path and query match one of these globs, like /docs/*."`
	Exclude   []string `json:"exclude,omitempty" jsonschema:"With url alone: follow no link that matches one of these globs."`
	Query     string   `json:"query,omitempty" jsonschema:"With url alone: follow first the links that have these words."`
	Documents bool     `json:"documents,omitempty" jsonschema:"Also read the PDFs and office files that pages link to."`
	waiting
}

func (in crawlArguments) check() error {
	given := 0
	for _, isSet := range []bool{in.URL != "" || len(in.URLs) > 0 || in.Config != "", in.Website != "", in.Resume != ""} {
		if isSet {
			given++
		}
	}
	spiders := in.MaxDepth != nil || in.Subtree || len(in.Include) > 0 || len(in.Exclude) > 0 || in.Query != ""
	switch {
	case given == 0:
		return argumentError("give url, urls, config, website or resume")
	case given > 1: // A stored website may hold secrets, which must go only to its own URLs.
		return argumentError("website and resume each stand alone: leave out url, urls and config, and give only one of the two")
	case in.URL != "" && len(in.URLs) > 0:
		return argumentError("give url to follow links, or urls to fetch exactly those, not both")
	case spiders && (in.URL == "" || in.Config != ""):
		return argumentError("max_depth, subtree, include, exclude and query go with url alone")
	case in.Resume != "" && (in.MaxPages != nil || in.Method != "" || in.Documents):
		return argumentError("a job that is resumed keeps its settings: leave out max_pages, method and documents")
	}
	return nil
}

func crawl(ctx context.Context, c call, in crawlArguments) (jobState, error) {
	if err := in.check(); err != nil {
		return jobState{}, err
	}
	// Cut off here, the call could leave a job that nobody knows of.
	starting, cancel := context.WithTimeout(context.WithoutCancel(ctx), startTime)
	defer cancel()
	response, err := c.start(starting, in)
	if err != nil {
		return jobState{}, err
	}
	if c.OnJob != nil {
		c.OnJob(response.GetJob().GetId())
	}
	return stateOf(c.await(ctx, response.GetJob(), in.waiting)), nil
}

func (c call) start(ctx context.Context, in crawlArguments) (interface{ GetJob() *trawlv1.Job }, error) {
	pages := cmp.Or(in.MaxPages, new(int64(max(defaultPages, len(in.URLs)))))
	switch {
	case in.Resume != "":
		return c.jobs.ResumeJob(ctx, &trawlv1.ResumeJobRequest{Id: in.Resume})
	case in.Website != "":
		return c.jobs.TriggerWebsite(ctx, &trawlv1.TriggerWebsiteRequest{WebsiteId: in.Website, MaxPages: in.MaxPages, Method: in.Method, Documents: in.Documents})
	case in.Config != "" && len(in.URLs) == 0:
		return c.jobs.SubmitSeed(ctx, &trawlv1.SubmitSeedRequest{
			Config: in.Config, SeedUrl: in.URL, MaxPages: pages, Method: in.Method, Documents: in.Documents,
			Schedule: `{"type": "once"}`, // whatever the config's own says
		})
	}
	request := &trawlv1.CreateJobRequest{
		Config: in.Config, MaxPages: pages, Method: in.Method, Documents: in.Documents, Markdown: in.Config == "",
		MaxDepth: in.MaxDepth, Subtree: in.Subtree, Include: in.Include, Exclude: in.Exclude, Query: in.Query,
	}
	if in.Query != "" {
		request.Strategy = "best_first"
	}
	if in.URL != "" {
		request.SeedUrls = []string{typedURL(in.URL)}
	}
	for _, url := range in.URLs {
		request.Urls = append(request.Urls, typedURL(url))
	}
	return c.jobs.CreateJob(ctx, request)
}
