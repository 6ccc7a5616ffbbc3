package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/fault"
)

func TestAnOptionReplacesOnlyItsOwnSelectors(t *testing.T) {
	t.Parallel()
	var faults fault.List
	w := ParseWorkflow([]byte("base_url: https://a.test\nmain_selector: main\nexclude_selectors: [.ad]"), "", &faults)
	job := w.Job(Run{Options: Options{ContentChoice: ContentChoice{MainSelector: "#post"}}}, &faults)
	require.Empty(t, faults)
	assert.Equal(t, ContentChoice{MainSelector: "#post", ExcludeSelectors: []string{".ad"}}, job.Content)
}

func TestABadContentSelectorIsAFaultAtItsPath(t *testing.T) {
	t.Parallel()
	var faults fault.List
	ParseWorkflow([]byte(`{"base_url": "https://a.test", "main_selector": "//main", "exclude_selectors": [".ad", "p[", " "]}`), "", &faults)
	var paths []string
	for _, f := range faults {
		paths = append(paths, f.Path)
	}
	assert.ElementsMatch(t, []string{"main_selector", "exclude_selectors[1]", "exclude_selectors[2]"}, paths)
}
