package config

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/weburl"
)

// Discovery has a job's records feed the catalog.
type Discovery struct {
	// Type says what the records are: DiscoveryHub, DiscoveryCompetition or DiscoveryProducts.
	Type        string   `json:"type" required:"true" oneof:"hub competition products"`
	ProductType string   `json:"product_type,omitempty"`
	Competition string   `json:"competition,omitempty"`
	Matching    Matching `json:"matching,omitzero"`

	Searches             Searches `json:"searches,omitzero"`
	Keywords             []string `json:"keywords,omitempty"`
	SearchFrequencyHours float64  `json:"search_frequency_hours,omitempty" range:"0.0001 87600"`
	ResultsPerSearch     int      `json:"results_per_search,omitempty" range:"1 10"`
	ExcludeDomains       []string `json:"exclude_domains,omitempty"`
	// Method fetches the pages that are found. A frozen config always has it.
	Method string `json:"method,omitempty" oneof:"http browser auto"`
	// SiteSchedule and SiteMaxPages are for the websites that a hub leads to.
	SiteSchedule *Schedule `json:"site_schedule,omitempty"`
	SiteMaxPages int64     `json:"site_max_pages,omitempty" range:"1 1000000000000"`
}

// The types of Discovery.
const (
	DiscoveryHub         = "hub"
	DiscoveryCompetition = "competition"
	DiscoveryProducts    = "products"
)

// Matching is the vocabulary of one kind of product.
type Matching struct {
	Ignore   []string          `json:"ignore,omitempty"`
	Synonyms map[string]string `json:"synonyms,omitempty"`
}

// Searches holds the templates of queries, in each of which NamePlace stands for a product or a brand.
type Searches struct {
	Price    string `json:"price,omitempty"`
	Review   string `json:"review,omitempty"`
	Official string `json:"official,omitempty"`
}

// NamePlace is filled in by a search's template.
const NamePlace = "{name}"

// DefaultResultsPerSearch stands in for a ResultsPerSearch of 0.
const DefaultResultsPerSearch = 3

// The fields that say what a record is about, and where a hub's brand has its site.
const (
	BrandField = "brand"
	LinkField  = "website"
	NameField  = "name"
)

// WithDefaults returns the templates, with one for each that is left out.
func (s Searches) WithDefaults() Searches {
	return Searches{
		Price:    cmp.Or(s.Price, NamePlace+" price buy"),
		Review:   cmp.Or(s.Review, NamePlace+" review"),
		Official: cmp.Or(s.Official, NamePlace+" official site"),
	}
}

// SearchPeriod returns how often the keywords are searched.
func (d *Discovery) SearchPeriod() time.Duration {
	return time.Duration(cmp.Or(d.SearchFrequencyHours, 7*24) * float64(time.Hour))
}

// findsPages reports whether d leads to pages other than its config's own. A nil d does not.
func (d *Discovery) findsPages() bool {
	return d != nil && (d.Type != DiscoveryProducts || len(d.Keywords) > 0)
}

// frozen returns a copy that names its method, given the one that was chosen for the job, if any.
func (d *Discovery) frozen(method string) *Discovery {
	if d == nil {
		return nil
	}
	own := *d
	own.Method = cmp.Or(d.Method, method, MethodAuto)
	return &own
}

// Discovers reports whether the job's records feed the catalog.
func (j *Job) Discovers() bool { return j.Discovery != nil && j.Mode != ModePreview }

// validateDiscovery checks the config's discovery against the rest of it.
func (w *Workflow) validateDiscovery(faults *fault.List) {
	d := w.Discovery
	if d == nil {
		return
	}
	under(faults, "discovery", d.validate)
	field := map[string]string{DiscoveryHub: BrandField, DiscoveryCompetition: NameField}[d.Type]
	gives := func(s Step) bool { return s.Extractor != nil || s.ownFields().has(field) }
	if field != "" && !slices.ContainsFunc(w.Steps, gives) {
		faults.Add("discovery.type", "a %s needs steps that give each record a field named %q", d.Type, field)
	}
}

func (d *Discovery) validate(faults *fault.List) {
	if d.Type != DiscoveryHub {
		refuse(faults, *d, `is for the type "hub"`, "site_schedule", "site_max_pages")
	} else {
		under(faults, "searches", func(faults *fault.List) {
			refuse(faults, d.Searches, "is for a competition; a hub searches only for official sites", "price", "review")
		})
	}
	if d.Type != DiscoveryCompetition {
		refuse(faults, *d, `is for the type "competition"`, "competition")
	}
	if d.Type == DiscoveryProducts {
		refuse(faults, *d, `is for the types "hub" and "competition"; to search for products, list keywords`, "searches")
	}
	if !d.findsPages() {
		refuse(faults, *d, "is for the pages that a hub, a competition or keywords lead to", "results_per_search", "exclude_domains", "method")
	}
	if len(d.Keywords) == 0 {
		refuse(faults, *d, "is for keywords; list some", "search_frequency_hours")
	}
	if d.SiteSchedule != nil {
		under(faults, "site_schedule", d.SiteSchedule.validateKeys)
	}
	all := d.Searches.WithDefaults()
	for _, search := range [][2]string{{"price", all.Price}, {"review", all.Review}, {"official", all.Official}} {
		if !strings.Contains(search[1], NamePlace) {
			faults.Add("searches."+search[0], "must hold %s, or every search would be the same", NamePlace)
		}
	}
	for i, keyword := range d.Keywords {
		if strings.TrimSpace(keyword) == "" {
			faults.Add(fault.Index("keywords", i), "is empty; fill it in or take it out of the list")
		}
	}
	for i, domain := range d.ExcludeDomains {
		if u, err := weburl.Parse("http://" + domain); err != nil || u.Target() != "/" || strings.ContainsAny(domain, "*/") {
			faults.Add(fault.Index("exclude_domains", i), "must be a domain like example.com, which covers its subdomains, not %.60q", domain)
		}
	}
}
