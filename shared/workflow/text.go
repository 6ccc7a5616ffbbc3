package workflow

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/selector"
	"github.com/trawl/trawl/shared/template"
)

// text is a config's string with its variables and metadata put in. What is left to look up is
// ENV, which depends on who may see the result, and what differs from task to task.
type text []part

// part is a ref, or else a value.
type part struct {
	ref template.Ref
	// value is a JSON value, in which a config's own strings are of type text.
	value any
	// written is set for the config's own characters, which are never escaped.
	written bool
}

// isLate reports whether a ref has its value only once there is a task.
func isLate(ref template.Ref) bool {
	return ref.Source == template.Input || isPaging(ref)
}

func isSecret(ref template.Ref) bool { return ref.Source == template.Env }

// isPaging reports whether a ref's value may differ between the pages of one list.
func isPaging(ref template.Ref) bool {
	return ref.Source == template.Pagination || ref.Source == template.Response
}

func (t text) uses(match func(template.Ref) bool) bool {
	return slices.ContainsFunc(t, func(p part) bool { return match(p.ref) })
}

// compiler reads a job's strings, and gathers the faults and the references that it meets.
type compiler struct {
	job    *config.Job
	env    map[string]string
	faults fault.List
	refs   map[template.Ref]bool
	// open holds the config variables that are being put in, to tell a cycle.
	open []string
}

func (c *compiler) text(path, s string) text {
	parsed, err := template.Parse(s)
	if err != nil {
		c.faults.Add(path, "%v", err)
		return nil
	}
	var t text
	refs := parsed.Refs()
	for i, literal := range literals(parsed, s) {
		if literal != "" {
			t = append(t, part{value: literal, written: true})
		}
		if i == len(refs) {
			break
		}
		value := c.resolve(path, refs[i])
		inner, ok := value.(text)
		if !ok {
			inner = text{{value: value}}
		}
		// A variable that opens a string is as good as written there: it may be a whole URL.
		opens := len(t) == 0
		for _, p := range inner {
			p.written = p.written && opens
			t = append(t, p)
		}
	}
	return t
}

// literals returns the text around the refs of t, which was parsed from s.
func literals(t template.Template, s string) []string {
	gap := "\x00\x01"
	for strings.Contains(s, gap) {
		gap += "\x01"
	}
	gapped, _ := t.Render(func(template.Ref) (any, bool) { return gap, true }, nil) // every ref is found
	return strings.Split(gapped, gap)
}

// value compiles the strings in a JSON value. One that is just a ref keeps the type of its value.
func (c *compiler) value(path string, value any) any {
	return jsonvalue.MapLeaves(value, func(leaf any) any {
		s, ok := leaf.(string)
		if !ok {
			return leaf
		}
		if parsed, err := template.Parse(s); err == nil {
			if ref, whole := parsed.Whole(); whole {
				return c.resolve(path, ref)
			}
		}
		return c.text(path, s)
	})
}

func (c *compiler) texts(path string, values map[string]string) map[string]text {
	compiled := make(map[string]text, len(values))
	for _, name := range slices.Sorted(maps.Keys(values)) {
		compiled[name] = c.text(fault.Key(path, name), values[name])
	}
	return compiled
}

// fixed compiles a string that must be the same for the whole job, such as a selector.
func (c *compiler) fixed(path, s string) string {
	t := c.text(path, s)
	if t.uses(func(ref template.Ref) bool { return isLate(ref) || isSecret(ref) }) {
		c.faults.Add(path, "may refer only to variables and metadata that are not secret")
		return ""
	}
	return new(scope).text(t)
}

func (c *compiler) resolve(path string, ref template.Ref) any {
	c.refs[ref] = true
	switch ref.Source {
	case template.Variables:
		return c.variable(path, ref)
	case template.Metadata:
		value, ok := dig(c.job.Metadata, ref.Key)
		if !ok {
			c.faults.Add(path, "%s is not set; give it in the job's metadata", ref)
		}
		return value
	case template.Env:
		if _, ok := c.env[ref.Key]; !ok {
			c.faults.Add(path, "%s is not set; set it in the console's Settings, or with `trawl env set %s`", ref, ref.Key)
		}
	}
	return text{{ref: ref}}
}

func (c *compiler) variable(path string, ref template.Ref) any {
	if value, ok := dig(c.job.JobVariables, ref.Key); ok {
		return value
	}
	if ref.Key == seedVariable && c.job.SeedURL != "" {
		return c.job.SeedURL
	}
	value, ok := dig(c.job.Variables, ref.Key)
	switch {
	case !ok:
		c.faults.Add(path, "%s is not set; give it in the config's or the job's variables", ref)
		return nil
	case slices.Contains(c.open, ref.Key):
		c.faults.Add(path, "%s refers to itself, through %s", ref, strings.Join(c.open, ", "))
		return nil
	}
	c.open = append(c.open, ref.Key)
	defer func() { c.open = c.open[:len(c.open)-1] }()
	return c.value(path, value)
}

const seedVariable = "seed_url"

// dig returns the value at a ref's key. Several matches make a list.
func dig(value any, key string) (any, bool) {
	path, err := selector.CompilePath(key)
	if err != nil {
		return nil, false
	}
	if path.Many() {
		nodes := path.Select(value)
		return nodes, len(nodes) > 0
	}
	return path.First(value)
}

// mapStrings is jsonvalue.MapStrings for an object.
func mapStrings(object map[string]any, change func(string) string) map[string]any {
	changed, _ := jsonvalue.MapStrings(object, change).(map[string]any)
	return changed
}

// textOf returns a JSON value as it stands in a string.
func textOf(value any) string {
	s, err := template.Text(value)
	if err != nil {
		return fmt.Sprint(value)
	}
	return s
}
