// Package apijson maps the API's messages to and from the JSON of REST and exports. It differs from
// protobuf's own JSON where programs would stumble: names are snake_case, 64-bit numbers are
// numbers, enums are lower-case words, JSON text is the value itself, and every field is present.
package apijson

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/timestamppb"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// timeLayout is RFC 3339 at a fixed width, so that times sort as text.
const timeLayout = "2006-01-02T15:04:05.000000Z07:00"

// Marshal returns m as one line of JSON, without the fields named in omit.
func Marshal(m proto.Message, omit ...protoreflect.Name) []byte {
	return Append(nil, m, omit...)
}

// Append is Marshal onto the end of b.
func Append(b []byte, m proto.Message, omit ...protoreflect.Name) []byte {
	return encoder{omit: omit}.message(b, m.ProtoReflect())
}

type encoder struct {
	omit []protoreflect.Name
	// given is as in AppendRecord.
	given func(protoreflect.Name) string
}

func (e encoder) message(b []byte, m protoreflect.Message) []byte {
	if t, ok := m.Interface().(*timestamppb.Timestamp); ok {
		return append(t.AsTime().In(time.UTC).AppendFormat(append(b, '"'), timeLayout), '"')
	}
	given := e.given
	e.given = nil // it is not for the messages within
	b = append(b, '{')
	start, fields := len(b), m.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		if slices.Contains(e.omit, field.Name()) {
			continue
		}
		if len(b) > start {
			b = append(b, ',')
		}
		b = append(AppendString(b, string(field.Name())), ':')
		var text string
		if given != nil {
			text = given(field.Name())
		}
		switch {
		case text != "":
			b = AppendText(b, text)
		case field.IsList():
			b = e.list(b, field, m.Get(field).List())
		case field.HasPresence() && !m.Has(field):
			b = append(b, "null"...)
		default:
			b = e.value(b, field, m.Get(field))
		}
	}
	return append(b, '}')
}

func (e encoder) list(b []byte, field protoreflect.FieldDescriptor, list protoreflect.List) []byte {
	b = append(b, '[')
	for i := range list.Len() {
		if i > 0 {
			b = append(b, ',')
		}
		b = e.value(b, field, list.Get(i))
	}
	return append(b, ']')
}

func (e encoder) value(b []byte, field protoreflect.FieldDescriptor, v protoreflect.Value) []byte {
	switch field.Kind() {
	case protoreflect.MessageKind:
		return e.message(b, v.Message())
	case protoreflect.EnumKind:
		return AppendString(b, enumWord(field.Enum().Values().ByNumber(v.Enum())))
	case protoreflect.BytesKind:
		return append(base64.StdEncoding.AppendEncode(append(b, '"'), v.Bytes()), '"')
	case protoreflect.DoubleKind:
		return strconv.AppendFloat(b, v.Float(), 'f', -1, 64)
	case protoreflect.StringKind:
		if !IsJSONText(field) {
			return AppendString(b, v.String())
		} else if v.String() == "" {
			return append(b, "null"...)
		}
		return AppendText(b, v.String())
	}
	return append(b, v.String()...) // a whole number or a boolean
}

// IsJSONText reports whether a field of text holds JSON, which is written as the value that it is.
func IsJSONText(field protoreflect.FieldDescriptor) bool {
	return proto.GetExtension(field.Options(), trawlv1.E_JsonText) == true
}

// Word returns an enum's value as REST writes it: JOB_STATUS_RUNNING is "running". The zero value
// is "".
func Word(e protoreflect.Enum) string {
	return enumWord(e.Descriptor().Values().ByNumber(e.Number()))
}

// FromWord is the reverse of Word. It returns the zero value for an unknown word.
func FromWord[E interface {
	~int32
	protoreflect.Enum
}](word string) E {
	var zero E
	number, _ := enumNumber(zero.Descriptor(), word)
	return E(number)
}

func enumWord(value protoreflect.EnumValueDescriptor) string {
	if value == nil || value.Number() == 0 {
		return ""
	}
	zero := value.Parent().(protoreflect.EnumDescriptor).Values().ByNumber(0).Name()
	return strings.ToLower(strings.TrimPrefix(string(value.Name()), strings.TrimSuffix(string(zero), "UNSPECIFIED")))
}

// enumNumber also returns every word of the enum.
func enumNumber(enum protoreflect.EnumDescriptor, word string) (number protoreflect.EnumNumber, words []string) {
	for i := 1; i < enum.Values().Len(); i++ {
		value := enum.Values().Get(i)
		if words = append(words, enumWord(value)); strings.EqualFold(word, enumWord(value)) {
			number = value.Number()
		}
	}
	return number, words
}
