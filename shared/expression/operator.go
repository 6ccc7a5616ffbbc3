package expression

import (
	"cmp"
	"math/big"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// operate applies an operator that needs both of its sides.
func (r *run) operate(operator string, a, b any) any {
	switch operator {
	case "==":
		return r.same(operator, a, b)
	case "!=":
		return !r.same(operator, a, b)
	case "<":
		return r.compare(operator, a, b) < 0
	case "<=":
		return r.compare(operator, a, b) <= 0
	case ">":
		return r.compare(operator, a, b) > 0
	case ">=":
		return r.compare(operator, a, b) >= 0
	case "in":
		return r.within(a, b)
	case "contains":
		return a != nil && strings.Contains(r.read(operator, a), r.read(operator, b))
	case "startsWith":
		return a != nil && strings.HasPrefix(as[string](operator, a), r.read(operator, b))
	case "endsWith":
		return a != nil && strings.HasSuffix(as[string](operator, a), r.read(operator, b))
	case "matches":
		return r.matches(a, r.pattern(r.read(operator, b)))
	case "..":
		return r.span(r.integer(operator, a), r.integer(operator, b))
	}
	return r.arithmetic(operator, a, b)
}

// read returns text, and pays for going through it.
func (r *run) read(user string, value any) string {
	text := as[string](user, value)
	r.spend(len(text), 1)
	return text
}

func (r *run) arithmetic(operator string, a, b any) any {
	if a, b = r.alignTimes(a, b); operator == "-" {
		a, b = r.timeOf(a), r.timeOf(b)
	}
	_, leftText := a.(string)
	_, rightText := b.(string)
	switch {
	case a == nil || b == nil:
		mismatch(operator, "a value", nil)
	case operator == "+" && leftText && rightText:
		return r.read(operator, a) + r.read(operator, b)
	case leftText || rightText:
		fail("cannot use %s on %s and %s; convert with float() or string()", operator, kind(a), kind(b))
	case !isNumber(a) || !isNumber(b):
		return r.timeArithmetic(operator, a, b)
	}
	z := calculate(operator, r.number(operator, a), r.number(operator, b))
	r.spend(1, numberCost(z))
	return z
}

// clash reports whether one value is a number and the other text, which are never equal.
func clash(a, b any) bool {
	_, leftText := a.(string)
	_, rightText := b.(string)
	return leftText && isNumber(b) || rightText && isNumber(a)
}

func refuseClash(user string, a, b any) {
	if clash(a, b) {
		fail("%s cannot compare %s with %s; convert with float() or string()", user, kind(a), kind(b))
	}
}

func (r *run) same(user string, a, b any) bool {
	refuseClash(user, a, b)
	return r.equal(a, b, 0)
}

func (r *run) equal(a, b any, depth int) bool {
	r.descend(depth)
	switch x := a.(type) {
	case []any:
		y, ok := b.([]any)
		return ok && slices.EqualFunc(x, y, func(a, b any) bool { return r.equal(a, b, depth+1) })
	case map[string]any:
		y, ok := b.(map[string]any)
		return ok && len(x) == len(y) && !slices.ContainsFunc(r.keys(x), func(key string) bool {
			other, found := y[key]
			return !found || !r.equal(x[key], other, depth+1)
		})
	case nil, bool, *time.Location:
		return a == b
	}
	a, b = r.alignTimes(a, b)
	return kind(a) == kind(b) && r.compare("==", a, b) == 0
}

func (r *run) compare(user string, a, b any) int {
	refuseClash(user, a, b)
	if a, b = r.alignTimes(a, b); a == nil || b == nil {
		mismatch(user, "a value", nil)
	} else if kind(a) != kind(b) {
		fail("%s cannot compare %s with %s", user, kind(a), kind(b))
	}
	switch x := a.(type) {
	case string:
		y := as[string](user, b)
		r.spend(1, stepCost/8+min(len(x), len(y)))
		return strings.Compare(x, y)
	case time.Time:
		return x.Compare(as[time.Time](user, b))
	case time.Duration:
		return cmp.Compare(x, as[time.Duration](user, b))
	}
	return r.number(user, a).Cmp(r.number(user, b))
}

func (r *run) within(needle, haystack any) bool {
	switch in := haystack.(type) {
	case nil:
		return false
	case map[string]any:
		_, found := r.entry(in, r.text(needle))
		return found
	case string:
		fail(`in needs a list or an object; for text, write a contains "b"`)
	}
	list := as[[]any]("in", haystack)
	if len(list) > 0 && !slices.ContainsFunc(list, func(item any) bool { return !clash(needle, item) }) {
		refuseClash("in", needle, list[0])
	}
	return slices.ContainsFunc(list, func(item any) bool { return r.equal(needle, item, 0) })
}

func (r *run) span(from, to int) []any {
	if to < from {
		return []any{}
	}
	count := int(min(uint(to-from), maxWork)) + 1
	r.spend(count, stepCost)
	list := make([]any, count)
	for i := range list {
		list[i] = whole(from + i)
	}
	return list
}

// member returns an object's entry, a list's item or a character, and false for an index out of range.
func (r *run) member(from, key any) (any, bool) {
	if object, ok := from.(map[string]any); ok {
		value, _ := r.entry(object, r.text(key))
		return value, true
	} else if name, ok := key.(string); ok {
		mismatch("the key "+quote(name), "an object", from)
	}
	i, length := r.integer("an index", key), r.length("an index", from)
	if i < 0 {
		i += length
	}
	if i < 0 || i >= length {
		return nil, false
	} else if list, ok := from.([]any); ok {
		return list[i], true
	}
	return r.slice(from, i, i+1), true
}

// length counts text in characters, as indexes and slices do.
func (r *run) length(user string, value any) int {
	switch v := value.(type) {
	case string:
		return utf8.RuneCountInString(r.read(user, v))
	case map[string]any:
		return len(v)
	case []any:
		return len(v)
	}
	mismatch(user, "a list or text", value)
	return 0
}

func (r *run) slice(value any, from, to int) any {
	length := r.length("a slice", value)
	clamp := func(i int) int {
		if i < 0 {
			i += length
		}
		return min(max(i, 0), length)
	}
	to = clamp(to)
	from = min(clamp(from), to)
	if text, ok := value.(string); ok {
		return text[offset(text, from):offset(text, to)]
	}
	return as[[]any]("a slice", value)[from:to:to]
}

// offset returns the byte at which a text's nth character starts.
func offset(text string, n int) int {
	for i := range text {
		if n--; n < 0 {
			return i
		}
	}
	return len(text)
}

func (r *run) unary(operator string, value any) any {
	switch operator {
	case "not", "!":
		return opposite(operator, value)
	case "+":
		return r.number(operator, value)
	}
	return r.arithmetic("*", value, big.NewRat(-1, 1))
}
