package agent

import (
	"encoding/json"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// object is a JSON object as its text, which keeps every digit of its numbers.
type object = json.RawMessage

// schemaOf panics on a type that JSON Schema cannot describe, as any test would show.
func schemaOf[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[object](): {Type: "object"}, reflect.TypeFor[entry](): {Type: "object"},
	}})
	if err != nil {
		panic(err)
	}
	dropNull(schema)
	return schema
}

// dropNull gives each value one type, since some models' APIs refuse a list of them.
func dropNull(schema *jsonschema.Schema) {
	if len(schema.Types) == 2 && schema.Types[0] == "null" {
		schema.Type, schema.Types = schema.Types[1], nil
	}
	for _, property := range schema.Properties {
		dropNull(property)
	}
	if schema.Items != nil {
		dropNull(schema.Items)
	}
}

// reads marks a tool that changes nothing and asks no site.
func reads(title string) *mcp.ToolAnnotations {
	return &mcp.ToolAnnotations{Title: title, ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false)}
}

// visits marks a tool that sends requests to sites. None is read-only: a URL can carry data out, so a client should ask its user.
func visits(title string) *mcp.ToolAnnotations {
	return &mcp.ToolAnnotations{Title: title, DestructiveHint: new(false), OpenWorldHint: new(true)}
}
