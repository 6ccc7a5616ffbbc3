package rewrite

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/config"
)

func TestOnlyWhatDiffersIsRewritten(t *testing.T) {
	for _, c := range []struct{ name, text, value, want string }{
		{"nothing", "# top\nb:   1\n\na: x\n", `{"a":"x","b":1}`, "# top\nb:   1\n\na: x\n"},
		{"a value", "é: {ü: h2}   # why\n\nb: 1", `{"é":{"ü":"h3, h4"},"b":1}`, "é: {ü: 'h3, h4'}   # why\n\nb: 1"},
		{"quotes", "a: 'it''s' # one\nb: \"x\\\"\"\nc: x\n", `{"a":"y","b":"z","c":"#id"}`, "a: 'y' # one\nb: \"z\"\nc: '#id'\n"},
		{"text like a number", "a: x\nb: x\n", `{"a":"1e999","b":1.50}`, "a: \"1e999\"\nb: 1.50\n"},
		{"a selector that grows", "a: h2 # name\n", `{"a":{"selector":"a","attribute":"title"}}`, "a: {selector: a, attribute: title} # name\n"},
		{"a block that shrinks", "a:\n  selector: b\n  as: c\nd: 1\n", `{"a":"i","d":1}`, "a: i\nd: 1\n"},
		{"a new key", "a:\r\n  b: 1 # one\r\n\r\n# next\r\nc: 2\r\n", `{"a":{"b":1,"n":{"m":2}},"c":2}`, "a:\r\n  b: 1 # one\r\n  n:\r\n    m: 2\r\n\r\n# next\r\nc: 2\r\n"},
		{"a renamed key", "a: h1 # one\nb: {c: 1, d: 2}\n", `{"x y":"h1","b":{"e":1,"d":2}}`, "x y: h1 # one\nb: {e: 1, d: 2}\n"},
		{"a lost key", "s:\n- a: 1\n  b: 2 # two\n  c: 3 # three\n", `{"s":[{"c":3}]}`, "s:\n- c: 3 # three\n"},
		{"braces", "a: {b: 1, c: 2, d: 3} # all\n", `{"a":{"c":2,"e":4}}`, "a: {c: 2, e: 4} # all\n"},
		{"steps", "s:\n  - name: a # first\n  - name: c # last\n", `{"s":[{"name":"a"},{"name":"b"},{"name":"c","x":1}]}`, "s:\n  - name: a # first\n  - name: b\n  - name: c # last\n    x: 1\n"},
		{"folded text", "a: >\n  one\n  two\n# kept\nb:\n", `{"a":"x","b":2}`, "a: x\n# kept\nb: 2\n"},
		{"an anchor and its alias", "a: &s h1\nb: *s\n", `{"a":"h2","b":"h2"}`, "a: &s h2\nb: *s\n"},
		{"an anchor alone", "a: &s h1\nb: *s\n", `{"a":"h2","b":"h1"}`, "a: &s h2\nb: h1\n"},
		{"a merged key", "a: &m {x: 1}\nb:\n  <<: *m\n", `{"a":{"x":1},"b":{"x":2}}`, "a: &m {x: 1}\nb:\n  <<: *m\n  x: 2\n"},
		{"a lost anchor", "# top\na: &s h1 # gone\nb: *s\n", `{"b":"h1"}`, "# top\n# gone\nb: h1\n"},
		{"a key given twice", "a: [1] # one\na: [1, 2]\n", `{"a":[1,3]}`, "# one\na:\n  - 1\n  - 3\n"},
		{"JSON", "{\n\t\"a\": 1\n}\n", `{"a":2}`, "{\n\t\"a\": 2\n}\n"},
	} {
		assert.Equal(t, c.want, Into(c.text, c.value), c.name)
	}
}

const shop = `# head
name: "Tea shop"   # shown

steps:
  # the list
  - name: list
    config:
      url: http://shop.test/a#b
      pagination: {type: next_button, selector: 'a[rel~=next]'}
      tags: [a, "b",
        c]
      note: |
        two
        lines
      blank:
  - name: detail
    selectors:
      título: h1 > span
urls:
- one
- two
# foot
`

func TestAnyChangeIsMadeInPlace(t *testing.T) {
	words := rapid.SampledFrom([]string{"a", "name", "", "x: y", "#id", "a, b", "no", "null", "12", "it's", "two\nlines", " pad ", "日本", "<<", "- x", "${v}", "*", "2024-01-01"})
	var value func(t *rapid.T, depth int) any
	value = func(t *rapid.T, depth int) any {
		switch rapid.IntRange(0, 2+2*min(depth, 1)).Draw(t, "kind") {
		case 0:
			return rapid.SampledFrom([]any{nil, true, 7, []any{}, map[string]any{}}).Draw(t, "atom")
		case 3:
			return []any{value(t, depth-1), value(t, depth-1)}
		case 4:
			return map[string]any{words.Draw(t, "key"): value(t, depth-1)}
		}
		return words.Draw(t, "word")
	}
	var mutate func(t *rapid.T, old any) any
	mutate = func(t *rapid.T, old any) any {
		how := rapid.IntRange(0, 7).Draw(t, "how")
		if object, ok := old.(map[string]any); ok && len(object) > 0 && how < 7 {
			switch key := rapid.SampledFrom(slices.Sorted(maps.Keys(object))).Draw(t, "key"); how {
			case 5:
				delete(object, key)
			case 6:
				object[words.Draw(t, "key")] = value(t, 2)
			default:
				object[key] = mutate(t, object[key])
			}
			return object
		} else if list, ok := old.([]any); ok && len(list) > 0 && how < 7 {
			switch i := rapid.IntRange(0, len(list)-1).Draw(t, "index"); how {
			case 5:
				return slices.Delete(list, i, i+1)
			case 6:
				return slices.Insert(list, i, value(t, 2))
			default:
				list[i] = mutate(t, list[i])
			}
			return list
		}
		return value(t, 2)
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.ReplaceAll(shop, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline"))
		for range 4 {
			var root map[string]any
			require.NoError(t, json.Unmarshal([]byte(config.ToJSON([]byte(text))), &root))
			key := rapid.SampledFrom([]string{"steps", "steps", "urls", "new"}).Draw(t, "top")
			root[key] = mutate(t, root[key])
			want, err := json.Marshal(root)
			require.NoError(t, err)
			edited, ok := spliced(text, gjson.ParseBytes(want))
			require.True(t, ok, "%s\n%s", text, want)
			require.JSONEq(t, string(want), config.ToJSON([]byte(edited)))
			require.Regexp(t, `(?s)^# head\s+name: "Tea shop"   # shown\r?\n\r?\n.*# foot`, edited)
			text = edited
		}
	})
}
