package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/selector"
	"github.com/trawl/trawl/shared/template"
)

// These keep the checks, which compare each with all the others, quick on any input.
const (
	maxSteps  = 100
	maxFields = 500
)

// chain is a config's steps, with the ways that they lead to each other.
type chain []Step

func validateSteps(steps chain, faults *fault.List) {
	if len(steps) > maxSteps {
		faults.Add("steps", "must be at most %d, not %d", maxSteps, len(steps))
		return
	}
	for i := range steps {
		if n := steps[i].fieldCount(); n > maxFields {
			faults.Add(fault.Index("steps", i), "may select at most %d fields, not %d", maxFields, n)
			return
		}
	}
	for i := range steps {
		under(faults, fault.Index("steps", i), func(faults *fault.List) { steps.validate(i, faults) })
	}
}

func (c chain) validate(i int, faults *fault.List) {
	s := &c[i]
	if first := c.index(s.Name); s.Name != "" && first != i {
		faults.Add("name", "%q is already the name of steps[%d]", s.Name, first)
	}
	if strings.Contains(s.Name, ".") {
		faults.Add("name", "must not hold a dot, which input_from puts after a step's name")
	}
	if validateGlobs(faults, "match", s.Match); s.InputFrom != "" {
		refuse(faults, *s, "is for a step that reads the pages of a spider or a list, and has no input_from", "match")
	}
	under(faults, "config", s.validateRequest)
	if s.paginates() {
		under(faults, "config.pagination", s.validatePagination)
	}
	s.validateReading(faults)
	carried := c.validateInput(i, faults)
	c.validateUses(i, carried, faults)
	s.validateExpressions(s.ownFields().with(carried), faults)
	final := !slices.ContainsFunc(c, func(other Step) bool { return s.Name != "" && other.Source() == s.Name })
	under(faults, "output", func(faults *fault.List) { s.validateOutput(s.ownFields().with(carried), final, faults) })
	// A JSON item may have a URL that no field names, and a page that lists nothing passes on its own.
	if s.ItemSyntax() == InJSON || !s.ListsItems() || s.hasURLField() {
		return
	}
	if taker := slices.IndexFunc(c, func(other Step) bool { return other.takesURLsFrom(s) }); taker >= 0 {
		faults.Add("", `the step %q needs a URL from each of this step's items; name the field that holds it "detail_url"`, c[taker].Name)
	}
}

func (c chain) index(name string) int {
	return slices.IndexFunc(c, func(s Step) bool { return s.Name == name })
}

// takesURLsFrom is false for a step that builds its own URLs from other fields of the items.
func (s *Step) takesURLsFrom(source *Step) bool {
	if s.InputFrom == "" || s.Source() != source.Name || s.Name == source.Name {
		return false
	}
	return s.Config.URL == "" || slices.ContainsFunc(usesIn(s), func(u use) bool {
		return u.Ref == template.Ref{Source: template.Input, Key: "url"}
	})
}

// validateInput returns the fields that are carried to a step. After a fault on the way to it,
// they could be any.
func (c chain) validateInput(i int, faults *fault.List) (carried fieldSet) {
	s := &c[i]
	if s.InputFrom == "" {
		return fieldSet{}
	}
	name, field, _ := strings.Cut(s.InputFrom, ".")
	source := c.index(name)
	if source < 0 {
		others := slices.DeleteFunc((&Job{Steps: c}).StepNames(), func(name string) bool { return name == s.Name })
		faults.Missing("input_from", "step", name, others)
		return fieldSet{open: true}
	}
	if offered := cmp.Or(c[source].Output.URLsField, "detail_urls"); field != "" && field != offered {
		faults.Add("input_from", "the step %q has no urls_field %q; did you mean %q?", name, field, name+"."+offered)
	}
	trail := []int{i}
	for at := source; ; at = c.index(c[at].Source()) {
		if at < 0 {
			return fieldSet{open: true}
		}
		if slices.Contains(trail, at) {
			if at == slices.Min(trail) && at == i {
				faults.Add("input_from", "the steps wait for each other: %s; one of them must start from a URL", c.describe(append(trail, i)))
			}
			return fieldSet{open: true}
		}
		trail, carried = append(trail, at), carried.with(c[at].passedFields())
		if c[at].InputFrom == "" {
			return carried
		}
	}
}

func (c chain) describe(trail []int) string {
	names := make([]string, len(trail))
	for i, at := range trail {
		names[i] = c[at].Name
	}
	return strings.Join(names, " ← ")
}

// validateUses checks the references whose values come from the crawl itself.
func (c chain) validateUses(i int, carried fieldSet, faults *fault.List) {
	s := &c[i]
	input := fieldSet{names: []string{"url"}}.with(carried)
	if source := c.index(s.Source()); source >= 0 {
		input = input.with(c[source].ownFields())
	}
	for _, u := range usesIn(s) {
		switch u.Source {
		case template.Input:
			field := u.Key[:strings.IndexAny(u.Key+".", ".[")]
			if s.InputFrom == "" {
				faults.Add(u.path, "%s needs input_from, to name the step that it comes from", u.Ref)
			} else if !input.has(field) && !input.has(u.Key) {
				faults.Missing(u.path, "input field", u.Key, slices.Compact(slices.Sorted(slices.Values(input.names))))
			}
		case template.Pagination:
			if known := []string{"current_page", "page", "offset", "limit", "cursor"}; !slices.Contains(known, u.Key) {
				faults.Unknown(u.path, "pagination value", u.Key, known)
			}
		case template.Response:
			report(faults, u.path, selector.CheckPath(u.Key))
		}
	}
}
