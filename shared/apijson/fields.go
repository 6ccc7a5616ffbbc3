package apijson

import (
	"reflect"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Copy gives to each field that is set in from, if it has one of that name. The two must agree on its type.
func Copy[M proto.Message](to M, from proto.Message) M {
	m := to.ProtoReflect()
	from.ProtoReflect().Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		if same := m.Descriptor().Fields().ByName(field.Name()); same != nil {
			m.Set(same, value)
		}
		return true
	})
	return to
}

// Fill is Copy into the struct that to points at, by the names in its json tags. It takes scalars and lists of them.
func Fill(to any, from proto.Message) {
	m, target := from.ProtoReflect(), reflect.ValueOf(to).Elem()
	for _, key := range reflect.VisibleFields(target.Type()) {
		name, _, _ := strings.Cut(key.Tag.Get("json"), ",")
		if field := m.Descriptor().Fields().ByName(protoreflect.Name(name)); field != nil && m.Has(field) {
			fill(target.FieldByIndex(key.Index), m.Get(field))
		}
	}
}

func fill(to reflect.Value, value protoreflect.Value) {
	switch to.Kind() {
	case reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		fill(to.Elem(), value)
	case reflect.Slice:
		list := value.List()
		to.Set(reflect.MakeSlice(to.Type(), list.Len(), list.Len()))
		for i := range list.Len() {
			fill(to.Index(i), list.Get(i))
		}
	default:
		to.Set(reflect.ValueOf(value.Interface()).Convert(to.Type()))
	}
}
