package config

import (
	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/shared/config/internal/jsonyaml"
)

// FieldOrder has each step's fields in the order of the config's text, by the step's name. It is
// kept beside the steps, since their JSON says which history a job has, and order must not.
type FieldOrder map[string][]FieldName

// FieldName is the name of a field, and those of the fields in it.
type FieldName struct {
	Name   string      `json:"name"`
	Fields []FieldName `json:"fields,omitempty"`
}

// ToJSON returns a readable config as JSON on one line, with its keys in the order that they were written.
func ToJSON(text []byte) string { return jsonyaml.ToJSON(text) }

func fieldOrderOf(text []byte) (order FieldOrder) {
	for _, step := range gjson.Get(ToJSON(text), "steps").Array() {
		var names []FieldName
		for key, value := range step.ForEach {
			switch key.Str {
			case "selectors":
				names = append(names, fieldNamesOf(value)...)
			case "config":
				names = append(names, fieldNamesOf(value.Get("extraction.fields"))...)
				names = append(names, fieldNamesOf(value.Get("response.metadata_fields"))...)
			}
		}
		if len(names) == 0 || len(names) == 1 && names[0].Fields == nil { // which have no order
			continue
		} else if order == nil {
			order = FieldOrder{}
		}
		order[step.Get("name").String()] = names
	}
	return order
}

func fieldNamesOf(fields gjson.Result) (names []FieldName) {
	if !fields.IsObject() {
		return nil
	}
	for name, field := range fields.ForEach {
		names = append(names, FieldName{Name: name.Str})
		if field.IsObject() {
			names[len(names)-1].Fields = fieldNamesOf(field.Get("fields"))
		}
	}
	return names
}
