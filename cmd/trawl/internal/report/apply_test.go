package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestADifferenceShowsEachChangeAmongItsNeighbours(t *testing.T) {
	lines := func(letters string) string { return strings.Join(strings.Split(letters, ""), "\n") }
	assert.Equal(t, []string{"  @@ line 1 @@", "  -a", "  +A", "   b", "   c", "   d", "  @@ line 7 @@", "   g", "   h", "   i", "  +j"},
		textDifference(lines("abcdefghi"), lines("Abcdefghij")))
	assert.Empty(t, textDifference("a\r\nb\r\n", "a\nb"))
}
