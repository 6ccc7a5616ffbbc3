package rewrite

// This file chooses the next splice.

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
)

// splice replaces the bytes from one offset up to another.
type splice struct {
	from, to int
	with     string
}

// place is a value in the text, with its key if it has one.
type place struct {
	key, node *yaml.Node
	inFlow    bool
}

func members(collection *yaml.Node) (places []place) {
	for i := 0; i < len(collection.Content); i++ {
		p := place{inFlow: isFlow(collection)}
		if collection.Kind == yaml.MappingNode {
			p.key = collection.Content[i]
			i++
		}
		p.node = collection.Content[i]
		places = append(places, p)
	}
	return places
}

// change returns a splice that brings the value at p, which is have, nearer to want. It takes the first
// difference in the text, so an anchor is put right before its aliases are judged.
func (s source) change(p place, have, want gjson.Result) splice {
	switch {
	case len(p.node.Content) == 0:
	case p.node.Kind == yaml.MappingNode && want.IsObject() && len(want.Map()) > 0:
		return s.changeObject(p, have.Map(), want)
	case p.node.Kind == yaml.SequenceNode && want.IsArray() && len(want.Array()) > 0 && len(have.Array()) == len(p.node.Content):
		return s.changeList(p.node, have.Array(), want.Array())
	}
	return s.replace(p, want)
}

func (s source) changeObject(p place, have map[string]gjson.Result, want gjson.Result) splice {
	entries, wanted := members(p.node), want.Map()
	written := map[string]bool{}
	for _, entry := range entries {
		key := entry.key.Value
		if written[key] = true; wanted[key].Exists() && !same(have[key], wanted[key]) {
			return s.change(entry, have[key], wanted[key])
		}
	}
	unwanted := func(entry place) bool { return entry.key.Tag != "!!merge" && !wanted[entry.key.Value].Exists() }
	// A key that << brings in is overridden like one that is missing.
	at := -1
	for key, value := range want.ForEach {
		if at++; written[key.Str] || same(have[key.Str], value) {
			continue
		}
		if at < len(entries) && unwanted(entries[at]) && same(have[entries[at].key.Value], value) { // it is renamed
			return s.replace(place{node: entries[at].key, inFlow: entries[at].inFlow}, key)
		}
		return s.insert(p.node, len(entries), &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{nodeOf(key), nodeOf(value)}})
	}
	if i := slices.IndexFunc(entries, unwanted); i >= 0 {
		return s.remove(p.node, i)
	}
	return s.replace(p, want)
}

func (s source) changeList(list *yaml.Node, have, want []gjson.Result) splice {
	i := commonStart(have, want, alike)
	switch {
	case len(have) < len(want):
		return s.insert(list, i, &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{nodeOf(want[i])}})
	case len(have) > len(want):
		return s.remove(list, i)
	}
	i = commonStart(have, want, same)
	return s.change(members(list)[i], have[i], want[i])
}

func (s source) replace(p place, want gjson.Result) splice {
	old, now := p.node, nodeOf(want)
	if quotes := old.Style & (yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle); want.Type == gjson.String && now.Style == 0 {
		now.Style = quotes
	}
	text := inline(now, p.inFlow)
	if p.key == nil || !isBlock(old) && !isBlank(old) {
		return splice{s.content(old), s.end(p), text}
	}
	if old.Anchor != "" {
		text = "&" + old.Anchor + " " + text
	}
	return splice{s.end(place{node: p.key}), s.end(p), ": " + text}
}

// insert makes the one member of added the collection's i-th.
func (s source) insert(collection *yaml.Node, i int, added *yaml.Node) splice {
	all := members(collection)
	first := s.memberStart(all[0])
	if isFlow(collection) {
		text := inline(added, true)
		if text = text[1 : len(text)-1]; i == 0 {
			return splice{first, first, text + ", "}
		}
		at := s.end(all[i-1])
		return splice{at, at, ", " + text}
	}
	indent := strings.Repeat(" ", first-s.lineStart(first))
	if i == 0 {
		return splice{first, first, block(added, indent) + "\n" + indent}
	}
	at := s.lineEnd(s.end(all[i-1]))
	return splice{at, at, "\n" + indent + block(added, indent)}
}

// remove takes out a collection's i-th member, which is not its only one.
func (s source) remove(collection *yaml.Node, i int) splice {
	all := members(collection)
	from, to := s.memberStart(all[i]), s.end(all[i])
	if isFlow(collection) {
		if after := strings.TrimLeft(s.text[to:], " "); strings.HasPrefix(after, ",") {
			to = len(s.text) - len(strings.TrimLeft(after[1:], " "))
		} else if before := strings.TrimRight(s.text[:from], " "); strings.HasSuffix(before, ",") {
			from = len(before) - 1
		}
		return splice{from, to, ""}
	}
	to = s.lineEnd(to)
	if line := s.lineStart(from); strings.TrimSpace(s.text[line:from]) == "" {
		return splice{line, s.nextLine(to), ""}
	}
	// It shares its line with a dash, which the next member takes over.
	return splice{from, len(s.text) - len(strings.TrimLeft(s.text[to:], " \r\n")), ""}
}
