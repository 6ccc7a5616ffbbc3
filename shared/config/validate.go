package config

import (
	"slices"

	"github.com/trawl/trawl/shared/fault"
)

const documentsInSteps = `is for a config with no steps; in a step, select the links in a field named "documents"`

func (w *Workflow) validate(faults *fault.List) {
	checkTags(w, faults)
	job := w.fetching()
	job.standardURL(faults, "base_url", w.BaseURL)
	if w.Schedule != nil {
		under(faults, "schedule", w.Schedule.validateKeys)
	}
	under(faults, "global_config", w.Global.validate)
	if w.Sink != nil {
		under(faults, "sink", w.Sink.validate)
	}
	validateVariables(w.Variables, faults)
	job.validateMethod(len(w.Steps) > 0 && !w.matches(), faults)
	w.validateExtractors(faults)
	w.validateDiscovery(faults)
	w.CheckSelectors(faults)
	if len(w.Steps) == 0 {
		refuse(faults, *w, "mends the selectors of steps, and this config has none", "heal")
	} else {
		refuse(faults, *w, documentsInSteps, "documents")
		validateSteps(withMethods(w.Steps, job.Method), faults)
		if !w.matches() {
			validateDefault(w.Steps, w.Method, faults)
			return
		}
		w.validateMatching(faults)
	}
	refuse(faults, *w, "is for steps that make their own requests; a spider or a list asks for every page on every run", "dedup_ttl")
	if w.URLs != nil && len(w.URLs) == 0 && !w.HasSpider() {
		faults.Add("urls", "is empty; list some URLs, or take the key out to spider base_url")
	}
	for i, raw := range w.URLs {
		job.requiredURL(faults, fault.Index("urls", i), raw)
	}
	switch {
	case w.Spider == nil:
	case len(w.URLs) > 0:
		faults.Add("spider", "a config is a spider or a list of urls, not both")
	default:
		under(faults, "spider", func(faults *fault.List) {
			w.Spider.spider(job, faults).validate(faults)
		})
	}
}

// under runs a check whose paths start from the value at path.
func under(faults *fault.List, path string, check func(*fault.List)) {
	var part fault.List
	check(&part)
	faults.Nest(path, part)
}

// refuse adds a fault for each of the keys that is given in object, a struct, where it would have
// no effect.
func refuse(faults *fault.List, object any, reason string, keys ...string) {
	for _, name := range givenKeys(object) {
		if slices.Contains(keys, name) {
			faults.Add(name, "%s", reason)
		}
	}
}

// allowOnly is refuse for every key but the given ones.
func allowOnly(faults *fault.List, object any, reason string, keys ...string) {
	for _, name := range givenKeys(object) {
		if !slices.Contains(keys, name) {
			faults.Add(name, "%s", reason)
		}
	}
}

// report adds err to faults, unless it is nil.
func report(faults *fault.List, path string, err error) {
	if err != nil {
		faults.Add(path, "%v", err)
	}
}
