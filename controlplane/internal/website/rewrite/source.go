package rewrite

// This file finds where values start and end in a YAML text.

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

var (
	properties   = regexp.MustCompile(`^([&!][^\s,\]}]*\s*)*`)
	doubleQuoted = regexp.MustCompile(`(?s)^"(\\.|[^"\\])*"`)
	singleQuoted = regexp.MustCompile(`^'(''|[^'])*'`)
	closing      = regexp.MustCompile(`^([\s,\[{]|#.*)*[\]}]`)
	colon        = regexp.MustCompile(`^ *:`)
)

type source struct {
	text string
	// lines has the offset of each line.
	lines []int
}

// read returns a nil root for what is not YAML.
func read(text string) (s source, root *yaml.Node) {
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil || len(document.Content) == 0 {
		return s, nil
	}
	s.text = text
	for at := 0; at < len(text); at = s.nextLine(at) {
		s.lines = append(s.lines, at)
	}
	return s, document.Content[0]
}

func isFlow(n *yaml.Node) bool { return n.Style&yaml.FlowStyle != 0 }

func isBlock(n *yaml.Node) bool { return len(n.Content) > 0 && !isFlow(n) }

// isBlank reports whether n is a null that is written as nothing at all.
func isBlank(n *yaml.Node) bool { return n.Tag == "!!null" && n.Value == "" }

func (s source) lineStart(at int) int { return strings.LastIndexByte(s.text[:at], '\n') + 1 }

func (s source) nextLine(at int) int {
	line, _, _ := strings.Cut(s.text[at:], "\n")
	return min(at+len(line)+1, len(s.text))
}

func (s source) lineEnd(at int) int {
	return at + len(strings.TrimRight(s.text[at:s.nextLine(at)], "\r\n"))
}

// start is where a node begins, with its anchor and tag.
func (s source) start(n *yaml.Node) int {
	if n.Line > len(s.lines) {
		return len(s.text)
	}
	at := s.lines[n.Line-1]
	for range n.Column - 1 {
		_, size := utf8.DecodeRuneInString(s.text[at:])
		at += size
	}
	return at
}

// content is where a node begins after its anchor and tag.
func (s source) content(n *yaml.Node) int { return s.past(properties, s.start(n)) }

func (s source) past(pattern *regexp.Regexp, at int) int {
	return at + len(pattern.FindString(s.text[at:]))
}

// memberStart is where an entry's key, or an item's dash, stands.
func (s source) memberStart(p place) int {
	if p.key != nil {
		return s.start(p.key)
	} else if p.inFlow {
		return s.start(p.node)
	}
	return max(strings.LastIndexByte(s.text[:s.start(p.node)], '-'), 0)
}

// end is the offset after a value's last character.
func (s source) end(p place) int {
	n := p.node
	if isBlank(n) && p.key != nil {
		return s.past(colon, s.end(place{node: p.key}))
	}
	at := s.content(n)
	if all := members(n); len(all) > 0 {
		at = s.end(all[len(all)-1])
	}
	switch {
	case n.Kind == yaml.AliasNode:
		return min(at+len("*")+len(n.Value), len(s.text))
	case isFlow(n):
		return s.past(closing, at)
	case n.Style&yaml.DoubleQuotedStyle != 0:
		return s.past(doubleQuoted, at)
	case n.Style&yaml.SingleQuotedStyle != 0:
		return s.past(singleQuoted, at)
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		at = s.lineEnd(at)
	}
	// Unquoted text has no escapes, so its words stand as they are, however its lines are folded.
	for word := range strings.FieldsSeq(n.Value) {
		if i := strings.Index(s.text[at:], word); i >= 0 {
			at += i + len(word)
		}
	}
	return at
}
