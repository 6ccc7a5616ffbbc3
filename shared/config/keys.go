package config

import (
	"reflect"
	"strings"
)

// key is a field of a struct, under the name that a config gives it.
type key struct {
	reflect.StructField
	name string
}

// keysOf returns the keys of a struct, those of embedded structs among them.
func keysOf(t reflect.Type) []key {
	var keys []key
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			keys = append(keys, key{StructField: field, name: name})
		}
	}
	return keys
}

func keyNames(t reflect.Type) []string {
	var names []string
	for _, k := range keysOf(t) {
		names = append(names, k.name)
	}
	return names
}

// givenKeys returns the keys of a struct that say something: those not left zero or empty.
func givenKeys(object any) []string {
	var names []string
	v := reflect.ValueOf(object)
	for _, k := range keysOf(v.Type()) {
		field := v.FieldByIndex(k.Index)
		if empty := field.Kind() == reflect.Slice && field.Len() == 0; !empty && !field.IsZero() {
			names = append(names, k.name)
		}
	}
	return names
}
