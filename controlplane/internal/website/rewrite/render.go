package rewrite

// This file writes new values as YAML.

import (
	"encoding/json"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
)

func nodeOf(value gjson.Result) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode}
	switch {
	case value.IsObject():
		n.Kind = yaml.MappingNode
		for key, member := range value.ForEach {
			n.Content = append(n.Content, nodeOf(key), nodeOf(member))
		}
	case value.IsArray():
		n.Kind = yaml.SequenceNode
		for _, item := range value.Array() {
			n.Content = append(n.Content, nodeOf(item))
		}
	case value.Type == gjson.String:
		n.Tag, n.Value = "!!str", value.Str
		unprintable := strings.ContainsFunc(n.Value, func(r rune) bool { return !unicode.IsPrint(r) })
		if unprintable || n.Value == "<<" || json.Valid([]byte(n.Value)) {
			n.Style = yaml.DoubleQuotedStyle
		}
	default:
		n.Value = value.Raw
	}
	return n
}

// block returns n in lines, of which all but the first are indented.
func block(n *yaml.Node, indent string) string {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	_ = encoder.Encode(n) // any node from nodeOf can be written
	return strings.ReplaceAll(strings.TrimSuffix(out.String(), "\n"), "\n", "\n"+indent)
}

// inline returns n on one line. Between brackets more text needs quotes.
func inline(n *yaml.Node, inFlow bool) string {
	if n.Kind == yaml.ScalarNode && !inFlow {
		return strings.TrimPrefix(block(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{n}}, ""), "- ")
	}
	text := block(&yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: []*yaml.Node{n}}, "")
	return text[1 : len(text)-1]
}
