package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMissedRepeatedAndUndrawnPagesAreFaults(t *testing.T) {
	t.Parallel()
	urls := []string{"/0", "/1"}
	line := func(url, content string) string { return fmt.Sprintf(`{"url": %q, "html": %q}`+"\n", url, content) }
	first := line("/0", drawnOn(0))
	require.NoError(t, judge(urls, line("/1", drawnOn(1))+first))
	for _, rest := range []string{"", line("/1", drawnOn(0)), line("/1", fmt.Sprintf(pageMarkup, itemData(1))+appScript)} {
		assert.ErrorContains(t, judge(urls, first+rest), "content of /1")
	}
	assert.ErrorContains(t, judge(urls, first+first), "/0 twice")
}

func TestMemoryThatGrowsIsToldFromMemoryThatIsRecycled(t *testing.T) {
	t.Parallel()
	reported := func(browser func(served int) int) string {
		var samples []sample
		for served := 1; served < 1000; served++ {
			samples = append(samples, sample{served: served, browser: float64(browser(served))})
		}
		var out strings.Builder
		require.NoError(t, reportMemory(&out, samples, 1000))
		return out.String()
	}
	assert.Contains(t, reported(func(served int) int { return 300 + served%200 }), "median 1.00, peak 1.00")
	assert.Contains(t, reported(func(served int) int { return 200 + served }), "median 2.00, peak 1.72")
	assert.ErrorContains(t, reportMemory(new(strings.Builder), nil, 1000), "-memory-pages")
}
