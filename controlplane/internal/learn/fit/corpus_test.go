package fit_test

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/fit"
	"github.com/trawl/trawl/controlplane/internal/learn/learntest"
	"github.com/trawl/trawl/shared/workflow"
)

// TestRealPagesTeachTheirNeighbours learns from one page of a site and reads another. The score is the mean F1 over values.
// It takes every fourth site, unless TRAWL_SWEEP is "open" or "held", for all of the open or the held-back ones.
func TestRealPagesTeachTheirNeighbours(t *testing.T) {
	t.Parallel()
	truth := learntest.Truth[struct{ Rows []map[string]any }](t, "details")
	sweep := os.Getenv("TRAWL_SWEEP")
	var sums [2]float64
	var sites, unlearned float64
	for i, site := range slices.Sorted(maps.Keys(truth)) {
		if learntest.HeldBack(site) != (sweep == "held") || sweep == "" && i%4 != 0 {
			continue
		}
		sites++
		var docs [2]*workflow.Document
		for page := range docs {
			docs[page] = learntest.Open(t, fmt.Sprint("http://site.test/item/", page), restyled(learntest.Saved(t, "details", fmt.Sprint(site, "-", page+1))))
		}
		for from, doc := range docs {
			var row draft.Example
			for _, name := range slices.Sorted(maps.Keys(truth[site].Rows[from])) {
				row = append(row, draft.Cell{Name: name, Value: truth[site].Rows[from][name], Typed: true})
			}
			for _, cell := range row {
				var got any
				column, ok := fit.Column([]fit.Case{{Doc: doc, Want: cell, Row: row}}, nil)
				if other := docs[1-from]; ok {
					got = other.Values(column.Field, other.Whole())[0]
				} else {
					unlearned++
				}
				want := truth[site].Rows[1-from][cell.Name]
				score := f1(want, got)
				if sums[from] += score / float64(len(row)); sweep == "open" {
					f := column.Field
					t.Logf("%.2f %s from %d, %s: %s %s %s: want %.70q, got %.70q", score, site, from+1, cell.Name,
						cmp.Or(f.Selector, f.XPath, f.Label), f.Attribute, f.Regex, fmt.Sprint(want), fmt.Sprint(got))
				}
			}
		}
	}
	t.Logf("%.0f sites: %.3f from the first page, %.3f from the second; %.0f fields not learned", sites, sums[0]/sites, sums[1]/sites, unlearned)
	assert.Greater(t, min(sums[0], sums[1])/sites, 0.92)
}

var (
	classes = regexp.MustCompile(`\sclass="[^"]*"`)
	ownID   = regexp.MustCompile(`\d{3}`)
)

// restyled makes a page harder if TRAWL_CLASSES is "hashed" or "none".
func restyled(page string) string {
	style := os.Getenv("TRAWL_CLASSES")
	if style == "" {
		return page
	}
	return classes.ReplaceAllStringFunc(page, func(attribute string) string {
		if style == "none" {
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
