package config

// Steps may read the pages of a spider or a list, and not start from URLs of their own. Such a job is
// frozen with one more step, of the type StepOnward, which has the pages that no step's match fits.

import (
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/fault"
)

const (
	// StepOnward is the type of the step whose pages only lead onward. No config can name it.
	StepOnward = "onward"
	// OnwardName is the name of that step.
	OnwardName = "other_pages"
	// ownSeed, as a step's url, asks for the page that the step is given.
	ownSeed = "${variables.seed_url}"
)

// Matches reports whether the job is a spider or a list whose pages are read by steps.
func (j *Job) Matches() bool { return len(j.Steps) > 0 && j.Onward(len(j.Steps)-1) }

// IsWorkflow reports whether the job's steps start from URLs of their own.
func (j *Job) IsWorkflow() bool { return len(j.Steps) > 0 && !j.Matches() }

// Onward reports whether a step is the one whose pages only lead onward.
func (j *Job) Onward(step int) bool { return len(j.Steps) > 0 && j.Steps[step].Type == StepOnward }

// Crawled reports whether a step's pages come from a spider or a list, and not from another step.
func (j *Job) Crawled(step int) bool {
	return len(j.Steps) == 0 || j.Matches() && j.Steps[step].InputFrom == ""
}

// Spiders reports whether a step's pages are those of a spider.
func (j *Job) Spiders(step int) bool { return j.Spider != nil && j.Crawled(step) }

// CountsPages reports whether a step's pages count towards max_pages. All of a spider's do, or nothing
// would bound it; a preview is bounded by time, and looks for pages to show.
func (j *Job) CountsPages(step int) bool {
	if j.Mode == ModePreview {
		return j.Final(step) && !j.Onward(step)
	}
	return j.Final(step) || j.Spiders(step)
}

// HasSpider reports whether the config follows links from its seeds. With no list, a match asks for that.
func (w *Workflow) HasSpider() bool {
	switch {
	case w.listed || len(w.URLs) > 0:
		return false
	case len(w.Steps) == 0:
		return w.URLs == nil || w.Spider != nil
	}
	return w.Spider != nil || slices.ContainsFunc(w.Steps, func(s Step) bool { return len(s.Match) > 0 })
}

// matches is Job.Matches for a config.
func (w *Workflow) matches() bool {
	return len(w.Steps) > 0 && (w.listed || len(w.URLs) > 0 || w.HasSpider())
}

// AsList returns the config for a list that its job is given, in the place of its own spider or urls.
func (w *Workflow) AsList() *Workflow {
	list := *w
	list.Spider, list.URLs, list.listed = nil, nil, true
	list.open = slices.DeleteFunc(slices.Clone(w.open), func(n openNumber) bool { return strings.HasPrefix(n.path, "spider.") })
	return &list
}

// AsSpider returns the config for a spider from the given seeds, in the place of its own seeds or urls.
func (w *Workflow) AsSpider(seeds []string) *Workflow {
	var options SpiderOptions
	if w.Spider != nil {
		options = *w.Spider
	}
	spider := *w
	options.SeedURLs, spider.Spider, spider.URLs = seeds, &options, nil
	return &spider
}

// Rereading returns the config with which to read again what a job archived. Steps that name no page of
// their own read the pages of that job's spider or list.
func (w *Workflow) Rereading(old *Job) *Workflow {
	startsItself := slices.ContainsFunc(w.Steps, func(s Step) bool { return s.InputFrom == "" && s.Config.URL != "" && s.Config.URL != ownSeed })
	if !old.Matches() && !w.matches() {
		startsItself = startsItself || w.BaseURL != "" || old.SeedURL != ""
	}
	switch {
	case len(w.Steps) == 0 || old.IsWorkflow() || startsItself:
		return w
	case old.Spider != nil:
		return w.AsSpider(old.Spider.SeedURLs)
	}
	return w.AsList()
}

// validateMatching checks the steps that take the pages of a spider or a list.
func (w *Workflow) validateMatching(faults *fault.List) {
	const given = "is for a step that makes its own request; this one reads the pages of the spider or the list"
	if w.Steps[0].InputFrom != "" {
		faults.Add("steps[0]", "beside a spider or a list, the first step must be one that reads its pages; move this one down")
	}
	readsAll := ""
	for i, s := range w.Steps {
		under(faults, fault.Index("steps", i), func(faults *fault.List) {
			if s.Name == OnwardName {
				faults.Add("name", "%q stands for the pages that no step reads; choose another", OnwardName)
			}
			if s.InputFrom != "" {
				return
			}
			if readsAll != "" {
				faults.Add("", "would get no page: each goes to the first step that it fits, and %q has no match, so all fit it", readsAll)
			} else if len(s.Match) == 0 {
				readsAll = s.Name
			}
			if s.Config.URL == ownSeed {
				s.Config.URL = ""
			}
			under(faults, "config", func(faults *fault.List) {
				refuse(faults, s.Config, given, "url", "http_method", "query_params", "body", "form")
				switch {
				case !s.Pages():
				case w.HasSpider():
					faults.Add("pagination", "a spider follows the links to a list's later pages by itself; take this out, and let match fit those pages too")
				case s.Config.Pagination.Type == "url_pattern" || s.Config.Pagination.Type == "offset_based":
					faults.Add("pagination.type", "%q makes the URL of the first page too, and here the list gives it; use another type", s.Config.Pagination.Type)
				}
			})
		})
	}
}

// withOnward returns the steps as a spider or a list has them.
func withOnward(steps []Step) []Step {
	steps = append(slices.Clone(steps), Step{Name: OnwardName, Type: StepOnward})
	for i := range steps {
		if steps[i].InputFrom == "" {
			steps[i].Config.URL = ""
		}
	}
	return steps
}

// shareBrowser gives the browser keys of a spider or a list to each step that reads its pages and has none.
func (j *Job) shareBrowser() {
	for i := range j.Steps {
		if s := &j.Steps[i]; j.Crawled(i) && mayRender(s.methodOr(j.Method)) && len(givenKeys(s.Config.Browser)) == 0 {
			s.Config.Browser = j.Browser
		}
	}
}
