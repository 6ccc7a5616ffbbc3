package sloppy_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/functions/internal/understand/meta/sloppy"
)

var repairs = map[string][2]string{
	"order and digits":  {`{ "z": 12345678901234567890.10, "a": -1E+2 }`, `{"z":12345678901234567890.10,"a":-1E+2}`},
	"trailing commas":   {`{"a":["x",],,"b":"y",}`, `{"a":["x"],"b":"y"}`},
	"missing commas":    {"{\"a\":\"x\"\n\"b\":1\n\"c\":[\"p\" \"q\"]}", `{"a":"x","b":1,"c":["p","q"]}`},
	"missing value":     {`{"a":,"b":1,"c":}`, `{"b":1}`},
	"control bytes":     {"{\"a\":\"x\ny\tz\x00\"}", `{"a":"x\ny\u0009z"}`},
	"comments":          {"{/* {} */\"a\":\"http://x\", // \"no\"\n\"b\":1 // one\n}", `{"a":"http://x","b":1}`},
	"CDATA":             {"//<![CDATA[\n{\"a\":1}\n//]]>", `{"a":1}`},
	"CDATA on one line": {`//<![CDATA[ {"a":"x"} //]]>`, `{"a":"x"}`},
	"bare CDATA":        {`<![CDATA[{"a":"x"}]]>`, `{"a":"x"}`},
	"HTML comment":      {`<!-- {"a":"x"} -->`, `{"a":"x"}`},
	"entities":          {`{&quot;a&quot;:&quot;x &amp; y&quot;}`, `{"a":"x & y"}`},
	"several in a row":  {`{"a":"x"}{"b":"y"}, {"c":3};`, `{"a":"x"} {"b":"y"} {"c":3}`},
	"single quotes":     {`{'a':'it's "so"', b: 'x', c: True}`, `{"a":"it's \"so\"","b":"x","c":true}`},
	"unescaped quotes":  {`{"a":"say "hi", "ho" and 5"","b":"27" wide"}`, `{"a":"say \"hi\", \"ho\" and 5\"","b":"27\" wide"}`},
	"bad escapes":       {`{"a":"it\'s C:\dir \x41 \u12"}`, `{"a":"it's C:\\dir A \\u12"}`},
	"surrogates":        {`{"a":"\ud83d\ude00\ud83d\u0000."}`, "{\"a\":\"😀\ufffd.\"}"},
	"odd numbers":       {`{"a":007,"b":1e999999}`, `{"a":"007","b":"1e999999"}`},
	"cut in a string":   {`{"a":"x","o":{"b":"y","price":"12`, `{"a":"x","o":{"b":"y"}}`},
	"cut in a number":   {`{"a":"x","price":12`, `{"a":"x"}`},
	"cut in a name":     {`{"a":"x","pri`, `{"a":"x"}`},
	"list left open":    {`{"o":{"a":[1,2},"b":3}`, `{"o":{"a":[1,2]},"b":3}`},
	"too deep":          {`{"a":[[[[["]"]]]]],"b":1}`, `{"a":[[[null]]],"b":1}`},
	"no JSON":           {`undefined`, ``},
}

func TestWhatSitesEmitIsRepaired(t *testing.T) {
	for name, c := range repairs {
		assert.Equal(t, c[1], strings.Join(sloppy.Repair(c[0], 4), " "), name)
	}
}

func TestValidJSONKeepsItsMeaning(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("\"'\\/*,:{}[]<!-&; \nau0é😀")))
	rapid.Check(t, func(t *rapid.T) {
		want, err := json.MarshalIndent(struct {
			Members map[string]string
			Lists   map[string][]string
			Number  float64
		}{
			rapid.MapOf(text, text).Draw(t, "members"), rapid.MapOf(text, rapid.SliceOf(text)).Draw(t, "lists"), rapid.Float64().Draw(t, "number"),
		}, "", " ")
		require.NoError(t, err)
		got := sloppy.Repair(string(want), 4)
		require.Len(t, got, 1)
		assert.JSONEq(t, string(want), got[0])
	})
}

func FuzzAnyTextGivesValidJSON(f *testing.F) {
	for _, c := range repairs {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, value := range sloppy.Repair(text, 4) {
			require.True(t, json.Valid([]byte(value)) && utf8.ValidString(value), value)
			require.NotContains(t, value, "\n")
			require.NotContains(t, strings.ReplaceAll(value, `\\`, ""), `\u0000`)
		}
	})
}
