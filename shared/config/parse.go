package config

import (
	"reflect"
	"strings"

	"github.com/trawl/trawl/shared/config/internal/jsonyaml"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/jsonvalue"
)

// ParseWorkflow reads a config in JSON or YAML over the defaults, and adds all that is wrong with
// it to faults, under path. It returns nil only if the text is unreadable.
func ParseWorkflow(text []byte, path string, faults *fault.List) *Workflow {
	w := newWorkflow()
	if !parse(text, w, path, faults) {
		return nil
	}
	w.FieldOrder = fieldOrderOf(text)
	return w
}

func newWorkflow() *Workflow {
	defaults := NewList()
	return &Workflow{Dedup: defaults.Dedup, Global: defaults.Global}
}

// ParseSchedule is ParseWorkflow for a schedule on its own.
func ParseSchedule(text, path string, faults *fault.List) *Schedule {
	s := &Schedule{}
	if !parse([]byte(text), s, path, faults) {
		return nil
	}
	return s
}

func parse(text []byte, into interface{ validate(faults *fault.List) }, path string, faults *fault.List) bool {
	var unread, invalid fault.List
	defer func() { faults.Nest(path, unread) }()
	value, ok := jsonyaml.Read(text, "", &unread)
	if !ok {
		return false
	}
	object, ok := value.(map[string]any)
	if !ok {
		unread.Add("", "%v", jsonvalue.Mismatch("an object", value))
		return false
	}
	if w, ok := into.(*Workflow); ok {
		w.open = takeOpenNumbers(object, &unread)
	}
	decode(value, reflect.ValueOf(into).Elem(), "", &unread)
	into.validate(&invalid)
	unread = append(unread, withoutEchoes(invalid, unread)...)
	return true
}

// withoutEchoes keeps one fault for each value, and none for a value that could not be read, or
// for a part of one: that would only say that it is missing.
func withoutEchoes(invalid, unread fault.List) fault.List {
	lost, blamed := map[string]bool{}, map[string]bool{}
	for _, f := range unread {
		lost[f.Path] = true
	}
	var kept fault.List
	for _, f := range invalid {
		path := f.Path
		for path != "" && !lost[path] {
			path = path[:max(strings.LastIndexAny(path, ".["), 0)]
		}
		if path == "" && !blamed[f.Path] {
			kept, blamed[f.Path] = append(kept, f), true
		}
	}
	return kept
}

// Text returns a config file's bytes as UTF-8, which is how the API takes them.
func Text(file []byte) ([]byte, error) {
	return jsonyaml.ToUTF8(file)
}
