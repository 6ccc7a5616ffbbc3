package expression

import (
	"encoding/json"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"time"
)

const (
	// maxWork is a run's budget, in bytes read or made. It bounds both time and memory.
	maxWork = 64 << 20
	// stepCost is the work of one operation, or of one item of a list.
	stepCost  = 64
	maxResult = 16 << 20
	maxDepth  = 1000
)

// code is a compiled part of an expression. Besides JSON's values it may give a *big.Rat, a
// time.Time, a time.Duration or a *time.Location.
type code func(r *run) any

// run is the state of one evaluation.
type run struct {
	lookup func(name string) any
	budget int
	// locals holds the values of the lets in force, outermost first.
	locals []any
	turn   turn
	// headers is the address of the one object whose keys match in any case.
	headers  uintptr
	patterns map[string]pattern
}

// turn is what #, #index and #acc stand for in a predicate.
type turn struct {
	item, acc any
	index     int
}

// spend pays for count things of the given cost. It comes before the work that it pays for.
func (r *run) spend(count, cost int) {
	if cost > 0 && count > r.budget/cost {
		fail("the expression does too much work: the limit is about a million steps, or %d MiB of text", maxWork>>20)
	}
	r.budget -= count * cost
}

// descend pays for a visit to a value at some depth within another.
func (r *run) descend(depth int) {
	if r.spend(1, stepCost); depth > maxDepth {
		fail("a value is nested over %d deep", maxDepth)
	}
}

func (r *run) variable(name string) any {
	value := r.lookup(name)
	if object, ok := value.(map[string]any); ok && name == "headers" {
		r.headers = reflect.ValueOf(object).Pointer()
	}
	return value
}

func (r *run) entry(object map[string]any, key string) (any, bool) {
	r.spend(len(key), 1)
	if value, found := object[key]; found || reflect.ValueOf(object).Pointer() != r.headers {
		return value, found
	}
	for _, name := range r.keys(object) {
		if strings.EqualFold(name, key) {
			return object[name], true
		}
	}
	return nil, false
}

// keys sorts them, since Go's own order is random and would make an unchanged page look changed.
func (r *run) keys(object map[string]any) []string {
	for key := range object {
		r.spend(1, stepCost+len(key))
	}
	return slices.Sorted(maps.Keys(object))
}

// export copies a value into JSON's terms.
func (r *run) export(value any) any {
	size := 0
	var visit func(value any, depth int) any
	grow := func(bytes int) {
		if r.spend(bytes, 1); size+bytes > maxResult {
			fail("the result is larger than %d MiB", maxResult>>20)
		}
		size += bytes
	}
	visit = func(value any, depth int) any {
		r.descend(depth)
		switch v := value.(type) {
		case nil, bool:
			return v
		case json.Number, *big.Rat:
			digits := r.text(v)
			grow(len(digits))
			return json.Number(digits)
		case []any:
			grow(len(v))
			r.spend(len(v), stepCost/4)
			list := make([]any, len(v))
			for i, item := range v {
				list[i] = visit(item, depth+1)
			}
			return list
		case map[string]any:
			r.spend(1, objectCost)
			object := map[string]any{}
			for _, key := range r.keys(v) {
				grow(len(key))
				object[key] = visit(v[key], depth+1)
			}
			return object
		}
		text := r.text(value)
		grow(len(text))
		return strings.ToValidUTF8(text, "\uFFFD")
	}
	return visit(value, 0)
}

// objectCost is about the memory of the smallest map.
const objectCost = 6 * stepCost

// text writes any value as string() does.
func (r *run) text(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case json.Number:
		return string(v)
	case *big.Rat:
		r.spend(4, numberCost(v))
		return decimal(v)
	case time.Time:
		return v.Format(time.RFC3339Nano)
	case time.Duration:
		return v.String()
	case *time.Location:
		return v.String()
	case nil, bool, []any, map[string]any:
		return r.json(v)
	}
	fail("cannot use a Go %T", value)
	return ""
}

func (r *run) json(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	before := r.budget
	exported := r.export(value)
	r.spend(before-r.budget, 2) // for the copy and its escapes
	check(encoder.Encode(exported))
	return strings.TrimSuffix(out.String(), "\n")
}

// kind names a value's type for a message.
func kind(value any) string {
	switch value.(type) {
	case nil:
		return "null"
	case bool:
		return "true or false"
	case string:
		return "text"
	case json.Number, *big.Rat:
		return "a number"
	case []any:
		return "a list"
	case map[string]any:
		return "an object"
	case time.Time:
		return "a time"
	case time.Duration:
		return "a duration"
	}
	return "a time zone"
}

// mismatch fails because an operator or a function was given the wrong kind of value.
func mismatch(user, want string, got any) {
	if got == nil {
		fail("%w where %s needs %s; give a default with ??", ErrNull, user, want)
	}
	fail("%s needs %s, not %s", user, want, kind(got))
}

// as returns a value that must be of one type.
func as[T any](user string, value any) T {
	typed, ok := value.(T)
	if !ok {
		mismatch(user, kind(typed), value)
	}
	return typed
}
