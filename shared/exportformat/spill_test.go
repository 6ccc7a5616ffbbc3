package exportformat

import (
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// spilled returns the cells that a spreadsheet makes of what one cell cannot hold.
func spilled(text string, limit int, separator rune) (cells []string) {
	units := utf16.Encode([]rune(text))
	start := limit
	for i := start; i < len(units); i++ {
		if units[i] == uint16(separator) || units[i] == '\n' {
			cells, start = append(cells, string(utf16.Decode(units[start:i]))), i+1
		} else if i-start == limit {
			cells, start = append(cells, string(utf16.Decode(units[start:i]))), i
		}
	}
	return append(cells, string(utf16.Decode(units[start:])))
}

func TestNoFormulaSpillsOutOfALongCell(t *testing.T) {
	t.Parallel()
	pieces := rapid.SampledFrom([]string{"=", "=1+1", "-", "@", "＝", " ", `"`, ",", ";", "\n", "a", "😀", strings.Repeat("b", excelCell-4)})
	rapid.Check(t, func(t *rapid.T) {
		cell := strings.Repeat("a", excelCell-rapid.IntRange(0, 20).Draw(t, "short")) + strings.Join(rapid.SliceOfN(pieces, 21, 30).Draw(t, "rest"), "")
		guarded := defuseSpill(cell)
		require.True(t, strings.ReplaceAll(guarded, "'", "") == cell, "only apostrophes are added")
		for _, part := range spilled(guarded, excelCell-rapid.IntRange(0, 4).Draw(t, "sooner"), rapid.SampledFrom([]rune(",;")).Draw(t, "separator")) {
			require.NotEqual(t, 0, strings.IndexAny(strings.TrimLeft(part, `" `), formulaSigns), "%.20q", part)
		}
	})
}

func TestSignsThatCanStartNoCellAreLeftAlone(t *testing.T) {
	t.Parallel()
	for _, cell := range []string{strings.Repeat("é", excelCell-4) + ",=1", "a,=1\n- b" + strings.Repeat("c", 40000) + " well-known a=b"} {
		assert.True(t, defuseSpill(cell) == cell)
	}
}
