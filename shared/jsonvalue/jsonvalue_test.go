package jsonvalue

import (
	"encoding/json"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/utf8text"
)

func TestASyntaxErrorSaysWhereItIs(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"{\n  \"a\": 1,\n}": "line 3, column 1",
		`{"é": x}`:          "line 1, column 7",
		"\uFEFF[1 2]":       "line 1, column 4",
		`{"a": `:            "ends too early",
		"":                  "ends too early",
		"{} {}":             "more text follows the value that ends at line 1, column 2",
		"{}}":               "more text follows",
	} {
		_, err := Parse([]byte(text))
		assert.ErrorContains(t, err, want, text)
	}
}

func TestValuesAreReadAsAPersonMeantThem(t *testing.T) {
	t.Parallel()
	show := func(value any, err error) string {
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(value)
	}
	var (
		asInt    = func(v any) string { return show(Int(v, 64)) }
		asInt32  = func(v any) string { return show(Int(v, 32)) }
		asFloat  = func(v any) string { return show(Float(v)) }
		asBool   = func(v any) string { return show(Bool(v)) }
		asString = func(v any) string { return show(String(v)) }
	)
	for _, c := range []struct {
		read       func(any) string
		text, want string
	}{
		{asInt, `9007199254740993`, "9007199254740993"},
		{asInt, `" 12 "`, "12"},
		{asInt, `1e3`, "1000"},
		{asInt, `5.0`, "5"},
		{asInt, `1.5`, "must be a whole number, not 1.5"},
		{asInt, `true`, "must be a whole number, not true"},
		{asInt, `1e300`, "1e300 is out of range"},
		{asInt32, `2147483648`, "2147483648 is out of range"},
		{asFloat, `"0.5"`, "0.5"},
		{asFloat, `"NaN"`, `must be a number, not "NaN"`},
		{asFloat, `1e999`, "must be a number, not 1e999"},
		{asFloat, `[]`, "must be a number, not a list"},
		{asBool, `"True"`, "true"},
		{asBool, `false`, "false"},
		{asBool, `null`, "must be true or false, not null"},
		{asString, `" a "`, " a "},
		{asString, `{}`, "must be a string, not an object"},
		{asString, `"a\u0000"`, "must not hold a NUL character"},
	} {
		value, err := Parse([]byte(c.text))
		require.NoError(t, err)
		assert.Equal(t, c.want, c.read(value), c.text)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a": [1, "2", null]}`, "\uFEFF1e3", `"-Inf"`, "[\n", "1 2", "\"\xff\""} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		value, err := Parse(text)
		require.Equal(t, json.Valid(utf8text.Decode(text)), err == nil)
		number, err := Float(value)
		require.False(t, math.IsNaN(number) || math.IsInf(number, 0))
		if n, notWhole := Int(value, 64); notWhole == nil {
			require.NoError(t, err)
			require.Equal(t, number, float64(n))
		}
	})
}
