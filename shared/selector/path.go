package selector

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Path is a compiled path in a JSON value, as package jsonvalue reads it. The zero Path selects
// the value that it is applied to.
type Path struct {
	source string
	// readings are tried in order until one selects something.
	readings []func(s *Search, value any) []any
	many     bool
}

// CheckPath says what is wrong with a JSONPath or a dotted path, if anything.
func CheckPath(s string) error {
	_, err := CompilePath(s)
	return err
}

// CompilePath compiles a JSONPath, which starts with "$", or a dotted path such as
// "data.items[0].id". A dotted path may start with "response.", which names the whole value unless
// the value has such a key. An empty path gives the zero Path.
func CompilePath(s string) (Path, error) {
	if s == "" {
		return Path{}, nil
	}
	p := Path{source: s}
	if isJSONPath(s) {
		if err := p.addQuery(s); err != nil {
			return Path{}, fmt.Errorf("%q is not a JSONPath: %w", s, err)
		}
		return p, nil
	}
	forms := []string{s}
	if rest, ok := strings.CutPrefix(s, "response"); ok && (rest == "" || rest[0] == '.' || rest[0] == '[') {
		forms = append(forms, strings.TrimPrefix(rest, "."))
	}
	for _, form := range forms {
		if steps, ok := parseDotted(form); ok {
			p.readings = append(p.readings, func(_ *Search, value any) []any { return steps.selectFrom(value) })
			p.many = steps.many()
			continue
		}
		// Filters and slices are JSONPath's, with or without the "$".
		if !strings.HasPrefix(form, "[") {
			form = "." + form
		}
		if !strings.Contains(form, "[") || p.addQuery("$"+form) != nil {
			return Path{}, fmt.Errorf(`%q is not a path; write it like "data.items[0].id", or as JSONPath, like "$.data.items[*]"`, s)
		}
	}
	return p, nil
}

// isJSONPath tells a query from a key that starts with a dollar sign, such as "$id".
func isJSONPath(s string) bool {
	rest, ok := strings.CutPrefix(strings.TrimSpace(s), "$")
	return ok && (rest == "" || strings.ContainsRune(".[ \t\r\n", rune(rest[0])))
}

func (p *Path) addQuery(source string) error {
	q, err := parseQuery(source)
	if err != nil {
		return err
	}
	p.many = !q.singular()
	p.readings = append(p.readings, func(s *Search, root any) []any { return (&walk{Search: s, root: root}).all(q, root) })
	return nil
}

// children returns a list's items, or an object's values in the order of their keys. Go's own
// order is random, and would make an unchanged page look changed.
func children(node any) []any {
	object, ok := node.(map[string]any)
	if !ok {
		list, _ := node.([]any)
		return list
	}
	values := make([]any, 0, len(object))
	for _, key := range slices.Sorted(maps.Keys(object)) {
		values = append(values, object[key])
	}
	return values
}

// Select returns every node that a path selects in value.
func (s *Search) Select(p Path, value any) []any {
	if !s.begin(p.source) {
		return nil
	} else if p.readings == nil {
		return []any{value}
	}
	for _, reading := range p.readings {
		if nodes := reading(s, value); len(nodes) > 0 && s.err == nil {
			return nodes
		}
	}
	return nil
}

// First returns the first node that a path selects, and whether there is one.
func (s *Search) First(p Path, value any) (any, bool) {
	if nodes := s.Select(p, value); len(nodes) > 0 {
		return nodes[0], true
	}
	return nil, false
}

// Select is Search.Select for a value that is searched once. It selects nothing if it has to give up.
func (p Path) Select(value any) []any { return NewSearch(nil).Select(p, value) }

// First is Search.First for a value that is searched once.
func (p Path) First(value any) (any, bool) { return NewSearch(nil).First(p, value) }

// Many reports whether the path can select more than one node.
func (p Path) Many() bool { return p.many }
