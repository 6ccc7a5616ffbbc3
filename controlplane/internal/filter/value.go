package filter

import (
	"encoding/binary"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// kind is a type of value. In a field of mixed values, they sort in this order.
type kind byte

const (
	// anyKind is that of a field whose values have the types that their JSON gives them.
	anyKind kind = iota
	boolean
	number
	instant
	text
	object
)

// A value is its kind, and then bytes that compare as the values of that kind do. Only a text can be
// the start of another value.
type value []byte

func (v value) kind() kind { return kind(v[0]) }

// appendValue appends a JSON value that is no list, as one of the wanted kind if it can be read so.
// It appends nothing for null, an empty text or an empty object.
func appendValue(b []byte, v gjson.Result, wanted kind) []byte {
	s, own := v.Raw, number
	switch {
	case v.Type == gjson.String:
		s, own = v.Str, text
	case v.IsBool():
		own = boolean
	case v.IsObject() && strings.Trim(v.Raw, "{} \t\r\n") != "":
		return append(b, byte(object))
	case v.Type != gjson.Number:
		return b
	}
	for _, k := range []kind{wanted, own, text} {
		if read, ok := appendAs(b, s, k); ok && s != "" {
			return read
		}
	}
	return b
}

// appendAs reports false if s spells no value of that kind.
func appendAs(b []byte, s string, k kind) ([]byte, bool) {
	b = append(b, byte(k))
	switch k {
	case boolean:
		return append(b, byte(strings.Count(s, "true"))), s == "true" || s == "false"
	case number:
		return appendNumber(b, s)
	case instant:
		return appendInstant(b, s)
	case text:
		return append(b, s...), true
	}
	return b, false
}

// The first byte of a number.
const (
	negative = iota
	zero
	positive
)

// appendNumber writes a sign, the place of the first digit that counts, the digits and an end mark.
// All but the sign is inverted in a negative number. No digit is lost.
func appendNumber(b []byte, s string) ([]byte, bool) {
	s, minus := strings.CutPrefix(s, "-")
	if !minus {
		s = strings.TrimPrefix(s, "+")
	}
	var exponent int64
	if i := strings.IndexAny(s, "eE"); i >= 0 {
		var err error
		if exponent, err = strconv.ParseInt(s[i+1:], 10, 32); err != nil {
			return b, false
		}
		s = s[:i]
	}
	whole, fraction, _ := strings.Cut(s, ".")
	all := whole + fraction
	if all == "" || strings.Trim(all, "0123456789") != "" {
		return b, false
	}
	digits := strings.TrimLeft(all, "0")
	if digits == "" {
		return append(b, zero), true
	}
	if exponent += int64(len(digits) - len(fraction)); exponent != int64(int16(exponent)) {
		return b, false
	}
	start := len(b)
	b = binary.BigEndian.AppendUint16(append(b, positive), uint16(exponent+1<<15))
	b = append(append(b, strings.TrimRight(digits, "0")...), 0)
	if minus {
		b[start] = negative
		invert(b[start+1:])
	}
	return b, true
}

// Those with no zone are read in UTC. Any that has seconds may have a fraction of one.
var instantLayouts = []string{time.RFC3339, time.DateOnly, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateTime}

func appendInstant(b []byte, s string) ([]byte, bool) {
	for _, layout := range instantLayouts {
		if t, err := time.Parse(layout, s); err == nil {
			b = binary.BigEndian.AppendUint64(b, uint64(t.Unix())^1<<63)
			return binary.BigEndian.AppendUint32(b, uint32(t.Nanosecond())), true
		}
	}
	return b, false
}

func invert(b []byte) {
	for i := range b {
		b[i] = ^b[i]
	}
}

// A cell is the values that a field has in one record, each after its length. With none the field is null.
type cell []byte

func (c cell) with(v value) cell { return append(binary.AppendUvarint(c, uint64(len(v))), v...) }

// cut returns the first value of a cell that has one, and the others.
func (c cell) cut() (value, cell) {
	size, n := binary.Uvarint(c)
	return value(c[n : n+int(size)]), c[n+int(size):]
}
