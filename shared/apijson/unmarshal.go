package apijson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/utf8text"
)

// Unmarshal reads a JSON object into m, and adds to faults all that is wrong with it.
func Unmarshal(text []byte, m proto.Message, faults *fault.List) {
	var own fault.List
	unmarshal(text, m, &own)
	if len(own) > 0 && HoldsSecret(m) {
		own = fault.At("", "%v", ErrUnreadable)
	}
	*faults = append(*faults, own...)
}

func unmarshal(text []byte, m proto.Message, faults *fault.List) {
	value, err := jsonvalue.Parse(text)
	if err != nil {
		faults.Add("", "the request is %v", err)
		return
	}
	object, ok := value.(map[string]any)
	if !ok {
		faults.Add("", "the request %v", jsonvalue.Mismatch("a JSON object", value))
		return
	}
	keepText(text, m.ProtoReflect().Descriptor().Fields(), object)
	setFields(m.ProtoReflect(), object, faults)
}

// keepText puts back the text of each value that is for a field of JSON text, so that its keys
// stay in their order.
func keepText(text []byte, fields protoreflect.FieldDescriptors, object map[string]any) {
	var members map[string]json.RawMessage
	for name, value := range object {
		if field := fields.ByName(protoreflect.Name(name)); field == nil || value == nil || !IsJSONText(field) {
			continue
		}
		if members == nil {
			_ = json.Unmarshal(utf8text.Decode(text), &members) // it has been read once already
		}
		object[name] = json.RawMessage(bytes.ToValidUTF8(members[name], []byte("\uFFFD")))
	}
}

// UnmarshalQuery is Unmarshal for a URL's parameters. A list is given by repeating its parameter,
// or with commas, but for conditions, whose values may have them. An empty parameter is not set.
func UnmarshalQuery(query url.Values, m proto.Message, faults *fault.List) {
	object := map[string]any{}
	for name, values := range query {
		field := m.ProtoReflect().Descriptor().Fields().ByName(protoreflect.Name(name))
		switch {
		case field != nil && field.IsList() && name == "where":
			var items []any
			for _, item := range values {
				if item != "" {
					items = append(items, strings.ToValidUTF8(item, "\uFFFD"))
				}
			}
			object[name] = items
		case field != nil && field.IsList():
			var items []any
			for item := range strings.FieldsFuncSeq(strings.Join(values, ","), func(r rune) bool { return r == ',' }) {
				items = append(items, strings.TrimSpace(item))
			}
			object[name] = items
		case len(values) > 1:
			faults.Add(name, "is given more than once")
		case field != nil && IsJSONText(field) && json.Valid([]byte(values[0])):
			object[name] = json.RawMessage(strings.ToValidUTF8(values[0], "\uFFFD"))
		case values[0] != "" || field == nil:
			object[name] = strings.ToValidUTF8(values[0], "\uFFFD")
		}
	}
	setFields(m.ProtoReflect(), object, faults)
}

func setFields(m protoreflect.Message, object map[string]any, faults *fault.List) {
	fields := m.Descriptor().Fields()
	for _, name := range slices.Sorted(maps.Keys(object)) {
		field, value := fields.ByName(protoreflect.Name(name)), object[name]
		switch items, isList := value.([]any); {
		case field == nil:
			faults.Unknown(name, "field", name, fieldNames(fields))
		case value == nil:
		case !field.IsList():
			if v, ok := convert(field, value, name, faults); ok {
				m.Set(field, v)
			}
		case !isList:
			faults.Add(name, "%v", jsonvalue.Mismatch("a list", value))
		default:
			for i, item := range items {
				if v, ok := convert(field, item, fault.Index(name, i), faults); ok {
					m.Mutable(field).List().Append(v)
				}
			}
		}
	}
}

func fieldNames(fields protoreflect.FieldDescriptors) []string {
	names := make([]string, fields.Len())
	for i := range names {
		names[i] = string(fields.Get(i).Name())
	}
	return names
}

func convert(field protoreflect.FieldDescriptor, value any, path string, faults *fault.List) (protoreflect.Value, bool) {
	if message := field.Message(); message != nil && message.ParentFile().Package() == field.ParentFile().Package() {
		return nested(message, value, path, faults)
	}
	v, err := scalar(field, value)
	if err != nil {
		faults.Add(path, "%v", err)
		return protoreflect.Value{}, false
	}
	if field.Kind() != protoreflect.EnumKind {
		return v, true
	}
	number, words := enumNumber(field.Enum(), v.String())
	if number == 0 {
		faults.Unknown(path, "value", v.String(), words)
	}
	return protoreflect.ValueOfEnum(number), number != 0
}

// nested converts an object within a request.
func nested(message protoreflect.MessageDescriptor, value any, path string, faults *fault.List) (protoreflect.Value, bool) {
	object, ok := value.(map[string]any)
	if !ok {
		faults.Add(path, "%v", jsonvalue.Mismatch("an object", value))
		return protoreflect.Value{}, false
	}
	kind, _ := protoregistry.GlobalTypes.FindMessageByName(message.FullName()) // its package is that of the request
	m, own := kind.New(), fault.List(nil)
	setFields(m, object, &own)
	faults.Nest(path, own)
	return protoreflect.ValueOfMessage(m), true
}

// scalar converts a value of any kind that a request has. An enum is left as its word.
func scalar(field protoreflect.FieldDescriptor, value any) (protoreflect.Value, error) {
	switch kind := field.Kind(); {
	case IsJSONText(field):
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		err := encoder.Encode(value)
		return protoreflect.ValueOfString(strings.TrimSpace(text.String())), err
	case kind == protoreflect.StringKind || kind == protoreflect.EnumKind:
		s, err := jsonvalue.String(value)
		return protoreflect.ValueOfString(s), err
	case kind == protoreflect.BoolKind:
		b, err := jsonvalue.Bool(value)
		return protoreflect.ValueOfBool(b), err
	case kind == protoreflect.Int32Kind:
		n, err := jsonvalue.Int(value, 32)
		return protoreflect.ValueOfInt32(int32(n)), err
	case kind == protoreflect.Int64Kind:
		n, err := jsonvalue.Int(value, 64)
		return protoreflect.ValueOfInt64(n), err
	case kind == protoreflect.DoubleKind:
		f, err := jsonvalue.Float(value)
		return protoreflect.ValueOfFloat64(f), err
	case kind == protoreflect.MessageKind && field.Message().FullName() == "google.protobuf.Timestamp":
		t, err := parseTime(value)
		return protoreflect.ValueOfMessage(timestamppb.New(t).ProtoReflect()), err
	}
	panic(fmt.Sprintf("apijson: no decoder for %s", field.FullName()))
}

// parseTime takes a time with no zone as UTC.
func parseTime(value any) (time.Time, error) {
	s, _ := value.(string)
	s = strings.ReplaceAll(s, " ", "+") // an offset's + that was not escaped in a query
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateOnly} {
		if t, err := time.Parse(layout, s); err == nil {
			return t, nil
		}
	}
	return time.Time{}, jsonvalue.Mismatch("a time like 2026-01-31T09:00:00Z", value)
}
