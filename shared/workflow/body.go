package workflow

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/config"
)

// body is a request's body, as JSON or as a form.
type body struct {
	form bool
	data any
}

func (c *compiler) body(path string, from *config.Body) *body {
	if from == nil {
		return nil
	}
	return &body{form: from.Type == "form", data: c.value(path+".data", from.Data)}
}

func (b *body) contentType() string {
	if b.form {
		return "application/x-www-form-urlencoded"
	}
	return "application/json"
}

// encode writes data, which is b's with its texts filled in. In a form, a list repeats its name
// and a null is left out.
func (b *body) encode(data any) []byte {
	object, isObject := data.(map[string]any)
	switch {
	case !b.form:
		return []byte(jsonOf(data))
	case !isObject:
		return []byte(textOf(data))
	}
	form := url.Values{}
	for name, value := range object {
		for _, one := range listOf(value) {
			form.Add(name, textOf(one))
		}
	}
	return []byte(form.Encode())
}

// find returns the keys that lead to a parameter in the body: by its dotted path, or else to the
// outermost member of that name, as GraphQL keeps a cursor under "variables".
func (b *body) find(param string) []string {
	if b == nil {
		return nil
	}
	if keys := strings.Split(param, "."); holder(b.data, keys) != nil {
		return keys
	}
	for level := [][]string{nil}; len(level) > 0; {
		var deeper [][]string
		for _, keys := range level {
			object, _ := member(b.data, keys).(map[string]any)
			if _, ok := object[param]; ok {
				return append(keys, param)
			}
			for _, key := range slices.Sorted(maps.Keys(object)) {
				deeper = append(deeper, append(slices.Clone(keys), key))
			}
		}
		level = deeper
	}
	return nil
}

func member(data any, keys []string) any {
	for _, key := range keys {
		object, _ := data.(map[string]any)
		data = object[key]
	}
	return data
}

// holder returns the object that has the last of keys, or nil.
func holder(data any, keys []string) map[string]any {
	object, _ := member(data, keys[:len(keys)-1]).(map[string]any)
	if _, ok := object[keys[len(keys)-1]]; !ok {
		return nil
	}
	return object
}

// setMember replaces a member of a body, in quotes if the config wrote it so.
func setMember(data any, keys []string, value any) {
	object, last := holder(data, keys), keys[len(keys)-1]
	if old, quoted := object[last].(string); quoted && old != "" {
		value = textOf(value)
	}
	object[last] = value
}

// listOf returns a list's items, none for a null, and any other value by itself.
func listOf(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}

func jsonOf(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it was read from JSON, or is a string
	return strings.TrimSuffix(out.String(), "\n")
}
