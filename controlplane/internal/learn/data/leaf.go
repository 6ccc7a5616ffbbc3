package data

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trawl/trawl/controlplane/internal/learn/few"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/workflow"
)

const (
	maxLeaves    = 3000
	maxLeafDepth = 12
)

// leaf is a place in items that holds a scalar, or with many a list of them.
type leaf struct {
	path   path
	many   bool
	values []any
}

// field returns the field that takes the leaf as it is.
func (l leaf) field(doc *workflow.Document) (f config.Field) {
	if doc.Table != nil && len(l.path) == 1 && !strings.Contains(l.path[0].key, "${") {
		return config.Field{Label: l.path[0].key}
	}
	if f.Selector = cmp.Or(l.path.String(), "$"); l.many {
		f.Type = "array"
	}
	return f
}

// leavesOf returns the leaves that are worth a column, or with all set any that an example may mean.
// Those nearest the top come first.
func leavesOf(items []any, all bool) []leaf {
	f := flattener{all: all, queue: []leaf{{values: items}}}
	for i := 0; i < len(f.queue) && len(f.leaves) < maxLeaves; i++ {
		f.open(f.queue[i])
	}
	return f.leaves
}

type flattener struct {
	all           bool
	queue, leaves []leaf
}

func (f *flattener) push(at path, many bool, values []any) {
	if len(at) <= maxLeafDepth && len(f.queue) < 4*maxLeaves {
		f.queue = append(f.queue, leaf{at, many, values})
	}
}

func (f *flattener) open(l leaf) {
	scalars, objects, lists := kinds(l.values)
	if len(scalars) > 0 && (f.all || len(lists) == 0) {
		f.leaves = append(f.leaves, leaf{l.path, l.many, scalars})
	}
	keys, byKey := members(objects)
	for _, key := range keys {
		f.push(l.path.key(key), l.many, byKey[key])
	}
	switch isPoint := l.path.word(0) == "coordinates" && len(lists) > 0 && len(lists[0]) <= 3; {
	case len(lists) == 0:
	case len(l.path) == 0 || isPoint && !f.all:
		f.positions(l, lists, sampleSize)
	default:
		f.list(l, lists, scalars)
	}
}

// list opens lists within items. Some items may have a scalar in place of a list of one.
func (f *flattener) list(l leaf, lists [][]any, lone []any) {
	elements := few.Spread(slices.Concat(lists...), 5*sampleSize)
	scalars, objects, _ := kinds(elements)
	if at := l.path; len(scalars)+len(lone) > 0 {
		if l.many {
			at = at.each()
		}
		f.leaves = append(f.leaves, leaf{at, true, append(scalars, lone...)})
	}
	isLabelled := len(objects) > 0 && !l.many && f.labelled(l, objects)
	switch {
	case f.all:
		if len(objects) > 0 {
			f.push(l.path.each(), true, elements)
		}
		if !l.many {
			f.positions(l, lists, 3)
		}
	case len(objects) == 0 || isLabelled || l.many:
	case l.path.word(0) == "edges":
		var nodes []object
		for _, edge := range objects {
			if node, ok := edge["node"].(object); ok {
				nodes = append(nodes, node)
			}
		}
		f.names(l.path.each().key("node"), nodes)
	default:
		f.names(l.path.each(), objects)
	}
}

// names takes of a list of objects only what each is called.
func (f *flattener) names(at path, objects []object) {
	if _, byKey := members(objects); len(objects) > 0 && labelKey(objects[0]) != "" {
		key := labelKey(objects[0])
		f.push(at.key(key), true, byKey[key])
	}
}

func (f *flattener) positions(l leaf, lists [][]any, most int) {
	for i := range most {
		var values []any
		for _, list := range lists {
			if i < len(list) {
				values = append(values, list[i])
			}
		}
		if values == nil {
			return
		}
		f.push(l.path.at(i), l.many, values)
	}
}

// labelled opens a list such as [{"name": "Colour", "value": "red"}] by its labels, which outlast its order.
func (f *flattener) labelled(l leaf, objects []object) bool {
	label, value := labelKey(objects[0]), "value"
	if label == "rel" {
		value = "href"
	}
	if _, ok := objects[0][value]; !ok || label == "" {
		return false
	}
	var pairs []object
	for _, o := range objects {
		if name, ok := o[label].(string); ok {
			pairs = append(pairs, object{name: o[value]})
		}
	}
	names, byName := members(pairs)
	for _, name := range names {
		f.push(l.path.where(label, name).key(value), false, byName[name])
	}
	return true
}

// read returns what a field gives each of some JSON items.
func read(doc *workflow.Document, f config.Field, items []any) []any {
	return doc.Values(f, matches(items)...)
}

func matches(items []any) []field.Match {
	all := make([]field.Match, len(items))
	for i, item := range items {
		all[i].Value = item
	}
	return all
}
