package learn_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/learn/learntest"
	"github.com/trawl/trawl/shared/weburl"
)

const listURL = home + "/list/"

type listRow = map[string]string

// TestRealListsAreLearnedFromTwoRows holds the mean F1 over whole rows. A sweep that is "varied" tries other examples too.
func TestRealListsAreLearnedFromTwoRows(t *testing.T) {
	t.Parallel()
	truth := learntest.Truth[struct{ Rows []json.RawMessage }](t, "lists")
	heldBack := learntest.SweepsHeld()
	// Each pick says how far down the list its examples are.
	picks := map[string][]float64{"first and middle": {0, 0.5}}
	if learntest.SweepHas("varied") {
		maps.Copy(picks, map[string][]float64{"ends": {0.05, 1}, "thirds": {0.33, 0.67}, "fifths": {0.2, 0.8}, "one": {0.4}})
	}
	for _, pick := range slices.Sorted(maps.Keys(picks)) {
		t.Run(pick, func(t *testing.T) {
			t.Parallel()
			sum, sites := 0.0, 0.0
			for _, name := range slices.Sorted(maps.Keys(truth)) {
				if learntest.HeldBack("lists", name) != heldBack {
					continue
				}
				score, report := scoreList(t, learntest.Saved(t, "lists", name), truth[name].Rows, picks[pick])
				if sum, sites = sum+score, sites+1; score < 1 && !heldBack {
					t.Logf("%s: %.2f\n%s", name, score, report)
				}
			}
			t.Logf("%.3f over %.0f sites", sum/sites, sites)
			if !heldBack {
				assert.GreaterOrEqual(t, sum/sites, 0.9)
			}
		})
	}
}

// examplesOf returns the picked rows as a JSON array.
func examplesOf(t testing.TB, rows []json.RawMessage, pick []float64) string {
	var examples []string
	for _, share := range pick {
		raw := string(rows[min(int(share*float64(len(rows))), len(rows)-1)])
		var cells []string
		for _, name := range []string{"name", "docket", "date", "link"} {
			if value, ok := rowOf(t, raw)[name]; ok {
				text, err := json.Marshal(value)
				require.NoError(t, err)
				cells = append(cells, fmt.Sprintf("%q:%s", name, text))
			}
		}
		examples = append(examples, "{"+strings.Join(cells, ",")+"}")
	}
	return "[" + strings.Join(examples, ",") + "]"
}

// scoreList also reports the config, a few of the rows that are missed, and a few that are false.
func scoreList(t *testing.T, page string, rows []json.RawMessage, pick []float64) (score float64, report string) {
	var wanted, found []string
	site := &learntest.Site{Pages: map[string]string{listURL: page}}
	result, err := teach(t, site, listURL, examplesOf(t, rows, pick))
	if err != nil {
		return 0, err.Error()
	}
	for _, raw := range rows {
		wanted = append(wanted, keyOf(rowOf(t, string(raw))))
	}
	for _, raw := range crawl(t, site, result.Config, "") {
		found = append(found, keyOf(rowOf(t, raw)))
	}
	found = slices.Compact(slices.Sorted(slices.Values(found)))
	lacking := func(all, in []string) []string {
		return slices.DeleteFunc(slices.Clone(all), func(key string) bool { return slices.Contains(in, key) })
	}
	missed, extra := lacking(slices.Sorted(slices.Values(wanted)), found), lacking(found, wanted)
	for _, c := range result.Columns {
		report += c.Name + ": " + c.Field + "\n"
	}
	for line := range strings.Lines(result.Config) {
		if strings.Contains(line, "item_") {
			report += strings.TrimLeft(line, " ")
		}
	}
	report += fmt.Sprintf("%d of %d missed:\n%s\n%d false:\n%s", len(missed), len(rows), strings.Join(missed[:min(len(missed), 2)], "\n"), len(extra), strings.Join(extra[:min(len(extra), 2)], "\n"))
	return 2 * float64(len(found)-len(extra)) / float64(len(wanted)+len(found)), report
}

// rowOf makes a row's link absolute.
func rowOf(t testing.TB, raw string) (r listRow) {
	require.NoError(t, json.Unmarshal([]byte(raw), &r))
	if to, err := weburl.MustParse(listURL).Resolve(r["link"]); r["link"] != "" && err == nil {
		r["link"] = to.String()
	}
	return r
}

func keyOf(r listRow) string {
	link, _ := url.PathUnescape(strings.TrimPrefix(r["link"], home))
	return strings.ToLower(strings.Join(strings.Fields(strings.Join([]string{link, r["name"], r["docket"], r["date"]}, "|")), ""))
}
