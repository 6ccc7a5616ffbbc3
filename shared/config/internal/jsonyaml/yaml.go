package jsonyaml

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/trawl/trawl/shared/fault"
)

// aliasAllowance is how many bytes aliases may add to a config. A few nested ones can otherwise
// stand for gigabytes.
const aliasAllowance = 1 << 20

var (
	jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d{1,3})?$`)
	// selectorPath matches the places where a config has a CSS selector, and idSelector a comment
	// that was probably meant as the end of one.
	selectorPath = regexp.MustCompile(`(\.|_)selector$|\.(selectors|fields)\.[^.]+$`)
	idSelector   = regexp.MustCompile(`^#[\pL_-]`)
)

func readYAML(text []byte, path string, faults *fault.List) (any, error) {
	root, err := yamlRoot(text)
	if err != nil {
		return nil, err
	}
	r := yamlReader{faults: faults, budget: 2*len(text) + aliasAllowance}
	return r.value(root, path, 0)
}

func yamlRoot(text []byte) (*yaml.Node, error) {
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var next yaml.Node
		err := decoder.Decode(&next)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, errors.New("is empty; write it in JSON or YAML")
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxError(text, err)
		case len(next.Content) == 0 || next.Content[0].Tag == "!!null" && next.Content[0].Value == "":
		case root != nil:
			return nil, fmt.Errorf("a second YAML document starts at line %d; keep one config to a file", next.Line)
		default:
			root = next.Content[0]
		}
	}
}

type yamlReader struct {
	faults *fault.List
	budget int
}

func (r *yamlReader) value(node *yaml.Node, path string, depth int) (any, error) {
	if err := checkDepth(path, depth); err != nil {
		return nil, err
	}
	if r.budget -= 1 + len(node.Value); r.budget < 0 {
		return nil, fmt.Errorf("its aliases stand for more than %d MB of text; use fewer", aliasAllowance>>20)
	}
	switch node.Kind {
	case yaml.AliasNode:
		return r.value(node.Alias, path, depth+1)
	case yaml.MappingNode:
		return r.object(node, path, depth)
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			var err error
			if list[i], err = r.value(item, fault.Index(path, i), depth+1); err != nil {
				return nil, err
			}
		}
		return list, nil
	default:
		return scalar(node)
	}
}

// scalar takes for a number only what JSON would, so that 0123, 12:30, no and 2024-01-01 stay as
// they were written.
func scalar(node *yaml.Node) (any, error) {
	switch tag := node.ShortTag(); {
	case tag == "!!null":
		return nil, nil //nolint:nilnil // null is a value
	case tag == "!!bool":
		return strings.EqualFold(node.Value, "true"), nil
	case !strings.HasPrefix(tag, "!!") || tag == "!!binary":
		return nil, fmt.Errorf("line %d: the YAML tag %s is not supported; if it is part of the value, put that in quotes", node.Line, tag)
	case (node.Style == 0 || tag != "!!str") && jsonNumber.MatchString(node.Value):
		return json.Number(node.Value), nil
	}
	return node.Value, nil
}

func (r *yamlReader) object(node *yaml.Node, path string, depth int) (any, error) {
	object, lines := map[string]any{}, map[string]int{}
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, content := cmp.Or(node.Content[i].Alias, node.Content[i]), node.Content[i+1]
		if key.Kind != yaml.ScalarNode {
			return nil, fmt.Errorf("line %d: a key must be plain text; put a value that starts with { or [ in quotes", key.Line)
		}
		r.budget -= len(key.Value)
		at := fault.Key(path, key.Value)
		value, err := r.value(content, at, depth+1)
		if err != nil {
			return nil, err
		}
		if key.Tag == "!!merge" {
			if !merge(object, value) {
				return nil, fmt.Errorf("line %d: << must be given an object, or a list of objects", key.Line)
			}
			continue
		}
		if first, repeated := lines[key.Value]; repeated {
			r.faults.Add(at, "is given twice, on lines %d and %d; keep one", first, key.Line)
		}
		r.checkComment(key, content, at)
		object[key.Value], lines[key.Value] = value, key.Line
	}
	return object, nil
}

// checkComment catches `title: div #main`, which YAML reads as "div" and a comment.
func (r *yamlReader) checkComment(key, content *yaml.Node, path string) {
	comment := cmp.Or(content.LineComment, key.LineComment)
	if content.Kind == yaml.ScalarNode && content.Style == 0 && idSelector.MatchString(comment) && selectorPath.MatchString(path) {
		r.faults.Add(path, "YAML reads %.40q on line %d as a comment; put the selector in quotes, or a space after the #", comment, key.Line)
	}
}

// merge adds to object the keys that it lacks, and reports whether from was fit to be merged.
func merge(object map[string]any, from any) bool {
	sources, ok := from.([]any)
	if !ok {
		sources = []any{from}
	}
	for _, source := range sources {
		entries, ok := source.(map[string]any)
		if !ok {
			return false
		}
		for key, value := range entries {
			if _, set := object[key]; !set {
				object[key] = value
			}
		}
	}
	return true
}
