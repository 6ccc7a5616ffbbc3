package pgtable

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Type is a column's type, as Postgres writes it.
type Type string

// The types. Each but JSON has an array too.
const (
	Text      Type = "text"
	Boolean   Type = "boolean"
	Integer   Type = "bigint"
	Numeric   Type = "numeric"
	Date      Type = "date"
	LocalTime Type = "timestamp without time zone"
	Instant   Type = "timestamp with time zone"
	JSON      Type = "jsonb"
)

// Array returns the type of a list of t.
func (t Type) Array() Type {
	if _, isArray := t.item(); isArray || t == JSON {
		return JSON
	}
	return t + "[]"
}

func (t Type) item() (item Type, isArray bool) {
	name, isArray := strings.CutSuffix(string(t), "[]")
	return Type(name), isArray
}

// known must hold of a type before it is put into SQL.
func (t Type) known() bool {
	item, _ := t.item()
	return t == JSON || slices.Contains([]Type{Text, Boolean, Integer, Numeric, Date, LocalTime, Instant}, item)
}

// join returns the narrowest type that holds the values of both.
func (t Type) join(other Type) Type {
	a, aIsArray := t.item()
	b, bIsArray := other.item()
	switch both := []Type{t, other}; {
	case t == other:
		return t
	case aIsArray && bIsArray:
		return a.join(b).Array()
	case aIsArray || bIsArray || slices.Contains(both, JSON):
		return JSON
	case slices.Contains(both, Integer) && slices.Contains(both, Numeric):
		return Numeric
	case slices.Contains(both, Date) && slices.Contains(both, LocalTime):
		return LocalTime
	}
	return Text
}

// cell returns what a column of the type is given for a JSON value, and whether that loses nothing.
func (t Type) cell(raw json.RawMessage) (cell any, fits bool) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	var value any
	if len(raw) > 0 && decoder.Decode(&value) != nil {
		return nil, false
	}
	if _, isText := value.(string); t == Text && value != nil && !isText {
		return string(raw), true
	}
	return t.convert(value)
}

func (t Type) convert(value any) (cell any, fits bool) {
	if value == nil {
		return nil, true
	} else if item, isArray := t.item(); isArray {
		return item.convertList(value)
	}
	text, isText := value.(string)
	number, isNumber := value.(json.Number)
	switch t {
	case Text:
		if isText {
			return strings.ReplaceAll(text, "\x00", "\uFFFD"), storable(text, 0)
		}
		encoded, err := json.Marshal(value)
		return string(encoded), err == nil
	case Boolean:
		_, fits = value.(bool)
	case Integer:
		_, err := number.Int64()
		fits = err == nil
	case Numeric:
		fits = isNumber && storable(number, 0)
	case JSON:
		fits = storable(value, 0)
	default:
		value, fits = t.convertTime(text)
	}
	if !fits {
		return nil, false
	}
	return value, true
}

func (t Type) convertList(value any) (cell any, fits bool) {
	items, fits := value.([]any)
	for i := 0; fits && i < len(items); i++ {
		items[i], fits = t.convert(items[i])
	}
	if !fits {
		return nil, false
	}
	return items, true
}

var timeLayouts = map[Type][]string{Date: {time.DateOnly}, LocalTime: {"2006-01-02T15:04:05", time.DateOnly}, Instant: {time.RFC3339}}

// convertTime writes the time anew, since Postgres reads fewer offsets than Go does. It ignores the zone where a type has none.
func (t Type) convertTime(text string) (cell string, fits bool) {
	for _, layout := range timeLayouts[t] {
		if at, err := time.Parse(layout, text); err == nil {
			at = at.UTC()
			return at.Format(time.RFC3339Nano), at.Year() >= 1 && at.Year() <= 9999 && at.Nanosecond()%int(time.Microsecond) == 0
		}
	}
	return "", false
}

const (
	// maxDigits is a little under what a numeric has after its point.
	maxDigits = 16000
	// maxDepth is well within the stack of a server with the default settings.
	maxDepth = 500
)

// storable reports whether jsonb can hold a value.
func storable(value any, depth int) bool {
	switch v := value.(type) {
	case string:
		return !strings.Contains(v, "\x00")
	case json.Number:
		digits, power, _ := strings.Cut(strings.ToLower(string(v)), "e")
		exponent, _ := strconv.ParseInt(power, 10, 32) // 0 if there is none, and too large if it is out of range
		return int64(len(digits))+max(exponent, -exponent) <= maxDigits
	case []any:
		return depth < maxDepth && !slices.ContainsFunc(v, func(item any) bool { return !storable(item, depth+1) })
	case map[string]any:
		for name, member := range v {
			if depth >= maxDepth || !storable(name, depth) || !storable(member, depth+1) {
				return false
			}
		}
	}
	return true
}
