package fit_test

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/fit"
	"github.com/trawl/trawl/controlplane/internal/learn/learntest"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/workflow"
)

// TestRealPagesTeachTheirNeighbours learns from one page of a site and reads another. The score is the mean F1 over values.
// It takes every fourth site, except in a sweep. One that is "varied" also reads each of that page's variations.
func TestRealPagesTeachTheirNeighbours(t *testing.T) {
	t.Parallel()
	truth := learntest.Truth[struct{ Rows []map[string]any }](t, "details")
	sums := map[string][2]float64{}
	var sites float64
	for i, site := range slices.Sorted(maps.Keys(truth)) {
		if learntest.HeldBack("details", site) != learntest.SweepsHeld() || !learntest.Sweeps() && i%4 != 0 {
			continue
		}
		sites++
		page := func(n int) string { return restyled(learntest.Saved(t, "details", fmt.Sprint(site, "-", n+1))) }
		for from, row := range truth[site].Rows {
			fields, want := learned(open(t, page(from)), row), truth[site].Rows[1-from]
			others := map[string]string{asSaved: page(1 - from)}
			for name, change := range variations {
				if learntest.SweepHas("varied") {
					others[name] = varied(t, others[asSaved], want, change)
				}
			}
			for variation, text := range others {
				other, sum := open(t, text), sums[variation]
				for name, f := range fields {
					got := other.Values(f, other.Whole())[0]
					score := f1(want[name], got)
					if sum[from] += score / float64(len(row)); learntest.Sweeps() && !learntest.SweepsHeld() && score < 1 {
						t.Logf("%.2f %s from %d, %s, %s: %s %s %s: want %.70q, got %.70q", score, site, from+1, variation, name,
							cmp.Or(f.Selector, f.XPath, f.Label), f.Attribute, f.Regex, fmt.Sprint(want[name]), fmt.Sprint(got))
					}
				}
				sums[variation] = sum
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		t.Logf("%.0f sites: %.3f from the first page, %.3f from the second, %s", sites, sums[name][0]/sites, sums[name][1]/sites, name)
	}
	assert.Greater(t, min(sums[asSaved][0], sums[asSaved][1])/sites, 0.9)
}

const asSaved = "as saved"

// learned returns the fields that a page and its values teach.
func learned(doc *workflow.Document, values map[string]any) map[string]config.Field {
	var row draft.Example
	for _, name := range slices.Sorted(maps.Keys(values)) {
		row = append(row, draft.Cell{Name: name, Value: values[name], Typed: true})
	}
	fields := map[string]config.Field{}
	for _, cell := range row {
		if column, ok := fit.Column([]fit.Case{{Doc: doc, Want: cell, Row: row}}, nil); ok {
			fields[cell.Name] = column.Field
		}
	}
	return fields
}

var (
	classes = regexp.MustCompile(`\sclass="[^"]*"`)
	ownID   = regexp.MustCompile(`\d{3}`)
)

// restyled makes a page harder in a sweep that is "hashed" or "classless".
func restyled(page string) string {
	classless := learntest.SweepHas("classless")
	if !classless && !learntest.SweepHas("hashed") {
		return page
	}
	return classes.ReplaceAllStringFunc(page, func(attribute string) string {
		if classless {
			return ""
		}
		names := strings.Fields(attribute[len(` class="`) : len(attribute)-1])
		for i, name := range names {
			if !ownID.MatchString(name) {
				names[i] = fmt.Sprintf("css-1%xz", crc32.ChecksumIEEE([]byte(name))>>8)
			}
		}
		return ` class="` + strings.Join(names, " ") + `"`
	})
}

func f1(want, got any) float64 {
	left, wanted, found, right := map[string]int{}, plain(want), plain(got), 0
	for _, text := range wanted {
		left[text]++
	}
	for _, text := range found {
		if left[text]--; left[text] >= 0 {
			right++
		}
	}
	return 2 * float64(right) / float64(len(wanted)+len(found))
}

func plain(value any) (texts []string) {
	list, ok := value.([]any)
	if !ok {
		list = []any{value}
	}
	for _, v := range list {
		if v != nil && v != "" {
			texts = append(texts, strings.ToLower(strings.Join(strings.Fields(fmt.Sprint(v)), "")))
		}
	}
	return texts
}
