package config

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/jsonvalue"
)

// Decode reads JSON text over the defaults in *into, a struct of this package. Unlike
// encoding/json it goes on after a fault, and reports each with its path under path.
func Decode(text string, into any, path string, faults *fault.List) {
	value, err := jsonvalue.Parse([]byte(text))
	if err != nil {
		faults.Add(path, "%v", err)
		return
	}
	decode(value, reflect.ValueOf(into).Elem(), path, faults)
}

func decode(value any, into reflect.Value, path string, faults *fault.List) {
	if value == nil {
		return
	}
	var (
		decoded any
		err     error
	)
	switch into.Kind() {
	case reflect.Struct:
		decodeObject(value, into, path, faults)
		return
	case reflect.String:
		decoded, err = jsonvalue.String(value)
	case reflect.Bool:
		decoded, err = jsonvalue.Bool(value)
	case reflect.Int, reflect.Int64:
		decoded, err = jsonvalue.Int(value, into.Type().Bits())
	case reflect.Float64:
		decoded, err = jsonvalue.Float(value)
	default:
		panic(fmt.Sprintf("config: no decoder for %s", into.Type()))
	}
	if err != nil {
		faults.Add(path, "%v", err)
		return
	}
	into.Set(reflect.ValueOf(decoded).Convert(into.Type()))
}

func decodeObject(value any, into reflect.Value, path string, faults *fault.List) {
	object, ok := value.(map[string]any)
	if !ok {
		faults.Add(path, "%v", jsonvalue.Mismatch("an object", value))
		return
	}
	keys := make([]string, into.NumField())
	for i := range keys {
		keys[i], _, _ = strings.Cut(into.Type().Field(i).Tag.Get("json"), ",")
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if i := slices.Index(keys, key); i >= 0 {
			decode(object[key], into.Field(i), fault.Key(path, key), faults)
		} else {
			faults.Unknown(fault.Key(path, key), "key", key, keys)
		}
	}
}
