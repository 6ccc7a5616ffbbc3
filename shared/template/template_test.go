package template

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func lookup(ref Ref) (any, bool) {
	value, ok := map[string]any{
		"a": "x y", "api.token": "t", "id": json.Number("1234567890123456789"), "on": true, "none": nil,
		"object": map[string]any{"k": "<v>"}, "nested": "${variables.a}",
	}[ref.Key]
	return value, ok
}

func TestValuesArePutInOnceAsText(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"":                                     "",
		"$5 {a} $":                             "$5 {a} $",
		"${variables.a}/${ ENV.api.token }":    "x y/t",
		"${input.id} ${input.on}${input.none}": "1234567890123456789 true",
		"${metadata.object}":                   `{"k":"<v>"}`,
		"${response.nested}":                   "${variables.a}",
		`\${variables.a} ${variables.a} \${`:   "${variables.a} x y ${",
	} {
		parsed, err := Parse(text)
		require.NoError(t, err)
		got, err := parsed.Render(lookup, nil)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestOnlyValuesAreEscaped(t *testing.T) {
	t.Parallel()
	parsed, err := Parse("?q=${variables.a}&r=a b")
	require.NoError(t, err)
	got, err := parsed.Render(lookup, func(_ Ref, s string) string { return url.QueryEscape(s) })
	require.NoError(t, err)
	assert.Equal(t, "?q=x+y&r=a b", got)
}

func TestAnUnsetValueIsAnError(t *testing.T) {
	t.Parallel()
	parsed, err := Parse("a${ENV.KEY}")
	require.NoError(t, err)
	_, err = parsed.Render(lookup, nil)
	assert.EqualError(t, err, "${ENV.KEY} is not set")
}

func TestBadSyntaxSaysWhatToWrite(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"${variables.a":         `has no "}"`,
		"${}":                   "needs a source and a key",
		"${TOKEN}":              "needs a source and a key",
		"${env.TOKEN}":          `did you mean "ENV"?`,
		"${variables.${ENV.A}}": "cannot be nested",
	} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"${ENV.A}", " ${ENV.A}", "${ENV.A}${input.b}", `\${ENV.A}`, "${"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		quoted, err := Parse(strings.ReplaceAll(text, "${", `\${`))
		require.NoError(t, err)
		literal, err := quoted.Render(lookup, nil)
		require.NoError(t, err)
		require.Equal(t, text, literal, "any text can be written literally")

		parsed, _ := Parse(text)
		rest, err := parsed.Render(func(Ref) (any, bool) { return "", true }, nil)
		require.NoError(t, err)
		_, whole := parsed.Whole()
		require.Equal(t, rest == "" && len(parsed.Refs()) == 1, whole)
	})
}
