package workflow

import (
	"maps"
	"slices"

	"github.com/trawl/trawl/shared/weburl"
)

// Downloaded is Read for a task of a final step whose URL turned out to be the file at u. Its one
// record has the fields that were carried to it, and the file as its first document.
func (p *Program) Downloaded(t Task, u weburl.URL) (Yield, error) {
	s, in, err := p.open(t)
	if err != nil {
		return Yield{}, err
	}
	r := &reading{Program: p, task: t, answer: Answer{URL: u}, step: s, in: in, page: page{base: p.Reveal(u)}}
	r.record([]row{s.extractor.blankRow()})
	item := &r.yield.Items[0]
	item.Documents = append([]weburl.URL{u}, slices.DeleteFunc(item.Documents, func(other weburl.URL) bool { return other == u })...)
	return r.yield, nil
}

// blankRow has every field, and no value.
func (x *extractor) blankRow() row {
	values := row{}
	for _, f := range x.fields {
		values[f.name] = nil
		if f.array {
			values[f.name] = []any{}
		}
	}
	return values
}

// Origins returns those that are Configured.
func (p *Program) Origins() []string { return slices.Sorted(maps.Keys(p.origins)) }
