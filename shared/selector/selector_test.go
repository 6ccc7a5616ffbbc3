package selector_test

import (
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/selector"
	"github.com/trawl/trawl/shared/test/corpus"
)

func TestPathsSelectWhatTheyName(t *testing.T) {
	t.Parallel()
	document, err := jsonvalue.Parse([]byte(`{"data": {"items": [{"id": 9007199254740993123, "on": true}, {"id": 2}]},
		"response": {"docs": 1}, "@odata.nextLink": "n", "hydra:member": 3, "first name": "a", "$id": 4, "0": 5,
		"by": {"c": 3, "a": 1, "d": 4, "b": 2}, "nothing": null}`))
	require.NoError(t, err)
	for path, want := range map[string]string{
		"data.items[0].id":          `[9007199254740993123]`,
		"data.items.1.id":           `[2]`,
		"data.items[-1].id":         `[2]`,
		"data.items[2].id":          `null`,
		"data.items[*].id":          `[9007199254740993123,2]`,
		"data.items[?@.on].id":      `[9007199254740993123]`,
		"$.data.items[?@.on].id":    `[9007199254740993123]`,
		"response.data.items[1].id": `[2]`,
		"response.docs":             `[1]`,
		"@odata.nextLink":           `["n"]`,
		"['@odata.nextLink']":       `["n"]`,
		"hydra:member":              `[3]`,
		"first name":                `["a"]`,
		"$id":                       `[4]`,
		"0":                         `[5]`,
		"nothing":                   `[null]`,
		"by.*":                      `[1,2,3,4]`,
		"$.by.*":                    `[1,2,3,4]`,
		"$.by[?@>1]":                `[2,3,4]`,
		"$..id":                     `[9007199254740993123,2]`,
	} {
		compiled, err := selector.CompilePath(path)
		require.NoError(t, err, path)
		got, err := json.Marshal(compiled.Select(document))
		require.NoError(t, err)
		assert.Equal(t, want, string(got), path)
	}
}

func TestMistakesAreExplained(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"a..b", "a.", ".a", "a[", "a[x]", "a]", "$.a[", "$.."} {
		assert.ErrorContains(t, selector.CheckPath(path), "is not a", path)
	}
	for css, want := range map[string]string{"div[": "not a CSS", "//div": "XPath", "a::attr(href)": `"attribute"`} {
		assert.ErrorContains(t, selector.CheckCSS(css), want)
	}
}

func TestCSSFallsBackOnTheElementItself(t *testing.T) {
	t.Parallel()
	document, err := goquery.NewDocumentFromReader(strings.NewReader(`<div class="item">a<div>b</div></div>`))
	require.NoError(t, err)
	for css, want := range map[string]string{"div": "b", ".item": "ab", "": "ab", "p": ""} {
		compiled, err := selector.CompileCSS(css)
		require.NoError(t, err)
		assert.Equal(t, want, compiled.Find(document.Find(".item")).Text(), css)
	}
}

func TestJSONPathComplianceSuite(t *testing.T) {
	t.Parallel()
	file, err := os.Open(corpus.Path(t, "corpora/jsonpath/cts.json"))
	require.NoError(t, err)
	defer file.Close()
	var suite struct {
		Tests []struct {
			Name, Selector string
			Document       any
			Result         []any
			Results        [][]any
			Invalid        bool `json:"invalid_selector"`
		}
	}
	decoder := json.NewDecoder(file)
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&suite))
	require.NotEmpty(t, suite.Tests)

	for _, c := range suite.Tests {
		path, err := selector.CompilePath(c.Selector)
		if c.Invalid {
			assert.Error(t, err, "%s: %q", c.Name, c.Selector)
		} else if assert.NoError(t, err, c.Name) {
			got := append([]any{}, path.Select(c.Document)...)
			matches := func(want []any) bool { return reflect.DeepEqual(want, got) }
			assert.True(t, slices.ContainsFunc(append(c.Results, c.Result), matches), "%s: %q gave %v", c.Name, c.Selector, got)
		}
	}
	t.Logf("%d cases", len(suite.Tests))
}
