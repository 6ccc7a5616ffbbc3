package charref_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/charref"
)

func TestReferencesAreDecodedAsTheLibraryDoes(t *testing.T) {
	t.Parallel()
	part := rapid.SampledFrom(strings.Split(`&lt;|&gt;|&nbsp;|&quot;|&amp;|&#39;|&amp|&lt|&#39|&copy;|&copy|&semi;|=|&nGt;|&#x|&|;|lt;|é| |7`, "|"))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(part).Draw(t, "parts"), "")
		require.Equal(t, html.UnescapeString(text), charref.InText(text))

		tags := html.NewTokenizer(strings.NewReader(`<a b="` + text + `">`))
		tags.Next()
		require.Equal(t, tags.Token().Attr[0].Val, charref.InAttribute(text))
	})
}
