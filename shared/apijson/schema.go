package apijson

import "google.golang.org/protobuf/reflect/protoreflect"

// Schema is the part of JSON Schema that describes the API. The zero value allows any JSON.
type Schema struct {
	Ref                  string             `json:"$ref,omitempty"`
	Type                 string             `json:"type,omitempty"`
	Format               string             `json:"format,omitempty"`
	ContentEncoding      string             `json:"contentEncoding,omitempty"`
	Enum                 []string           `json:"enum,omitempty"`
	Items                *Schema            `json:"items,omitempty"`
	Properties           map[string]*Schema `json:"properties,omitempty"`
	Required             []string           `json:"required,omitempty"`
	AdditionalProperties *bool              `json:"additionalProperties,omitempty"`
	AnyOf                []*Schema          `json:"anyOf,omitempty"`
}

// FieldSchema describes a field's value when it is set, as Marshal writes it and Unmarshal reads it.
// message gives the schema of a message within it.
func FieldSchema(field protoreflect.FieldDescriptor, message func(protoreflect.MessageDescriptor) *Schema) *Schema {
	value := valueSchema(field, message)
	if field.IsList() {
		return &Schema{Type: "array", Items: value}
	}
	return value
}

func valueSchema(field protoreflect.FieldDescriptor, message func(protoreflect.MessageDescriptor) *Schema) *Schema {
	switch kind := field.Kind(); {
	case IsJSONText(field):
		return &Schema{}
	case kind == protoreflect.MessageKind && field.Message().FullName() == "google.protobuf.Timestamp":
		return &Schema{Type: "string", Format: "date-time"}
	case kind == protoreflect.MessageKind:
		return message(field.Message())
	case kind == protoreflect.EnumKind:
		_, words := enumNumber(field.Enum(), "")
		return &Schema{Type: "string", Enum: words}
	case kind == protoreflect.StringKind:
		return &Schema{Type: "string"}
	case kind == protoreflect.BytesKind:
		return &Schema{Type: "string", ContentEncoding: "base64"}
	case kind == protoreflect.BoolKind:
		return &Schema{Type: "boolean"}
	case kind == protoreflect.DoubleKind:
		return &Schema{Type: "number", Format: "double"}
	}
	return &Schema{Type: "integer", Format: field.Kind().String()}
}
