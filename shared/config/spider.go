package config

import (
	"strings"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/weburl"
)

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
}

// The orders in which a spider may take its URLs.
const (
	BreadthFirst = "breadth_first"
	DepthFirst   = "depth_first"
	BestFirst    = "best_first"
)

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
