package meta

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/functions/internal/understand/meta/sloppy"
)

// readJSONLD keeps the items of the page's scripts. One that is too large for the room left is passed over.
func (r *reader) readJSONLD() {
	r.room = maxJSON
	for _, id := range r.scripts {
		for _, text := range sloppy.Repair(r.tree.Raw(id), maxDepth) {
			r.flatten(Value(text))
		}
	}
	r.loading = true
	for _, script := range r.loaded() {
		for _, text := range sloppy.Repair(script, maxDepth) {
			r.flatten(Value(text))
		}
	}
}

func (r *reader) flatten(v Value) {
	if len(r.JSONLD) == maxItems {
		return
	}
	if !v.IsObject() {
		for element := range v.All() {
			if element != v {
				r.flatten(element)
			}
		}
		return
	}
	item := v.Item()
	if graph := item.Get("@graph"); graph != "" {
		if item.Get("@type") != "" {
			own := withoutGraph(v)
			r.keep(own, own.Item())
		}
		r.flatten(graph)
		return
	}
	r.keep(v, item)
}

func withoutGraph(object Value) Value {
	out := []byte{'{'}
	gjson.Parse(string(object)).ForEach(func(name, value gjson.Result) bool {
		if name.Str != "@graph" {
			out = append(out, name.Raw+":"+value.Raw+","...)
		}
		return true
	})
	out[len(out)-1] = '}'
	return Value(out)
}

func (r *reader) keep(v Value, item Item) {
	// A loader that has run has put its scripts in the page.
	if r.loading && slices.ContainsFunc(r.JSONLD, func(kept json.RawMessage) bool { return string(kept) == string(v) }) {
		return
	}
	if len(v) <= r.room && len(item.members) > 0 {
		r.room -= len(v)
		r.JSONLD = append(r.JSONLD, json.RawMessage(v))
		r.addItem(item)
	}
}

func (r *reader) addItem(item Item) {
	r.list(item)
	if main := item.Get("mainEntity").Item(); main.Get("@type") != "" {
		r.list(main)
	}
}

func (r *reader) list(item Item) {
	r.Items = append(r.Items, item)
	if id := item.Get("@id"); id != "" && len(item.members) > len(r.byID[id].members) {
		if r.byID == nil {
			r.byID = map[Value]Item{}
		}
		r.byID[id] = item
	}
	for t := range item.Types() {
		if len(r.Types) < maxTags && len(t) <= maxName && !slices.Contains(r.Types, t) {
			r.Types = append(r.Types, t)
		}
	}
}

// Resolve returns the first value as an object: the top-level item with its @id, if that says more.
func (f *Facts) Resolve(v Value) Item {
	item, id := v.Item(), v.First()
	if id.IsObject() {
		id = item.Get("@id")
	}
	if whole := f.byID[id]; len(whole.members) > len(item.members) {
		return whole
	}
	return item
}

// NameOf returns the name of what the first value is or refers to, or else its text.
func (f *Facts) NameOf(v Value) string {
	if name := f.Resolve(v).Get("name").Text(); name != "" {
		return name
	}
	return v.Name()
}
