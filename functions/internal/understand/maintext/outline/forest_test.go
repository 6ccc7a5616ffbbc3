package outline

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestEightRowsAtOnceReachTheLeavesThatEachWouldAlone(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		var tree Tree
		for q := range Depth {
			tree.Features[q], tree.AtLeast[q] = rapid.Uint8Max(Groups*8-1).Draw(t, "feature"), rapid.Uint8Max(127).Draw(t, "at least")
		}
		for leaf := range tree.Leaves {
			tree.Leaves[leaf] = int8(leaf)
		}
		rows := make([]Row, rapid.IntRange(1, 20).Draw(t, "rows"))
		want, got := make([]int32, len(rows)), make([]int32, len(rows))
		for i := range rows {
			for g := range Groups {
				rows[i][g] = rapid.Uint64().Draw(t, "group") & 0x7f7f7f7f7f7f7f7f
			}
			for q := range Depth {
				want[i] |= int32(flag(rows[i].Feature(int(tree.Features[q])) >= tree.AtLeast[q])) << q
			}
		}
		Forest{tree}.Add(got, rows)
		require.Equal(t, want, got)
	})
}
