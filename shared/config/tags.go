package config

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/trawl/trawl/shared/fault"
)

// What holds for a key wherever it stands is written in its field's tag, from which validation,
// the JSON Schema and the reference all take it:
//
//	required:"true"   it must be given
//	oneof:"a b"       its only values
//	range:"1 100"     its least and greatest value
//	refs:"job"        which ${…} its strings may hold; see refs.go

// node is a value somewhere in a config.
type node struct {
	reflect.Value
	path string
	// tag is that of the nearest key above, and refs that of the nearest one that has any.
	tag  reflect.StructTag
	refs string
}

// walk visits n and all that is given below it, in a fixed order.
func (n node) walk(visit func(node)) {
	if n.Kind() == reflect.Pointer || n.Kind() == reflect.Interface {
		if n.Value = n.Elem(); n.IsValid() {
			n.walk(visit)
		}
		return
	}
	visit(n)
	switch n.Kind() {
	case reflect.Struct:
		for _, k := range keysOf(n.Type()) {
			child := node{n.FieldByIndex(k.Index), fault.Key(n.path, k.name), k.Tag, n.refs}
			if refs, ok := k.Tag.Lookup("refs"); ok {
				child.refs = refs
			}
			if !child.IsZero() || !strings.Contains(k.Tag.Get("json"), ",omit") {
				child.walk(visit)
			}
		}
	case reflect.Slice:
		for i := range n.Len() {
			node{n.Index(i), fault.Index(n.path, i), n.tag, n.refs}.walk(visit)
		}
	case reflect.Map:
		names := n.MapKeys()
		slices.SortFunc(names, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, name := range names {
			node{n.MapIndex(name), fault.Key(n.path, name.String()), n.tag, n.refs}.walk(visit)
		}
	default:
	}
}

// checkTags holds every value in object to the tags of its key.
func checkTags(object any, faults *fault.List) {
	node{Value: reflect.ValueOf(object)}.walk(func(n node) {
		switch {
		case n.Kind() == reflect.String:
			checkText(n, faults)
		case n.CanInt():
			checkRange(n, float64(n.Int()), faults)
		case n.CanFloat():
			checkRange(n, n.Float(), faults)
		case n.Kind() == reflect.Map && n.refs != refsLiteral:
			for _, name := range n.MapKeys() {
				if strings.Contains(name.String(), "${") {
					faults.Add(n.path, "${…} is not filled in within a key, only within a value")
					break
				}
			}
		}
	})
}

func checkText(n node, faults *fault.List) {
	known := strings.Fields(n.tag.Get("oneof"))
	missing := n.tag.Get("required") != "" && strings.TrimSpace(n.String()) == ""
	switch err := checkRefs(n); {
	case err != nil:
		faults.Add(n.path, "%v", err)
	case missing && len(known) > 0:
		faults.Add(n.path, "is required; use one of: %s", strings.Join(known, ", "))
	case missing:
		faults.Add(n.path, "is required")
	case len(known) > 0:
		faults.OneOf(n.path, n.String(), known...)
	}
}

func checkRange(n node, value float64, faults *fault.List) {
	if low, high, ok := rangeOf(n.tag); ok && !(value >= low && value <= high) {
		faults.Add(n.path, "must be from %s to %s, not %.40s", decimal(low), decimal(high), decimal(value))
	}
}

func rangeOf(tag reflect.StructTag) (low, high float64, ok bool) {
	_, err := fmt.Sscan(tag.Get("range"), &low, &high)
	return low, high, err == nil
}

func decimal(f float64) string {
	return strconv.FormatFloat(f, 'f', -1, 64)
}
