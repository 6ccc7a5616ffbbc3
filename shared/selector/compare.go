package selector

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/theory/jsonpath/spec"
)

// comparisons holds a filter's operators, as RFC 9535 defines them. A side is nil if it has no value.
var comparisons = map[string]func(a, b *spec.ValueType) bool{
	"==": same,
	"!=": func(a, b *spec.ValueType) bool { return !same(a, b) },
	"<":  less,
	">":  func(a, b *spec.ValueType) bool { return less(b, a) },
	"<=": func(a, b *spec.ValueType) bool { return less(a, b) || same(a, b) },
	">=": func(a, b *spec.ValueType) bool { return less(b, a) || same(a, b) },
}

func same(a, b *spec.ValueType) bool {
	if a == nil || b == nil {
		return a == b
	}
	return equal(a.Value(), b.Value())
}

func less(a, b *spec.ValueType) bool {
	if a == nil || b == nil {
		return false
	}
	order, ordered := orderOf(a.Value(), b.Value())
	return ordered && order < 0
}

func equal(a, b any) bool {
	switch a := a.(type) {
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, equal)
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, equal)
	case nil, bool:
		return a == b
	}
	order, ordered := orderOf(a, b)
	return ordered && order == 0
}

// orderOf compares two strings or two numbers.
func orderOf(a, b any) (order int, ordered bool) {
	if a, ok := a.(string); ok {
		b, ok := b.(string)
		return cmp.Compare(a, b), ok
	}
	x, y := digits(a), digits(b)
	if x == "" || y == "" {
		return 0, false
	}
	return compareNumbers(x, y), true
}

// digits returns a number as text, and anything else as "".
func digits(value any) string {
	switch value.(type) {
	case json.Number, int, float64:
		return fmt.Sprint(value)
	}
	return ""
}

// compareNumbers goes by every digit where a float cannot tell whole numbers apart. Smaller ones
// are compared as floats, so that 0.1 equals the 0.10000000000000001 that some servers print for it.
func compareNumbers(a, b string) int {
	const (
		exactFloats = 1 << 53
		// longest bounds the work on a number that only an attack would hold.
		longest = 1000
	)
	x, _ := strconv.ParseFloat(a, 64) // too large a number gives infinity
	y, _ := strconv.ParseFloat(b, 64)
	if x != y || math.Abs(x) < exactFloats {
		return cmp.Compare(x, y)
	} else if math.IsInf(x, 0) || len(a)+len(b) > longest {
		return cmp.Compare(a, b)
	}
	exactA, _ := new(big.Rat).SetString(a)
	exactB, _ := new(big.Rat).SetString(b)
	return exactA.Cmp(exactB)
}
