package workflow

import (
	"maps"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/template"
)

// carry divides the fields that a step inherits by its output.metadata_fields. kept goes on towards
// the record. spare goes on only for a later step's requests, as a CSRF token does.
func (s *step) carry(in *input) (kept, spare row) {
	kept, spare = row{}, row{}
	for name, value := range overlay(in.Spare, in.Fields) {
		if _, carried := in.Fields[name]; carried && s.inherited.Keeps(name) {
			kept[name] = value
		} else if slices.ContainsFunc(s.targets, func(next *step) bool { return next.leadsToUseOf(name) }) {
			spare[name] = value
		}
	}
	return kept, spare
}

// Carried reports whether the steps before have given a task a field.
func (p *Program) Carried(t Task) func(name string) bool {
	_, in, err := p.open(t)
	return func(name string) bool { return err != nil || in.Fields[name] != nil }
}

// leadsToUseOf reports whether a request of the step, or of one after it, may use a field.
func (s *step) leadsToUseOf(name string) bool {
	return slices.ContainsFunc(s.late, func(ref template.Ref) bool { return ref.Source == template.Input && strings.Contains(ref.Key, name) }) ||
		slices.ContainsFunc(s.targets, func(next *step) bool { return next.leadsToUseOf(name) })
}

// handoff returns what the step gives the next for an item with the given fields of its own.
func (s *step) handoff(in *input, own row) handoff {
	kept, spare := s.carry(in)
	from := handoff{fields: overlay(overlay(in.Spare, in.Fields), own), spare: spare, tokens: in.Tokens}
	if named := s.Output.MetadataFields; named != nil {
		own = maps.Clone(own)
		maps.DeleteFunc(own, func(name string, _ any) bool { return !slices.Contains(named, name) })
	} else if !s.extractor.json && len(s.extractor.fields) == 0 {
		own = nil
	}
	from.carried = overlay(kept, own)
	return from
}
