package config

import (
	"cmp"
	"strings"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/weburl"
)

// SpiderOptions tunes a website that has no steps. The keys are those of a spider job.
type SpiderOptions struct {
	// SeedURLs defaults to the website's base_url.
	SeedURLs        []string `json:"seed_urls,omitempty"`
	MaxPages        *int64   `json:"max_pages,omitempty" range:"1 1000000000000"`
	MaxDepth        *int     `json:"max_depth,omitempty"`
	Include         []string `json:"include,omitempty"`
	Exclude         []string `json:"exclude,omitempty"`
	Subtree         bool     `json:"subtree,omitempty"`
	AllowedHosts    []string `json:"allowed_hosts,omitempty"`
	FollowRedirects *bool    `json:"follow_redirects,omitempty"`
	Strategy        string   `json:"strategy,omitempty" oneof:"breadth_first depth_first best_first"`
	Query           string   `json:"query,omitempty"`
	Sitemaps        *bool    `json:"sitemaps,omitempty"`
	FollowTraps     bool     `json:"follow_traps,omitempty"`
}

// Spider says which links a job follows, and in what order.
type Spider struct {
	SeedURLs []string `json:"seed_urls"`
	// MaxDepth is the most links between a seed and a page; nil is no limit.
	MaxDepth     *int     `json:"max_depth,omitempty"`
	Include      []string `json:"include,omitempty"`
	Exclude      []string `json:"exclude,omitempty"`
	Subtree      bool     `json:"subtree"`
	AllowedHosts []string `json:"allowed_hosts,omitempty"`
	Strategy     string   `json:"strategy"`
	Query        string   `json:"query,omitempty"`
	Sitemaps     bool     `json:"sitemaps"`
	// FollowTraps takes links that act, and shapes of URL that give nothing new, like any others.
	FollowTraps bool `json:"follow_traps,omitempty"`
}

// The orders in which a spider may take its URLs.
const (
	BreadthFirst = "breadth_first"
	DepthFirst   = "depth_first"
	BestFirst    = "best_first"
)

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
	spider.Subtree, spider.AllowedHosts, spider.FollowTraps = o.Subtree, o.AllowedHosts, o.FollowTraps
	spider.Strategy, spider.Query = cmp.Or(o.Strategy, spider.Strategy), o.Query
	// Under a depth limit, a sitemap would bring in the whole site as if it were one link away.
	spider.Sitemaps = *cmp.Or(o.Sitemaps, new(o.MaxDepth == nil))
	return spider
}

func (s *Spider) validate(faults *fault.List) {
	if s.MaxDepth != nil && *s.MaxDepth < 0 {
		faults.Add("max_depth", "must be 0 or more, not %d", *s.MaxDepth)
	}
	faults.OneOf("strategy", s.Strategy, BreadthFirst, DepthFirst, BestFirst)
	if s.Query != "" && s.Strategy != BestFirst {
		faults.Add("query", "only the strategy %q uses a query", BestFirst)
	}
	validateText(faults, "query", s.Query)
	validateGlobs(faults, "include", s.Include)
	validateGlobs(faults, "exclude", s.Exclude)
	for i, host := range s.AllowedHosts {
		validateText(faults, fault.Index("allowed_hosts", i), host)
		if _, ok := ParseHostPattern(host); !ok {
			faults.Add(fault.Index("allowed_hosts", i), `must be a host, like "docs.example.com" or "*.example.com"`)
		}
	}
}

func validateGlobs(faults *fault.List, path string, globs []string) {
	for i, glob := range globs {
		validateText(faults, fault.Index(path, i), glob)
		if !strings.HasPrefix(glob, "/") && !strings.HasPrefix(glob, "*") {
			faults.Add(fault.Index(path, i),
				`%q would match nothing: a glob covers the whole path and query, so start it with / or *, like "/blog/*"`, glob)
		}
	}
}

// validateText refuses what Postgres cannot store in the job's config.
func validateText(faults *fault.List, path, text string) {
	if _, err := jsonvalue.String(text); err != nil {
		faults.Add(path, "%v", err)
	}
}

// HostPattern is an entry of allowed_hosts.
type HostPattern struct {
	// Host holds a port only if the entry did.
	Host       string
	Subdomains bool
}

// ParseHostPattern reads "example.com", "example.com:8443" or "*.example.com".
func ParseHostPattern(entry string) (HostPattern, bool) {
	host, subdomains := strings.CutPrefix(strings.TrimSpace(entry), "*.")
	u, err := weburl.Parse("http://" + host)
	if err != nil || strings.ContainsAny(host, "/\\?#@*,") {
		return HostPattern{}, false
	}
	return HostPattern{Host: strings.TrimSuffix(u.Host(), ":443"), Subdomains: subdomains}, true
}

// Matches reports whether u is on a host that the pattern names.
func (p HostPattern) Matches(u weburl.URL) bool {
	for _, host := range []string{u.Host(), u.Hostname()} {
		if host == p.Host || p.Subdomains && strings.HasSuffix(host, "."+p.Host) {
			return true
		}
	}
	return false
}
