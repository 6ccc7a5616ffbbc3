package examples_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/cmd/trawl/internal/examples"
)

func TestRowsKeepTheirColumnsInOrderHoweverTheyWereSaved(t *testing.T) {
	typed := examples.Rows{Typed: []string{`{"z":1.50,"a":"é"}`, `{"z":2}`}}
	text := examples.Rows{Text: []string{`{"z":"1,5","a":"é"}`}}
	for file, want := range map[string]examples.Rows{
		"{\"z\":1.50,\"a\":\"é\"}\r\n\r\n{\"z\":2}":          typed,
		"\ufeff[\n {\"z\":1.50,\"a\":\"é\"},\n {\"z\":2}\n]": typed,
		"z,a\n\"1,5\",é\n":            text,
		"\ufeffz;a\r\n1,5;é\r\n;\r\n": text,
		"z;;a\n1,5;;é":                text,
		"z\ta\n1,5\té":                text,
	} {
		got, err := examples.Read(strings.NewReader(file))
		require.NoError(t, err, file)
		assert.Equal(t, want, got, file)
	}
}

func TestAFaultyFileIsRefusedByItsCause(t *testing.T) {
	for file, want := range map[string]string{
		"\t\n":                     "empty",
		"name,price\n":             "no rows",
		"[]":                       "no rows",
		"{\"a\":1}\n{\"a\":}":      "line 2",
		"[1]":                      "must be an object",
		"null\n":                   "no rows",
		"a,b\n1,2\n1,2,3\n4,5\n":   "line 3",
		"name\ncaf\xe9":            "not UTF-8",
		strings.Repeat("{}", 501):  "more than 500 rows",
		strings.Repeat("a", 3<<20): "more than 2 MB",
	} {
		_, err := examples.Read(strings.NewReader(file))
		assert.ErrorContains(t, err, want)
	}
}

func TestARepeatedFieldIsAList(t *testing.T) {
	row, err := examples.FromFields([]string{"tag=a", "link=/p?id=1", "tag=b"})
	require.NoError(t, err)
	assert.Equal(t, `{"tag":["a","b"],"link":"/p?id=1"}`, row)
	_, err = examples.FromFields([]string{"price"})
	assert.ErrorContains(t, err, "NAME=VALUE")
	_, err = examples.FromFields([]string{"name=", "price= "})
	assert.ErrorContains(t, err, `"name=" has no value`)
}
