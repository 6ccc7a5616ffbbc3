package workflow

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"

	"github.com/trawl/trawl/shared/outcome"
)

// input is a Task's Input. It is stored, so keys are only ever added.
type input struct {
	// Fields are carried from the steps before.
	Fields map[string]any `json:"fields,omitempty"`
	// Spare are those that no record is to have, and that a later step's request needs.
	Spare map[string]any `json:"spare,omitempty"`
	// Refs holds the value of each ${input.…} and ${response.…} that the step's requests use.
	Refs map[string]any `json:"refs,omitempty"`
	Page position       `json:"page,omitzero"`
	// Tokens holds, by the names of their placeholders, those that the steps before got for the job.
	Tokens map[string]string `json:"tokens,omitempty"`
	// Sole is set if the step has no other task, so that it may get more of them.
	Sole bool `json:"sole,omitempty"`
	// Then, in a sample, is the task for which this one only opens the way.
	Then *laterTask `json:"then,omitempty"`
}

// withPosition returns the input of another page of the same list.
func (in input) withPosition(to position) *input {
	in.Refs, in.Page = maps.Clone(in.Refs), to
	return &in
}

// mapText returns a copy with every string that came from a site passed through change.
func (in input) mapText(change func(string) string) input {
	in.Fields, in.Spare, in.Refs = mapStrings(in.Fields, change), mapStrings(in.Spare, change), mapStrings(in.Refs, change)
	if cursor, ok := in.Page.Cursor.(string); ok {
		in.Page.Cursor = change(cursor)
	}
	return in
}

func (p *Program) encodeInput(in *input) []byte {
	encoded := jsonOf(in.mapText(p.store))
	if encoded == "{}" {
		return nil
	}
	return []byte(encoded)
}

// open returns a task's step and input.
func (p *Program) open(t Task) (*step, *input, error) {
	if t.Step < 0 || t.Step >= len(p.steps) {
		return nil, nil, &Error{outcome.InternalError, fmt.Sprintf("the job has no step %d", t.Step)}
	}
	if s := p.steps[t.Step]; len(t.Input) == 0 && s.pager != nil && p.job.Crawled(t.Step) { // a list's first page, as its user gave it
		first, err := p.firstTask(s, handoff{url: t.URL, page: t.URL})
		if err != nil {
			return nil, nil, &Error{outcome.BadVariable, p.Scrub(err.Error())}
		}
		t.Input = first.Input
	}
	var in input
	if len(t.Input) > 0 {
		decoder := json.NewDecoder(bytes.NewReader(t.Input))
		decoder.UseNumber()
		if err := decoder.Decode(&in); err != nil {
			return nil, nil, &Error{outcome.InternalError, "the task's input cannot be read: " + err.Error()}
		}
		in = in.mapText(p.restore)
		p.hideTokens(&in)
	}
	return p.steps[t.Step], &in, nil
}
