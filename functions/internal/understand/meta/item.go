package meta

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

// Value is valid, compact JSON, or empty for what is missing. Its methods take one value and a list
// of them alike, as schema.org does.
type Value string

// Item is an object, with its first maxProperties members found once.
type Item struct {
	members []member
}

type member struct {
	name  string
	value Value
}

// All yields the elements of a list, or else the value itself.
func (v Value) All() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		switch {
		case v == "" || v == "null":
		case v[0] == '[':
			gjson.Parse(string(v)).ForEach(func(_, element gjson.Result) bool { return yield(Value(element.Raw)) })
		default:
			yield(v)
		}
	}
}

// First returns the first of All.
func (v Value) First() Value {
	for first := range v.All() {
		return first
	}
	return ""
}

// IsObject reports whether the value is one object.
func (v Value) IsObject() bool { return v != "" && v[0] == '{' }

// Item returns the first value as an object, which is empty if it is none.
func (v Value) Item() Item {
	var item Item
	if v = v.First(); v.IsObject() {
		item.members = make([]member, 0, min(len(v)/16+1, 16))
		gjson.Parse(string(v)).ForEach(func(name, value gjson.Result) bool {
			item.members = append(item.members, member{term(name.Str), Value(value.Raw)})
			return len(item.members) < maxProperties
		})
	}
	return item
}

// Text returns the first value on one line: a string, a number as written, or an object's @value.
func (v Value) Text() string {
	switch v = v.First(); {
	case v.IsObject():
		return v.Item().Get("@value").Text()
	case v == "" || v == "null" || v[0] == '[':
		return ""
	case v[0] == '"':
		return Clip(decoded(decoded(gjson.Parse(string(v)).Str)), maxText) // twice, as in "&amp;#8217;"
	}
	return Clip(string(v), maxText)
}

// Name returns the name of the first value if it is an object, and otherwise its text.
func (v Value) Name() string {
	if name := v.Item().Get("name").Text(); name != "" {
		return name
	}
	return v.Text()
}

// Get returns a property, whatever the case of its name.
func (i Item) Get(name string) Value {
	for _, m := range i.members {
		if len(m.name) == len(name) && strings.EqualFold(m.name, name) {
			return m.value
		}
	}
	return ""
}

// Types yields the item's types without their prefixes.
func (i Item) Types() iter.Seq[string] {
	return func(yield func(string) bool) {
		for t := range i.Get("@type").All() {
			if name := term(t.Text()); name != "" && !yield(name) {
				return
			}
		}
	}
}

// Is reports whether the item has one of the types.
func (i Item) Is(types ...string) bool {
	for own := range i.Types() {
		for _, t := range types {
			if strings.EqualFold(own, t) {
				return true
			}
		}
	}
	return false
}

// term returns "Product" for "https://schema.org/Product" and for "schema:Product".
func term(name string) string {
	name = strings.TrimSuffix(name, "/")
	return name[strings.LastIndexAny(name, "/:#")+1:]
}
