package list_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/controlplane/internal/learn/learntest"
)

func TestRealPagesAboutOneThingAreNoLists(t *testing.T) {
	truth := learntest.Truth[struct{ Rows []row }](t, "details")
	sites := slices.DeleteFunc(slices.Sorted(maps.Keys(truth)), func(site string) bool { return learntest.HeldBack("details", site) })
	if !learntest.Sweeps() {
		sites = sites[:min(len(sites), 4)]
	}
	for _, site := range sites {
		r := truth[site].Rows[0]
		l, _, ok := learn(t, learntest.Saved(t, "details", site+"-1"), exampleOf(slices.Sorted(maps.Keys(r)), r))
		assert.False(t, ok, "%s: %+v", site, l)
	}
}
