package jsonvalue_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/jsonvalue"
)

var scripts = map[string]string{
	` 12.50 `: `12.50`,
	`window.s = {"n": 12345678901234567890.10}; start({})`:                        `{"n":12345678901234567890.10}`,
	"//<![CDATA[\n/* x = [0] */ var u = 'y = [1]', r = /['=[]/, s = [2,];\n//]]>": `[2]`,
	`<!-- {"a": 1} -->`: `{"a":1}`,
	`if (a == [0]) { go(a[1]) } app = app || {}; app.n = {}; app.s = {a: 1}`:            `{"a":1}`,
	`s = JSON.parse("{\"a\":\"\\u00e9\x22}");`:                                          `{"a":"é"}`,
	`s = {a: 'it\'s \ud83d\ude00', 2: undefined, c: !0, d: -.5, e: void 0, f: [1,,2],}`: `{"2":null,"a":"it's 😀","c":true,"d":-0.5,"e":null,"f":[1,null,2]}`,
	`s = {a: 2 * 3, b: f(1, "}"), c() { x }, d: /[,'}]/g, e: {...o}, f: 0x10, z: 1}`:    `{"a":null,"b":null,"d":null,"e":null,"f":null,"z":1}`,
	`layer.push("view", {id: 7});`:                                                      `{"id":7}`,
	`init({id: 7}); var rows = [];`:                                                     `[]`,
}

func TestJSONIsFoundInAScript(t *testing.T) {
	for text, want := range scripts {
		value, err := jsonvalue.Embedded(text)
		require.NoError(t, err, text)
		got, err := json.Marshal(value)
		require.NoError(t, err)
		assert.Equal(t, want, string(got), text)
	}
}

func TestAScriptWithNoWholeValueIsAnError(t *testing.T) {
	for text, want := range map[string]string{
		`go()`:                         "no JSON",
		`s = {"a": [{"b": 1}, {"b": 2`: "cut short",
		`s = [{"a": 1} {"a": 2}]`:      "lacks a comma",
		strings.Repeat("[", 100_000):   "deep",
	} {
		_, err := jsonvalue.Embedded(text)
		assert.ErrorContains(t, err, want)
	}
}

func TestAssignedJSONKeepsItsMeaning(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("\"'`\\/*,:={}[]<!- \nux0é😀\x00")))
	rapid.Check(t, func(t *rapid.T) {
		plain, err := json.Marshal([]any{rapid.MapOf(text, rapid.SliceOf(text)).Draw(t, "lists"), rapid.Float64().Draw(t, "number")})
		require.NoError(t, err)
		want, err := jsonvalue.Parse(plain)
		require.NoError(t, err)
		quoted, err := json.Marshal(string(plain))
		require.NoError(t, err)
		for _, literal := range []string{string(plain), "JSON.parse(" + string(quoted) + ")"} {
			got, err := jsonvalue.Embedded("window.s = " + literal + "; start()")
			require.NoError(t, err)
			assert.Equal(t, want, got)
		}
	})
}

func FuzzAnyScriptGivesJSONOrAnError(f *testing.F) {
	for text := range scripts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if value, err := jsonvalue.Embedded(text); err == nil {
			_, err = json.Marshal(value)
			require.NoError(t, err)
		}
	})
}
