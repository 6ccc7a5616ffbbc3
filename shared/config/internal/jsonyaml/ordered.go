package jsonyaml

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/trawl/trawl/shared/fault"
)

// ToJSON returns the value of text as JSON on one line, with its keys in the order that they were
// written. It returns "null" for what Read cannot read.
func ToJSON(text []byte) string {
	if _, ok := Read(text, "", new(fault.List)); !ok { // which also bounds what aliases stand for
		return "null"
	}
	text, _ = ToUTF8(text)
	var out bytes.Buffer
	if json.Compact(&out, text) != nil {
		root, _ := yamlRoot(text)
		writeNode(&out, root)
	}
	return out.String()
}

func writeNode(out *bytes.Buffer, node *yaml.Node) {
	switch node.Kind {
	case yaml.AliasNode:
		writeNode(out, node.Alias)
	case yaml.MappingNode:
		keys, values := entries(node)
		out.WriteByte('{')
		for i, key := range keys {
			out.WriteString(strings.Repeat(",", min(i, 1)))
			writeScalar(out, key)
			out.WriteByte(':')
			writeNode(out, values[key])
		}
		out.WriteByte('}')
	case yaml.SequenceNode:
		out.WriteByte('[')
		for i, item := range node.Content {
			out.WriteString(strings.Repeat(",", min(i, 1)))
			writeNode(out, item)
		}
		out.WriteByte(']')
	default:
		value, _ := scalar(node)
		writeScalar(out, value)
	}
}

func writeScalar(out *bytes.Buffer, value any) {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it is a JSON value
	out.Truncate(out.Len() - len("\n"))
}

// entries returns a mapping's keys, each where it first stands, and their values. Given a list of
// mappings, it merges them as << does.
func entries(node *yaml.Node) (keys []string, values map[string]*yaml.Node) {
	values = map[string]*yaml.Node{}
	mergeFrom := func(source *yaml.Node) {
		merged, theirs := entries(source)
		for _, key := range merged {
			if values[key] == nil {
				keys, values[key] = append(keys, key), theirs[key]
			}
		}
	}
	if node = cmp.Or(node.Alias, node); node.Kind == yaml.SequenceNode {
		for _, source := range node.Content {
			mergeFrom(source)
		}
		return keys, values
	}
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, value := cmp.Or(node.Content[i].Alias, node.Content[i]), node.Content[i+1]
		if key.Tag == "!!merge" {
			mergeFrom(value)
			continue
		}
		if values[key.Value] == nil {
			keys = append(keys, key.Value)
		}
		values[key.Value] = value
	}
	return keys, values
}
