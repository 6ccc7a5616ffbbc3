package openapi

import (
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/trawl/trawl/shared/apijson"
)

const errorReply = "ErrorReply"

// schemas holds the document's named schemas.
type schemas map[string]*apijson.Schema

func ref(name string) *apijson.Schema {
	return &apijson.Schema{Ref: "#/components/schemas/" + name}
}

// message adds a message of a reply, and returns a reference to it. A reply has every field but
// those in sometimes, with null for one that is unset. Later releases may add fields.
func (s schemas) message(m protoreflect.MessageDescriptor, sometimes []protoreflect.Name) *apijson.Schema {
	name := strings.TrimPrefix(string(m.FullName()), string(m.ParentFile().Package())+".")
	if s[name] != nil {
		return ref(name)
	}
	object := &apijson.Schema{Type: "object", Properties: map[string]*apijson.Schema{}}
	s[name] = object
	for fields, i := m.Fields(), 0; i < fields.Len(); i++ {
		field := fields.Get(i)
		schema := s.field(field, sometimes)
		if field.HasPresence() {
			schema = &apijson.Schema{AnyOf: []*apijson.Schema{schema, {Type: "null"}}}
		}
		if object.Properties[string(field.Name())] = schema; !slices.Contains(sometimes, field.Name()) {
			object.Required = append(object.Required, string(field.Name()))
		}
	}
	return ref(name)
}

func (s schemas) field(field protoreflect.FieldDescriptor, sometimes []protoreflect.Name) *apijson.Schema {
	return apijson.FieldSchema(field, func(m protoreflect.MessageDescriptor) *apijson.Schema { return s.message(m, sometimes) })
}

// envelope has no data if data is nil.
func envelope(data *apijson.Schema) *apijson.Schema {
	fields := schemas{"success": {Type: "boolean"}}
	if data != nil {
		fields["data"] = data
	}
	reply := record(fields)
	reply.Properties["message"] = &apijson.Schema{Type: "string"}
	return reply
}

func errorSchema() *apijson.Schema {
	text := &apijson.Schema{Type: "string"}
	faults := &apijson.Schema{Type: "array", Items: record(schemas{"path": text, "message": text})}
	details := &apijson.Schema{Type: "object", Properties: schemas{"faults": faults, "job_id": text, "reason": text, "columns": {Type: "array", Items: text}}}
	return record(schemas{
		"success": {Type: "boolean"},
		"error":   record(schemas{"code": text, "message": text, "details": details}),
	})
}

// record is an object that has all of these fields.
func record(fields schemas) *apijson.Schema {
	return &apijson.Schema{Type: "object", Properties: fields, Required: slices.Sorted(maps.Keys(fields))}
}
