// Package diff compares two records of one page, field by field.
package diff

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/trawl/trawl/controlplane/internal/store"
	"github.com/trawl/trawl/shared/apijson"
)

// Field is a value that differs, as JSON text on each side. A side that lacks it is "null".
type Field struct {
	Name          string
	Before, After string
}

// Fields returns what differs: the selected fields by name, and then the title, text and documents
// unless a field has already shown that change.
func Fields(before, after store.Record) []Field {
	var changed []Field
	add := func(name, before, after string) {
		shown := slices.ContainsFunc(changed, func(f Field) bool { return f.Before == before && f.After == after })
		if before != after && !shown {
			changed = append(changed, Field{name, before, after})
		}
	}
	old, now := values(before.Metadata), values(after.Metadata)
	names := slices.Sorted(maps.Keys(now))
	for _, name := range slices.Sorted(maps.Keys(old)) {
		if now[name] == nil {
			names = append(names, name)
		}
	}
	for _, name := range names {
		if a, b := orNull(old[name]), orNull(now[name]); a != b {
			changed = append(changed, Field{name, a, b})
		}
	}
	add("title", quoted(before.Title), quoted(after.Title))
	add("extracted_content", quoted(before.Content), quoted(after.Content))
	add("documents", files(before.Documents), files(after.Documents))
	return changed
}

func values(object string) (values map[string]json.RawMessage) {
	_ = json.Unmarshal([]byte(object), &values) // the column holds only JSON objects
	return values
}

func orNull(value json.RawMessage) string {
	if value == nil {
		return "null"
	}
	return string(value)
}

func quoted(s string) string {
	return string(apijson.AppendString(nil, s))
}

// files leaves out of a list of documents what differs in every job: where they are stored.
func files(documents string) string {
	list := []struct {
		Name   string `json:"name"`
		Size   int64  `json:"size_bytes"`
		SHA256 string `json:"sha256"`
	}{}
	_ = json.Unmarshal([]byte(documents), &list) // the column holds only such lists
	text, _ := json.Marshal(list)
	return string(text)
}
