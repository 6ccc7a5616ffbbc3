package field

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

func TestWhiteSpaceIsCollapsedHoweverTheTextIsCutIntoNodes(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.StringOf(rapid.RuneFrom([]rune("aé字\x01   \t\n\u00a0\u3000")))).Draw(t, "pieces")
		var w textWriter
		for _, piece := range pieces {
			w.write(piece, false)
		}
		assert.Equal(t, strings.Join(strings.Fields(strings.Join(pieces, "")), " "), w.out.String())
	})
}
