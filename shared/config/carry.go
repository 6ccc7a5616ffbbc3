package config

import (
	"cmp"
	"slices"
)

// Carry says which of the fields that a step inherits get past it. Its zero value keeps all.
type Carry struct {
	limited bool
	names   []string
}

// Keeps reports whether an inherited field goes on towards the record.
func (c Carry) Keeps(name string) bool { return !c.limited || slices.Contains(c.names, name) }

// Carry returns that of one of the job's steps.
func (j *Job) Carry(s *Step) Carry {
	if s.Output.MetadataFields == nil {
		return Carry{}
	}
	names := j.namedFrom(s)
	if len(j.targets(s)) == 0 {
		// A record has its own step's fields, and those that were passed to it by name.
		names = append(append(names, s.ownFields().names...), cmp.Or(s.Output.MainContentField, "content"), "documents")
		if from := j.source(s); from != nil {
			names = append(names, from.Output.MetadataFields...)
		}
	}
	return Carry{limited: true, names: names}
}

// namedFrom returns the fields that the output of a step, or of one after it, names.
func (j *Job) namedFrom(s *Step) []string {
	names := append(slices.Clone(s.Output.MetadataFields), s.Output.KeyField, s.Output.MainContentField)
	for _, next := range j.targets(s) {
		names = append(names, j.namedFrom(&next)...)
	}
	return names
}

// source returns the step that gives s its input, or nil.
func (j *Job) source(s *Step) *Step {
	i := slices.IndexFunc(j.Steps, func(from Step) bool { return s.InputFrom != "" && from.Name == s.Source() })
	if i < 0 {
		return nil
	}
	return &j.Steps[i]
}

func (j *Job) targets(s *Step) []Step {
	return slices.DeleteFunc(slices.Clone(j.Steps), func(next Step) bool { return next.InputFrom == "" || next.Source() != s.Name })
}
