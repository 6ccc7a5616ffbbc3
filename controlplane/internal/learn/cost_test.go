//go:build unix

package learn_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/learn"
	"github.com/trawl/trawl/controlplane/internal/learn/learntest"
)

// userTime returns the CPU time that some work takes in user mode, with that of collecting its garbage.
func userTime(b *testing.B, work func()) time.Duration {
	var before, after syscall.Rusage
	runtime.GC()
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &before))
	work()
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &after))
	return time.Duration(after.Utime.Nano() - before.Utime.Nano())
}

// BenchmarkSavedPages learns each open site once: a list from two rows, a page from its values, and a pager from nothing.
// A page that cannot be learned counts too, since its user waits as long.
func BenchmarkSavedPages(b *testing.B) {
	for _, set := range []string{"lists", "details", "pagers"} {
		b.Run(set, func(b *testing.B) {
			truth := learntest.Truth[struct{ Rows []json.RawMessage }](b, set)
			var times []time.Duration
			for _, name := range slices.Sorted(maps.Keys(truth)) {
				if learntest.HeldBack(set, name) {
					continue
				}
				rows, examples := truth[name].Rows, ""
				switch set {
				case "lists":
					examples = examplesOf(b, rows, []float64{0, 0.5})
				case "details":
					name, examples = name+"-1", string(rows[0])
				}
				site := &learntest.Site{Pages: map[string]string{listURL: learntest.Saved(b, set, name)}}
				times = append(times, userTime(b, func() {
					if examples == "" {
						_, _ = learn.Learn(b.Context(), site, learn.Request{URL: listURL})
					} else {
						_, _ = teach(b, site, listURL, examples)
					}
				}))
			}
			slices.Sort(times)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(len(times)), "pages")
			b.ReportMetric(times[len(times)/2].Seconds(), "median-cpu-s")
			b.ReportMetric(times[(95*len(times)+99)/100-1].Seconds(), "p95-cpu-s")
		})
	}
}

// BenchmarkLongLists learns a generated table from two of its rows.
func BenchmarkLongLists(b *testing.B) {
	for _, megabytes := range []int{1, 10} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			var page strings.Builder
			var rows []json.RawMessage
			page.WriteString(`<html lang="en"><title>Sowings</title><table><tr><th>Plant<th>Batch<th>Sown`)
			for n := 0; page.Len() < megabytes*1_000_000; n++ {
				name, day := fmt.Sprintf("%s from bed %d", plants[n%len(plants)], n), time.Date(2020, 1, 1+n%900, 0, 0, 0, 0, time.UTC)
				fmt.Fprintf(&page, `<tr class="sowing"><td class="plant"><a href="/sowings/%d">%s</a></td><td class="batch">B-%06[1]d</td><td class="sown">%[3]s</td></tr>`, n, name, day.Format("2 January 2006"))
				rows = append(rows, fmt.Appendf(nil, `{"name":%q,"docket":"B-%06d","date":%q,"link":"/sowings/%[2]d"}`, name, n, day.Format(time.DateOnly)))
			}
			site, examples := &learntest.Site{Pages: map[string]string{listURL: page.String()}}, examplesOf(b, rows, []float64{0, 0.5})
			took := userTime(b, func() {
				_, err := teach(b, site, listURL, examples)
				require.NoError(b, err)
			})
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(len(rows)), "rows")
			b.ReportMetric(took.Seconds(), "cpu-s")
		})
	}
}
