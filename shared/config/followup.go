package config

import "cmp"

const defaultSiteMaxPages = 1000

// FollowUp returns the config of the job that fetches what this one's records lead to.
func (j *Job) FollowUp() Job {
	next := j.following()
	next.Discovery.Keywords = nil
	return next
}

// KeywordJob returns the config of the job that searches the keywords, and fetches what they find.
func (w *Workflow) KeywordJob() Job {
	own := w.fetching()
	own.Extractor, own.Discovery, own.Budget = w.Extractor, w.Discovery.frozen(w.Method), w.Budget
	next := own.following()
	next.Discovery.Type = DiscoveryProducts
	return next
}

// following has none of this job's credentials, cookies or rates, which are for other sites.
func (j *Job) following() Job {
	next := NewList()
	next.Method, next.Discovery, next.Extractor, next.Budget, next.Following = j.Discovery.Method, new(*j.Discovery), j.Extractor, j.Budget, true
	next.Gates = Gates{Enabled: j.Gates.Enabled, BirthDate: j.Gates.BirthDate}
	next.AllowProvider = j.AllowProvider && next.Method == MethodAuto
	return next
}

// Site is the config of a website that a hub leads to, with only the keys that it sets.
type Site struct {
	Schedule      *Schedule     `json:"schedule,omitempty"`
	Spider        SpiderOptions `json:"spider"`
	Method        string        `json:"method"`
	Gates         Gates         `json:"gates,omitzero"`
	AllowProvider bool          `json:"allow_provider,omitempty"`
	Extractor     *Extractor    `json:"extractor,omitempty"`
	Discovery     Discovery     `json:"discovery"`
	Budget        Budget        `json:"budget,omitzero"`
}

// FoundSite returns the config for the websites that a hub's follow-up finds.
func (j *Job) FoundSite() Site {
	d := j.Discovery
	return Site{
		Schedule: d.SiteSchedule, Spider: SpiderOptions{MaxPages: new(cmp.Or(d.SiteMaxPages, defaultSiteMaxPages))},
		Method: j.Method, Gates: j.Gates, AllowProvider: j.AllowProvider, Extractor: j.Extractor, Budget: j.Budget,
		Discovery: Discovery{Type: DiscoveryProducts, ProductType: d.ProductType, Matching: d.Matching},
	}
}
