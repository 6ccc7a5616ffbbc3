package learn_test

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/controlplane/internal/learn/learntest"
)

// The packages below score what is found. This holds that little of it is lost on the way to a config that runs.
func TestRealPagesGiveConfigsThatRun(t *testing.T) {
	type truth struct{ Rows []json.RawMessage }
	for set, suffix := range map[string]string{"lists": "", "details": "-1"} {
		sites := learntest.Truth[truth](t, set)
		var learned, tried float64
		for i, name := range slices.DeleteFunc(slices.Sorted(maps.Keys(sites)), func(site string) bool { return learntest.HeldBack(set, site) }) {
			if i%8 != 0 && !learntest.Sweeps() {
				continue
			}
			rows := sites[name].Rows
			examples := string(rows[0])
			if set == "lists" {
				examples = "[" + examples + "," + string(rows[len(rows)/2]) + "]"
			}
			site := &learntest.Site{Pages: map[string]string{home + "/list/": learntest.Saved(t, set, name+suffix)}}
			tried++
			if result, err := teach(t, site, home+"/list/", examples); err != nil {
				t.Log(set, name, err)
			} else if got := len(crawl(t, site, result.Config, "")); set == "lists" && got < 2 || set == "details" && got != 1 {
				t.Log(set, name, "gives", got, "rows")
			} else {
				learned++
			}
		}
		t.Logf("%s: %.0f of %.0f", set, learned, tried)
		assert.Greater(t, learned/tried, 0.9, set)
	}
}
