package website

import (
	"cmp"
	"reflect"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/weburl"
)

const maxName = 255

// Edit is what a user gives to create or change a website. What is nil or empty is not given.
type Edit struct {
	Name, BaseURL *string
	// Config is JSON or YAML.
	Config string
	// Verbatim has Config replace the website's text even if it is JSON; see TextAfter.
	Verbatim bool
	Status   Status
	// Repair says that Config mends what a redesign broke.
	Repair bool
	// ExpectedVersion is the version that the edit was made from, if its author cares.
	ExpectedVersion *int32
	// DiscoveryMethod is not a user's to give, and counts only for a new website.
	DiscoveryMethod string
}

// apply returns the website as the edit leaves it, and its schedule, or else a fault.List.
//
// The name and the base URL are the edit's. Failing that they are the config's, unless the website
// already had one of its own that overrode its config.
func (e Edit) apply(site Website) (Website, *config.Schedule, error) {
	var faults fault.List
	if e.ExpectedVersion != nil && *e.ExpectedVersion != site.Version {
		faults.Add("expected_version", "the website was changed meanwhile, and is at version %d, not %d; read it again, and redo your change", site.Version, *e.ExpectedVersion)
		return site, nil, faults
	}
	old, before, flow := site, site.workflow(), site.workflow()
	if e.Config != "" {
		if flow = config.ParseWorkflow([]byte(e.Config), "config", &faults); flow == nil {
			return site, nil, faults
		}
		if e.DiscoveryMethod != FromHub { // whose config no person wrote
			faults.Nest("config", flow.MissingUnits(before))
		}
		site = e.withConfig(site)
	}
	if flow.ID != "" && !strings.EqualFold(flow.ID, site.ID.String()) {
		faults.Add("config.id", "%.60q is not this website's id, which the server gives; leave it out", flow.ID)
	}

	if e.Name != nil {
		site.Name = strings.TrimSpace(*e.Name)
	} else if site.Name == strings.TrimSpace(before.Name) {
		site.Name = cmp.Or(strings.TrimSpace(flow.Name), site.Name)
	}
	if site.Name == "" {
		faults.Add("name", "give the website a name, here or in its config")
	} else if utf8.RuneCountInString(site.Name) > maxName || strings.ContainsFunc(site.Name, unicode.IsControl) {
		faults.Add("name", "must be one line of at most %d characters", maxName)
	}

	if e.BaseURL != nil {
		site.BaseURL = strings.TrimSpace(*e.BaseURL)
		if _, err := weburl.ParseTyped(site.BaseURL); err != nil {
			faults.Add("base_url", "%v", err)
		}
	} else if sameURL(site.BaseURL, before.BaseURL) {
		if site.BaseURL = cmp.Or(flow.BaseURL, site.BaseURL); site.BaseURL == "" {
			faults.Add("base_url", "give the website a base URL, here or in its config")
		}
	}

	if site.Status = cmp.Or(e.Status, site.Status); site.Status == Deleted {
		faults.Add("status", "must be %q or %q; a website is deleted by its own call", Active, Paused)
	}
	if !site.runsAs(old) || site.ConfigText != old.ConfigText {
		site.Version++
	}
	return site, flow.Schedule, faults.Err()
}

// Warnings returns what may keep the website from running as its user means it to. env reports
// whether an ENV variable is set.
func (w Website) Warnings(env func(name string) bool) (warnings fault.List) {
	flow := w.workflow()
	if flow.Name != "" && strings.TrimSpace(flow.Name) != w.Name {
		warnings.Add("config.name", "%q is overridden by the website's name, %q", flow.Name, w.Name)
	}
	if flow.BaseURL != "" && !sameURL(flow.BaseURL, w.BaseURL) {
		warnings.Add("config.base_url", "%q is overridden by the website's base_url, %q", flow.BaseURL, w.BaseURL)
	}
	warnings.Nest("config", flow.Warnings(env))
	return warnings
}

// Scheduled reports whether the website's config has a schedule that is enabled.
func (w Website) Scheduled() bool {
	schedule := w.workflow().Schedule
	return schedule != nil && schedule.IsEnabled()
}

// HasSchedule reports whether the website's config has exactly this schedule.
func (w Website) HasSchedule(s *config.Schedule) bool {
	return reflect.DeepEqual(s, w.workflow().Schedule)
}

// MissingUnits returns the intervals that would be refused, were flow saved as the website's config.
func (w Website) MissingUnits(flow *config.Workflow) fault.List {
	return flow.MissingUnits(w.workflow())
}

// Columns returns the fields that the website's config gives its records.
func (w Website) Columns() config.Columns { return w.workflow().Columns() }

// HasSteps reports whether the website's config has any.
func (w Website) HasSteps() bool { return len(w.workflow().Steps) > 0 }

// Heal returns that key of the website's config.
func (w Website) Heal() string { return w.workflow().Heal }

// workflow reads the stored config, which was valid when it was stored.
func (w Website) workflow() *config.Workflow {
	return cmp.Or(config.ParseWorkflow([]byte(w.Config), "", new(fault.List)), &config.Workflow{})
}

func sameURL(a, b string) bool {
	return a == b || canonical(a) == canonical(b)
}

// canonical returns what is no URL as it is.
func canonical(raw string) string {
	u, err := weburl.ParseTypedRouted(raw)
	if err != nil {
		return raw
	}
	return u.Canonical()
}
