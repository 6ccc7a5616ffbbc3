package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/trawl/trawl/shared/config/internal/jsonyaml"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/jsonvalue"
)

// Decode reads JSON or YAML text over the defaults in *into, a struct of this package. Unlike
// encoding/json it goes on after a fault, and reports each with its path under path. It changes
// nothing that *into shares with a copy of itself.
func Decode(text string, into any, path string, faults *fault.List) {
	if value, ok := jsonyaml.Read([]byte(text), path, faults); ok {
		decode(value, reflect.ValueOf(into).Elem(), path, faults)
	}
}

// A shorthand is a type that a config may write in more than one way.
type shorthand interface {
	// expand returns value in the form that the type itself has.
	expand(value any, path string, faults *fault.List) any
}

func decode(value any, into reflect.Value, path string, faults *fault.List) {
	if short, ok := into.Addr().Interface().(shorthand); ok && value != nil {
		value = short.expand(value, path, faults)
	}
	if value == nil {
		return
	}
	var err error
	switch into.Kind() {
	case reflect.Pointer:
		target := reflect.New(into.Type().Elem())
		if !into.IsNil() {
			target.Elem().Set(into.Elem())
		}
		decode(value, target.Elem(), path, faults)
		into.Set(target)
	case reflect.Struct:
		err = decodeStruct(value, into, path, faults)
	case reflect.Map:
		err = decodeMap(value, into, path, faults)
	case reflect.Slice:
		err = decodeList(value, into, path, faults)
	case reflect.Interface:
		checkStorable(value, path, faults)
		into.Set(reflect.ValueOf(value))
	default:
		err = decodeScalar(value, into)
	}
	if err != nil {
		faults.Add(path, "%v", err)
	}
}

func decodeScalar(value any, into reflect.Value) error {
	var (
		decoded any
		err     error
	)
	switch into.Kind() {
	case reflect.String:
		decoded, err = asText(value)
	case reflect.Bool:
		decoded, err = jsonvalue.Bool(value)
	case reflect.Int, reflect.Int64:
		decoded, err = jsonvalue.Int(value, into.Type().Bits())
	case reflect.Float64:
		decoded, err = jsonvalue.Float(value)
	default:
		err = fmt.Errorf("cannot be set: a config has no way to write a %s", into.Type())
	}
	if text, _ := value.(string); err != nil && into.Kind() != reflect.String && strings.Contains(text, "${") {
		return errNoTemplate
	}
	if err == nil {
		into.Set(reflect.ValueOf(decoded).Convert(into.Type()))
	}
	return err
}

var errNoTemplate = errors.New("${…} is not filled in here; write the value itself")

// asText lets a number or a boolean stand for its own spelling, as in "limit": 100.
func asText(value any) (string, error) {
	switch v := value.(type) {
	case json.Number:
		return v.String(), nil
	case bool:
		return strconv.FormatBool(v), nil
	}
	return jsonvalue.String(value)
}

func decodeStruct(value any, into reflect.Value, path string, faults *fault.List) error {
	object, ok := value.(map[string]any)
	if !ok {
		return jsonvalue.Mismatch("an object", value)
	}
	known := keysOf(into.Type())
	for _, name := range sortedKeys(object) {
		if i := slices.IndexFunc(known, func(k key) bool { return k.name == name }); i >= 0 {
			decode(object[name], into.FieldByIndex(known[i].Index), fault.Key(path, name), faults)
		} else {
			faults.Unknown(fault.Key(path, name), "key", name, keyNames(into.Type()))
		}
	}
	return nil
}

// decodeMap adds to the entries that are there, and takes out those that are given as null.
func decodeMap(value any, into reflect.Value, path string, faults *fault.List) error {
	object, ok := value.(map[string]any)
	if !ok {
		return jsonvalue.Mismatch("an object", value)
	}
	merged := reflect.MakeMap(into.Type())
	for name, entry := range into.Seq2() {
		merged.SetMapIndex(name, entry)
	}
	for _, name := range sortedKeys(object) {
		validateText(faults, path, name)
		var entry reflect.Value
		if object[name] != nil {
			entry = reflect.New(into.Type().Elem()).Elem()
			decode(object[name], entry, fault.Key(path, name), faults)
		}
		merged.SetMapIndex(reflect.ValueOf(name), entry)
	}
	if into.SetZero(); merged.Len() > 0 {
		into.Set(merged)
	}
	return nil
}

func decodeList(value any, into reflect.Value, path string, faults *fault.List) error {
	items, ok := value.([]any)
	if !ok {
		return jsonvalue.Mismatch("a list", value)
	}
	list := reflect.MakeSlice(into.Type(), len(items), len(items))
	for i, item := range items {
		if item == nil {
			faults.Add(fault.Index(path, i), "is empty; fill it in or take it out of the list")
		}
		decode(item, list.Index(i), fault.Index(path, i), faults)
	}
	into.Set(list)
	return nil
}

// checkStorable refuses what Postgres cannot store in a free-form value.
func checkStorable(value any, path string, faults *fault.List) {
	switch v := value.(type) {
	case string:
		validateText(faults, path, v)
	case json.Number:
		if _, exponent, _ := strings.Cut(strings.ToLower(v.String()), "e"); len(v) > 1000 || len(strings.TrimLeft(exponent, "+-")) > 3 {
			faults.Add(path, "%.40s is out of range; if it is text, put it in quotes", v)
		}
	case []any:
		for i, item := range v {
			checkStorable(item, fault.Index(path, i), faults)
		}
	case map[string]any:
		for _, name := range sortedKeys(v) {
			validateText(faults, path, name)
			checkStorable(v[name], fault.Key(path, name), faults)
		}
	}
}

func sortedKeys[V any](m map[string]V) []string {
	return slices.Sorted(maps.Keys(m))
}
