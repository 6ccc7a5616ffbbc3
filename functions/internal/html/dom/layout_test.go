package dom

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
	"pgregory.net/rapid"
)

func TestReferencesAreDecodedAsTheLibraryDoes(t *testing.T) {
	t.Parallel()
	part := rapid.SampledFrom(strings.Split(`&lt;|&gt;|&nbsp;|&quot;|&amp;|&#39;|&amp|&lt|&#39|&copy;|&nGt;|&#x|&|;|lt;|é| |7`, "|"))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(part).Draw(t, "parts"), "")
		require.Equal(t, html.UnescapeString(text), unescape(text))
	})
}
