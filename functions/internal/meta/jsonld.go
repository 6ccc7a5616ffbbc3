package meta

import (
	"encoding/json"
	"slices"
	"strings"
)

func (r *reader) readJSONLD() {
	for _, id := range r.scripts {
		if text := strings.TrimSpace(r.tree.Raw(id)); json.Valid([]byte(text)) {
			for v := range Value(text).All() {
				r.addItem(v.Item())
				for inner := range v.Item().Get("@graph").All() {
					r.addItem(inner.Item())
				}
			}
		}
	}
}

func (r *reader) addItem(item Item) {
	r.Items = append(r.Items, item)
	for t := range item.Types() {
		if len(r.Types) < maxTags && !slices.Contains(r.Types, t) {
			r.Types = append(r.Types, t)
		}
	}
}
