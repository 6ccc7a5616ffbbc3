package memory_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/fleet/internal/memory"
)

func TestEachLevelBeginsAtItsThreshold(t *testing.T) {
	t.Parallel()
	for percent, level := range map[float64]string{69.9: "normal", 70: "warning", 84.9: "warning", 85: "critical", 95: "critical", 95.1: "emergency"} {
		assert.Equal(t, level, memory.Decide(percent, 8, 8).Level.String(), percent)
	}
}

func TestLessMemoryNeverAllowsMoreAndNeverStopsAllWork(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		low := rapid.Float64Range(0, 100).Draw(t, "low")
		high := rapid.Float64Range(low, 100).Draw(t, "high")
		tabs, busy := rapid.IntRange(1, 75).Draw(t, "tabs"), rapid.IntRange(0, 3).Draw(t, "busy")
		easy, hard := memory.Decide(low, tabs, busy), memory.Decide(high, tabs, busy)
		require.LessOrEqual(t, hard.Tabs, easy.Tabs)
		require.False(t, hard.Grow && !easy.Grow || easy.Shed && !hard.Shed || easy.Evict && !hard.Evict)
		require.Positive(t, hard.Tabs)
		require.False(t, hard.Evict && busy < 2)
	})
}
