package selector

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"
)

// Path is a compiled path in a JSON value, as package jsonvalue reads it. The zero Path selects
// the value that it is applied to.
type Path struct {
	// readings are tried in order until one selects something.
	readings []func(value any) []any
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
	var p Path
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
			p.readings = append(p.readings, steps.selectFrom)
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

func (p *Path) addQuery(s string) error {
	parsed, err := jsonpath.Parse(s)
	if err != nil {
		return err
	}
	query := parsed.Query()
	p.many = query.Singular() == nil
	p.readings = append(p.readings, func(root any) []any {
		nodes := []any{root}
		for _, segment := range query.Segments() {
			var next []any
			for _, node := range nodes {
				next = appendSegment(next, segment, node, root)
			}
			nodes = next
		}
		return nodes
	})
	return nil
}

// appendSegment applies one segment. The library visits an object's members in Go's random map
// order, which would make an unchanged page look changed, so they are handed to it sorted.
func appendSegment(found []any, segment *spec.Segment, node, root any) []any {
	for _, sel := range segment.Selectors() {
		switch sel.(type) {
		case spec.WildcardSelector, *spec.FilterSelector:
			found = append(found, sel.Select(children(node), root)...)
		default:
			found = append(found, sel.Select(node, root)...)
		}
	}
	if segment.IsDescendant() {
		for _, child := range children(node) {
			found = appendSegment(found, segment, child, root)
		}
	}
	return found
}

// children returns a list's items, or an object's values in the order of their keys.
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

// Select returns every node that the path selects in value.
func (p Path) Select(value any) []any {
	if p.readings == nil {
		return []any{value}
	}
	for _, reading := range p.readings {
		if nodes := reading(value); len(nodes) > 0 {
			return nodes
		}
	}
	return nil
}

// First returns the first node that the path selects, and whether there is one.
func (p Path) First(value any) (any, bool) {
	if nodes := p.Select(value); len(nodes) > 0 {
		return nodes[0], true
	}
	return nil, false
}

// Many reports whether the path can select more than one node.
func (p Path) Many() bool { return p.many }
