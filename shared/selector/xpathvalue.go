package selector

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

const xmlSpace = " \t\r\n"

// valueKind is the type of a term's value: []item in document order, string, float64 or bool.
type valueKind int

const (
	nodeSet valueKind = iota
	stringKind
	numberKind
	booleanKind
)

// term is a compiled part of an XPath. The node sets that it gives may be shared, and are never changed.
type term struct {
	kind valueKind
	eval func(f focus) any
}

// focus is the context of an evaluation.
type focus struct {
	*Search
	item           item
	position, size int
}

func (t term) nodes(f focus) []item   { return t.eval(f).([]item) }
func (t term) text(f focus) string    { return f.toString(t.eval(f)) }
func (t term) number(f focus) float64 { return f.toNumber(t.eval(f)) }
func (t term) holds(f focus) bool     { return toBoolean(t.eval(f)) }

func toBoolean(value any) bool {
	switch v := value.(type) {
	case []item:
		return len(v) > 0
	case string:
		return v != ""
	case float64:
		return v != 0 && !math.IsNaN(v)
	}
	return value.(bool)
}

func (s *Search) toString(value any) string {
	switch v := value.(type) {
	case []item:
		if len(v) == 0 || !s.step() {
			return ""
		}
		return s.stringValue(v[0])
	case float64:
		return formatNumber(v)
	case bool:
		return strconv.FormatBool(v)
	}
	return value.(string)
}

func (s *Search) toNumber(value any) float64 {
	switch v := value.(type) {
	case float64:
		return v
	case bool:
		if v {
			return 1
		}
		return 0
	}
	text := strings.Trim(s.toString(value), xmlSpace)
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || strings.Trim(strings.TrimPrefix(text, "-"), "0123456789.") != "" {
		return math.NaN()
	}
	return number
}

// formatNumber keeps 15 digits of a fraction, so that 0.1 + 0.2 is 0.3.
func formatNumber(x float64) string {
	switch {
	case x == 0:
		return "0"
	case math.IsInf(x, 1):
		return "Infinity"
	case math.IsInf(x, -1):
		return "-Infinity"
	case x != math.Trunc(x):
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 14, 64), 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

var arithmetic = map[string]func(x, y float64) float64{
	"+":   func(x, y float64) float64 { return x + y },
	"-":   func(x, y float64) float64 { return x - y },
	"*":   func(x, y float64) float64 { return x * y },
	"div": func(x, y float64) float64 { return x / y },
	"mod": math.Mod,
}

func operation(operator string, a, b term) term {
	if calculate := arithmetic[operator]; calculate != nil {
		return term{numberKind, func(f focus) any { return calculate(a.number(f), b.number(f)) }}
	}
	switch {
	case operator == "or":
		return term{booleanKind, func(f focus) any { return a.holds(f) || b.holds(f) }}
	case operator == "and":
		return term{booleanKind, func(f focus) any { return a.holds(f) && b.holds(f) }}
	case a.kind == nodeSet && b.kind == booleanKind, a.kind == booleanKind && b.kind == nodeSet:
		return term{booleanKind, func(f focus) any { return f.relate(operator, a.holds(f), b.holds(f)) }}
	}
	return term{booleanKind, func(f focus) any { return f.relate(operator, a.eval(f), b.eval(f)) }}
}

// relate compares two values. It holds for a node set if it does for any of its nodes.
func (s *Search) relate(operator string, a, b any) bool {
	if nodes, ok := a.([]item); ok {
		return slices.ContainsFunc(nodes, func(it item) bool { return s.step() && s.relate(operator, s.stringValue(it), b) })
	} else if nodes, ok := b.([]item); ok {
		return slices.ContainsFunc(nodes, func(it item) bool { return s.step() && s.relate(operator, a, s.stringValue(it)) })
	}
	switch operator {
	case "<":
		return s.toNumber(a) < s.toNumber(b)
	case "<=":
		return s.toNumber(a) <= s.toNumber(b)
	case ">":
		return s.toNumber(a) > s.toNumber(b)
	case ">=":
		return s.toNumber(a) >= s.toNumber(b)
	}
	switch want := operator == "="; {
	case is[bool](a) || is[bool](b):
		return (toBoolean(a) == toBoolean(b)) == want
	case is[float64](a) || is[float64](b):
		return (s.toNumber(a) == s.toNumber(b)) == want
	default:
		return (a == b) == want
	}
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}
