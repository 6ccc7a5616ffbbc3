// Package jsonvalue reads JSON that a person wrote. It keeps every digit of a number, tells where
// a syntax error is, and reads a number or a boolean in quotes as the value itself.
//
// A value is nil, a bool, a string, a json.Number, a []any or a map[string]any.
package jsonvalue

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/trawl/trawl/shared/utf8text"
)

// Parse reads exactly one JSON value, after any byte-order mark.
func Parse(text []byte) (any, error) {
	text = utf8text.Decode(text)
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("not valid JSON at %s: %w", position(text, syntax.Offset), err)
		}
		return nil, errors.New("not valid JSON: the text ends too early")
	}
	end := decoder.InputOffset()
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("not valid JSON: more text follows the value that ends at %s", position(text, end))
	}
	return value, nil
}

func position(text []byte, offset int64) string {
	before := text[:min(offset, int64(len(text)))]
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte("\n"))+1, column)
}

// String returns value if it is a string.
func String(value any) (string, error) {
	s, ok := value.(string)
	if !ok {
		return "", Mismatch("a string", value)
	}
	if strings.ContainsRune(s, 0) {
		return "", errors.New("must not hold a NUL character")
	}
	return s, nil
}

// Bool returns value as a boolean, which may be spelled in any of YAML's ways.
func Bool(value any) (bool, error) {
	switch strings.ToLower(scalar(value)) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, Mismatch("true or false", value)
}

// Float returns value as a finite number.
func Float(value any) (float64, error) {
	f, err := strconv.ParseFloat(scalar(value), 64)
	if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
		return 0, Mismatch("a number", value)
	}
	return f, nil
}

// Int returns value as a whole number that fits in the given number of bits.
func Int(value any, bits int) (int64, error) {
	text := scalar(value)
	if f, err := Float(value); err == nil && strings.ContainsAny(text, ".eE") {
		text = strconv.FormatFloat(f, 'f', -1, 64)
	}
	n, err := strconv.ParseInt(text, 10, bits)
	if errors.Is(err, strconv.ErrRange) {
		return 0, fmt.Errorf("%.40s is out of range", scalar(value))
	}
	if err != nil {
		return 0, Mismatch("a whole number", value)
	}
	return n, nil
}

func scalar(value any) string {
	switch v := value.(type) {
	case string:
		return strings.TrimSpace(v)
	case json.Number:
		return v.String()
	case bool:
		return strconv.FormatBool(v)
	}
	return ""
}

// Mismatch returns the error for a value that is not what was wanted, such as "a list".
func Mismatch(want string, value any) error {
	got := "null"
	switch v := value.(type) {
	case map[string]any:
		got = "an object"
	case []any:
		got = "a list"
	case string:
		got = fmt.Sprintf("%.40q", v)
	case json.Number, bool:
		got = fmt.Sprintf("%.40s", scalar(v))
	}
	return fmt.Errorf("must be %s, not %s", want, got)
}
