package config

import (
	"slices"
	"strconv"
	"strings"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/template"
)

// Warnings returns what a valid config still needs before a job can be made from it: variables
// that it does not set, and ENV names that env denies. A nil env denies none.
func (w *Workflow) Warnings(env func(name string) bool) fault.List {
	warnings := w.missingUnits()
	seen := map[template.Ref]bool{}
	for _, u := range append(usesIn(w), w.numberUses()...) {
		if seen[u.Ref] {
			continue
		}
		seen[u.Ref] = true
		switch u.Source {
		case template.Env:
			if env != nil && !env(u.Key) {
				warnings.Add(u.path, "%s is not set; set it in the console's Settings, or with `trawl env set %s`", u.Ref, u.Key)
			}
		case template.Variables:
			if _, _, set := findVariable(w.Variables, u.Key); !set && u.Key != "seed_url" {
				warnings.Add(u.path, "%s is not set; add it to variables, or give it with each job", u.Ref)
			}
		}
	}
	return warnings
}

// findVariable returns the variable at a dotted key, and its name with any indexes dotted too.
func findVariable(variables map[string]any, key string) (name string, value any, ok bool) {
	if value, ok := variables[key]; ok {
		return key, value, true
	}
	value = variables
	for part := range strings.SplitSeq(strings.NewReplacer("[", ".", "]", "").Replace(key), ".") {
		switch parent := value.(type) {
		case map[string]any:
			value, ok = parent[part]
		case []any:
			i, err := strconv.Atoi(part)
			if ok = err == nil && i >= 0 && i < len(parent); ok {
				value = parent[i]
			}
		default:
			ok = false
		}
		if !ok {
			return "", nil, false
		}
		name = fault.Key(name, part)
	}
	return name, value, true
}

// maxVariableSize stops variables that each repeat the next from filling the memory.
const maxVariableSize = 1 << 20

// variableGraph measures variables as they will be once filled in, and finds cycles on the way.
type variableGraph struct {
	variables map[string]any
	sizes     map[string]int
	trail     []string
	faults    *fault.List
}

func validateVariables(variables map[string]any, faults *fault.List) {
	g := variableGraph{variables: variables, sizes: map[string]int{}, faults: faults}
	for _, name := range sortedKeys(variables) {
		g.size(name, variables[name])
	}
}

// size returns 0 for a variable at fault, so that those which use it are not blamed too.
func (g *variableGraph) size(name string, value any) int {
	const (
		measuring = -1
		maxChain  = 100
	)
	path := fault.Key("variables", name)
	switch size, seen := g.sizes[name]; {
	case size == measuring:
		cycle := g.trail[slices.Index(g.trail, name):]
		g.faults.Add(path, "refers to itself: %s → %s", strings.Join(cycle, " → "), name)
		g.sizes[name] = 0
		return 0
	case seen:
		return size
	case len(g.trail) > maxChain:
		g.faults.Add(path, "is at the end of a chain of more than %d variables; shorten it", maxChain)
		return 0
	}
	g.sizes[name], g.trail = measuring, append(g.trail, name)
	size := 1 + g.contentSize(name, value)
	if size > maxVariableSize {
		g.faults.Add(path, "comes to more than %d MB once it is filled in", maxVariableSize>>20)
		size = 0
	}
	g.sizes[name], g.trail = size, g.trail[:len(g.trail)-1]
	return size
}

func (g *variableGraph) contentSize(name string, value any) (size int) {
	switch v := value.(type) {
	case string:
		size = len(v)
		for _, ref := range refsOf(v) {
			if name, value, ok := findVariable(g.variables, ref.Key); ok && ref.Source == template.Variables {
				size += g.size(name, value)
			}
		}
	case []any:
		for i, item := range v {
			size += g.size(fault.Key(name, strconv.Itoa(i)), item)
		}
	case map[string]any:
		for _, key := range sortedKeys(v) {
			size += len(key) + g.size(fault.Key(name, key), v[key])
		}
	}
	return size
}
