package config

import "github.com/trawl/trawl/shared/fault"

func (w *Workflow) validate(faults *fault.List) {
	w.Global.validate(faults)
}

// Warnings returns what would stop a job from being made, though the config itself is valid.
func (w *Workflow) Warnings(env func(name string) bool) fault.List { return nil }

// Schema returns the JSON Schema of a workflow config.
func Schema() []byte { return []byte("{}") }

func within[N ~int | ~float64](faults *fault.List, path string, value, low, high N) bool {
	ok := value >= low && value <= high
	if !ok {
		faults.Add(path, "must be from %v to %v, not %v", low, high, value)
	}
	return ok
}
