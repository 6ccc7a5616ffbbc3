package config

import (
	"cmp"
	"slices"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/template"
	"github.com/trawl/trawl/shared/weburl"
)

// The methods of a job or a step. MethodAPI is plain HTTP whose answers are JSON, and only for a step.
const (
	MethodHTTP    = "http"
	MethodAPI     = "api"
	MethodBrowser = "browser"
	// MethodAuto is plain HTTP, and a browser for the pages that need one.
	MethodAuto = "auto"
)

const forBrowserSteps = `is for steps with the method "browser" or "auto"`

// Fetcher returns how a step's pages are fetched: MethodHTTP, MethodBrowser or MethodAuto. A spider
// or a list has the one step 0.
func (j *Job) Fetcher(step int) string {
	method, keys := j.Method, &j.Browser
	if len(j.Steps) > 0 {
		method, keys = j.Steps[step].methodOr(method), &j.Steps[step].Config.Browser
	}
	switch {
	case method == MethodAPI:
		return MethodHTTP
	case method == MethodAuto && keys.handlesPage():
		return MethodBrowser
	}
	return method
}

// Uses reports whether any of the job's steps has one of the given Fetchers.
func (j *Job) Uses(fetchers ...string) bool {
	for step := range max(len(j.Steps), 1) {
		if slices.Contains(fetchers, j.Fetcher(step)) {
			return true
		}
	}
	return false
}

// ParseTyped reads a seed or a listed URL. Its #/ route counts only if the job may use a browser.
func (j *Job) ParseTyped(raw string) (weburl.URL, error) {
	if j.Uses(MethodBrowser, MethodAuto) {
		return weburl.ParseTypedRouted(raw)
	}
	return weburl.ParseTyped(raw)
}

// methodOr returns the step's method, given its job's. A browser has no part in reading JSON.
func (s *Step) methodOr(byDefault string) string {
	if s.Config.Response != nil {
		byDefault = MethodHTTP
	}
	return cmp.Or(s.Method, byDefault)
}

func mayRender(method string) bool { return method == MethodBrowser || method == MethodAuto }

// validateMethod checks the keys that say how a job's pages are fetched, whose tags have been checked.
func (j *Job) validateMethod(isWorkflow bool, faults *fault.List) {
	under(faults, "gates", j.Gates.validate)
	if j.AllowProvider && !j.Uses(MethodAuto) {
		faults.Add("allow_provider", `is for the method "auto", on pages with no actions, infinite_scroll or screenshot`)
	}
	switch {
	case len(givenKeys(j.Browser)) == 0:
	case isWorkflow:
		faults.Add("browser", "is for a spider or a list, which have no steps; say it in the config of each step that needs it")
	case !mayRender(j.Method):
		faults.Add("browser", `is for the method "browser" or "auto"`)
	default:
		under(faults, "browser", func(faults *fault.List) {
			j.Browser.validateBrowser(faults)
			for _, u := range usesIn(j.Browser) {
				if u.Source == template.Input || u.Source == template.Pagination || u.Source == template.Response {
					faults.Add(u.path, "%s has a value only in a step", u.Ref)
				}
			}
		})
	}
}

// validateDefault refuses a method that no step ends up with.
func validateDefault(steps []Step, method string, faults *fault.List) {
	taken := slices.ContainsFunc(steps, func(s Step) bool { return s.methodOr(method) == method })
	if method != "" && len(steps) > 0 && !taken {
		faults.Add("method", "is the default for steps, and each step names another or reads JSON; change the steps' own")
	}
}

// withMethods returns a copy of the steps in which each names its method.
func withMethods(steps []Step, byDefault string) []Step {
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].Method = steps[i].methodOr(byDefault)
	}
	return steps
}

// fetching returns a job with those of the workflow's keys that say how pages are fetched.
func (w *Workflow) fetching() *Job {
	job := NewList()
	job.Method, job.Steps = cmp.Or(w.Method, job.Method), w.Steps
	job.Browser, job.Gates, job.AllowProvider = w.Browser, w.Gates, w.AllowProvider
	return &job
}
