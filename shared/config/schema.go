package config

import (
	"embed"
	"encoding/json"
	"io/fs"
	"maps"
	"reflect"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

//go:embed meanings/*.yaml
var meaningFiles embed.FS

// meanings says what each key is for, by the name of its struct.
var meanings = sync.OnceValue(func() map[string]map[string]string {
	m := map[string]map[string]string{}
	names, _ := fs.Glob(meaningFiles, "meanings/*") // the pattern is valid
	for _, name := range names {
		text, _ := meaningFiles.ReadFile(name) // it is embedded
		if err := yaml.Unmarshal(text, &m); err != nil {
			panic("config: " + name + ": " + err.Error())
		}
	}
	return m
})

const boolPattern = `^\s*(true|True|TRUE|false|False|FALSE|yes|Yes|YES|no|No|NO|on|On|ON|off|Off|OFF)\s*$`

// schema is a part of a JSON Schema.
type schema map[string]any

// Schema returns the JSON Schema of a workflow config. It holds each key's name, type and range,
// and accepts all that ParseWorkflow does; the rules between keys are ParseWorkflow's alone.
func Schema() []byte {
	defs := schema{}
	root := objectSchema(reflect.TypeFor[Workflow](), defs)
	maps.Copy(root, schema{
		"$schema": "https://json-schema.org/draft/2020-12/schema",
		"title":   "Trawl workflow config",
		"type":    "object",
		"$defs":   defs,
	})
	text, _ := json.MarshalIndent(root, "", "  ") // it holds only what JSON can
	return append(text, '\n')
}

func objectSchema(t reflect.Type, defs schema) schema {
	properties, required := schema{}, []string{}
	for _, k := range keysOf(t) {
		property := valueSchema(k.Type, k.Tag, defs)
		property["description"] = meaning(t, k)
		if properties[k.name] = property; k.Tag.Get("required") != "" {
			required = append(required, k.name)
		}
	}
	s := schema{"type": []string{"object", "null"}, "properties": properties, "additionalProperties": false}
	if len(required) > 0 {
		s["required"] = required
	}
	// The other forms of shorthand.go.
	switch t {
	case reflect.TypeFor[Field]():
		s["type"] = []string{"string", "number", "object", "null"}
	case reflect.TypeFor[Gates](), reflect.TypeFor[InfiniteScroll](), reflect.TypeFor[Screenshot]():
		s["type"], s["pattern"] = []string{"boolean", "string", "object", "null"}, boolPattern
	case reflect.TypeFor[Credentials]():
		properties["token"] = properties["token_field"]
	case reflect.TypeFor[Authentication]():
		properties["token"] = properties["token_field"]
		nested := valueSchema(reflect.TypeFor[Credentials](), "", defs)
		nested["description"] = "Another place for the keys beside type."
		properties["config"] = nested
	}
	return s
}

// meaning returns the description of a key of t, which may be that of a struct embedded in t.
func meaning(t reflect.Type, k key) string {
	if last := len(k.Index) - 1; last > 0 {
		t = t.FieldByIndex(k.Index[:last]).Type
	}
	return meanings()[t.Name()][k.name]
}

func valueSchema(t reflect.Type, tag reflect.StructTag, defs schema) schema {
	switch t.Kind() {
	case reflect.Pointer:
		return valueSchema(t.Elem(), tag, defs)
	case reflect.Struct:
		if _, known := defs[t.Name()]; !known {
			defs[t.Name()] = nil // a field has fields
			defs[t.Name()] = objectSchema(t, defs)
		}
		return schema{"$ref": "#/$defs/" + t.Name()}
	case reflect.Map:
		return schema{"type": []string{"object", "null"}, "additionalProperties": valueSchema(t.Elem(), tag, defs)}
	case reflect.Slice:
		return schema{"type": []string{"array", "null"}, "items": valueSchema(t.Elem(), tag, defs)}
	case reflect.String:
		return textSchema(tag)
	case reflect.Bool:
		return schema{"type": []string{"boolean", "string", "null"}, "pattern": boolPattern}
	case reflect.Int, reflect.Int64, reflect.Float64:
		return numberSchema(t, tag)
	default:
		return schema{}
	}
}

func textSchema(tag reflect.StructTag) schema {
	var values []any
	for value := range strings.FieldsSeq(tag.Get("oneof")) {
		values = append(values, value)
	}
	switch {
	case values == nil:
		return schema{"type": []string{"string", "number", "boolean", "null"}}
	case tag.Get("required") == "":
		values = append(values, nil)
	}
	return schema{"enum": values}
}

func numberSchema(t reflect.Type, tag reflect.StructTag) schema {
	const quoted = `[+-]?[0-9.]+([eE][+-]?[0-9]+)?`
	s := schema{"type": []string{"number", "string", "null"}, "pattern": `^\s*` + quoted + `\s*$`}
	if t.Kind() != reflect.Float64 {
		s["type"] = []string{"integer", "string", "null"}
	}
	if t == reflect.TypeFor[Span]() {
		s["pattern"] = `^\s*(` + quoted + `|(` + spanPart + `)+)\s*$`
	}
	s["pattern"] = s["pattern"].(string) + `|\$\{(variables|metadata)\.`
	if low, high, ok := rangeOf(tag); ok {
		s["minimum"], s["maximum"] = low, high
	}
	return s
}
