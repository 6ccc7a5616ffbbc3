package list_test

import (
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/learntest"
	"github.com/trawl/trawl/shared/weburl"
)

// TestRealListsAreLearnedFromTwoRows holds the mean F1 over whole rows. TRAWL_LEARN_SWEEP=1 tries other
// examples too, and TRAWL_LEARN_HELD_BACK=1 scores the held-back sites in place of the others.
func TestRealListsAreLearnedFromTwoRows(t *testing.T) {
	truth := learntest.Truth[struct{ Rows []row }](t, "lists")
	heldBack := os.Getenv("TRAWL_LEARN_HELD_BACK") != ""
	picks := map[string]func(count int) []int{"first and middle": func(n int) []int { return []int{0, n / 2} }}
	if os.Getenv("TRAWL_LEARN_SWEEP") != "" {
		picks["second and last"] = func(n int) []int { return []int{1, n - 1} }
		picks["thirds"] = func(n int) []int { return []int{n / 3, 2 * n / 3} }
		picks["fifths"] = func(n int) []int { return []int{n / 5, 4 * n / 5} }
		picks["one"] = func(n int) []int { return []int{n / 3} }
		picks["all"] = func(n int) (all []int) {
			for i := range n {
				all = append(all, i)
			}
			return all
		}
	}
	for _, pick := range slices.Sorted(maps.Keys(picks)) {
		sum, sites := 0.0, 0
		for _, site := range slices.Sorted(maps.Keys(truth)) {
			if learntest.HeldBack("lists", site) != heldBack {
				continue
			}
			want, page := truth[site].Rows, learntest.Saved(t, "lists", site)
			names := slices.DeleteFunc([]string{"name", "docket", "date", "link"}, func(name string) bool { return want[0][name] == nil })
			var examples []draft.Example
			for _, i := range picks[pick](len(want)) {
				r := maps.Clone(want[i])
				r["link"] = absolute(r["link"])
				examples = append(examples, exampleOf(names, r))
			}
			var got []row
			var text string
			if l, _, ok := learn(t, page, examples...); ok {
				got, text = crawl(t, l, page)
			}
			score, wrong := rowF1(names, want, got)
			if sum, sites = sum+score, sites+1; score < 1 && !heldBack {
				t.Logf("%s, %s: %.2f %s\n%s", pick, site, score, text, strings.Join(wrong, "\n"))
			}
		}
		t.Logf("%s: %.3f over %d sites", pick, sum/float64(sites), sites)
		assert.GreaterOrEqual(t, sum/float64(sites), 0.9, pick)
	}
}

func absolute(link any) string {
	to, err := weburl.MustParse(address).Resolve(fmt.Sprint(link))
	if err != nil {
		return ""
	}
	return to.String()
}

// rowF1 also returns a few of the rows that are missed, and of those that are false.
func rowF1(names []string, want, got []row) (score float64, wrong []string) {
	keys := func(rows []row) (all []string) {
		for _, r := range rows {
			key := ""
			for _, name := range names {
				value := fmt.Sprint(r[name])
				if plain, err := url.PathUnescape(absolute(value)); name == "link" && err == nil {
					value = plain
				}
				key += strings.ToLower(strings.Join(strings.Fields(value), "")) + "|"
			}
			all = append(all, key)
		}
		slices.Sort(all)
		return slices.Compact(all)
	}
	lacking := func(all, in []string) []string {
		return slices.DeleteFunc(slices.Clone(all), func(key string) bool { return slices.Contains(in, key) })
	}
	wanted, found := keys(want), keys(got)
	missed, extra := lacking(wanted, found), lacking(found, wanted)
	wrong = slices.Concat([]string{"missed:"}, missed[:min(len(missed), 2)], []string{"false:"}, extra[:min(len(extra), 2)])
	return 2 * float64(len(wanted)-len(missed)) / float64(len(want)+len(found)), wrong
}

func TestRealPagesAboutOneThingAreNoLists(t *testing.T) {
	truth := learntest.Truth[struct{ Rows []row }](t, "details")
	sites := slices.DeleteFunc(slices.Sorted(maps.Keys(truth)), func(site string) bool { return learntest.HeldBack("details", site) })
	if os.Getenv("TRAWL_LEARN_SWEEP") == "" {
		sites = sites[:min(len(sites), 12)]
	}
	for _, site := range sites {
		r := truth[site].Rows[0]
		l, _, ok := learn(t, learntest.Saved(t, "details", site+"-1"), exampleOf(slices.Sorted(maps.Keys(r)), r))
		assert.False(t, ok, "%s: %+v", site, l)
	}
}
