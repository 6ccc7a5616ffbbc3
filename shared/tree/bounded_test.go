package tree

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestUnclosedTagsCannotMultiplyWithoutEnd(t *testing.T) {
	var page strings.Builder
	page.WriteString("<p>")
	for i := range 400 {
		fmt.Fprintf(&page, "<b id=%d>", i)
	}
	page.WriteString(strings.Repeat("<p>x", 20_000)) // 8 million elements
	_, err := HTML([]byte(page.String()), false)
	require.ErrorContains(t, err, "more than 384 MiB")
}

func TestMemoryThatIsNotTheTreesRefusesNothing(t *testing.T) {
	text := strings.Repeat("word ", 1<<20) // its buffers alone are several times the limit
	root, err := parseWithin([]byte("<p>"+text+"<p>end"), false, 1<<20)
	require.NoError(t, err)
	assert.Equal(t, "end", root.LastChild.LastChild.LastChild.FirstChild.Data)
}
