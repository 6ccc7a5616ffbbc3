package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/warc"
)

func TestOnlyServedHTMLCountsAsAPage(t *testing.T) {
	t.Parallel()
	log := "200\ttext/html\ta/\n200\ttext/html; charset=utf-8\ta/\n404\ttext/html\ta/gone\n200\timage/png\ta/i.png\n200\ttext/html\tb/\n"
	assert.Equal(t, map[string]int{"a/": 2, "b/": 1}, countPages(log))
}

func TestMissedRepeatedAndUnarchivedPagesAreFaults(t *testing.T) {
	t.Parallel()
	peer := lap{served: map[string]int{"/a": 1, "/b": 2}}
	require.NoError(t, judge(lap{served: map[string]int{"/a": 1, "/b": 1, "/c": 1}, result: result{records: 3}, archived: 3}, peer))
	require.ErrorContains(t, judge(lap{served: map[string]int{"/a": 1}}, peer), "/b")
	require.ErrorContains(t, judge(lap{served: map[string]int{"/a": 2, "/b": 1}}, peer), "/a")
	require.ErrorContains(t, judge(lap{served: map[string]int{"/a": 1, "/b": 1}, result: result{records: 2}, archived: 1}, peer), "archived 1")
}

func TestFieldsMustAgreeInAllButWhiteSpace(t *testing.T) {
	t.Parallel()
	read := func(lines string) map[string]fields {
		path := filepath.Join(t.TempDir(), "out.jsonl")
		require.NoError(t, os.WriteFile(path, []byte(lines), 0o600))
		byURL, err := readFields(path)
		require.NoError(t, err)
		return byURL
	}
	peer := read(`{"url":"/a","metadata":{"heading":"ab","summary":"","sections":["c"]}}`)
	require.NoError(t, compareFields(read(`{"url":"/a","metadata":{"heading":"a b","summary":null,"sections":["c"]}}`), peer))
	require.ErrorContains(t, compareFields(read(`{"url":"/a","metadata":{"heading":"ab","sections":["d"]}}`), peer), "/a")
	require.ErrorContains(t, compareFields(read(`{"url":"/b","metadata":{"heading":"ab","sections":["c"]}}`), peer), "/a")
}

func TestOnlyChosenRunnersRaceAndAreRivals(t *testing.T) {
	t.Parallel()
	chosen, err := choose(entrants("", "", ""), []string{"embedded", "tuned"})
	require.NoError(t, err)
	require.Len(t, chosen, 2)
	assert.Equal(t, chosen[:1], chosen[1].rivals)
	_, err = choose(entrants("", "", ""), []string{"tunde"})
	assert.ErrorContains(t, err, `"tunde"`)
}

func TestAGeneratedSiteWantsEachPageOnce(t *testing.T) {
	t.Parallel()
	site := &generated{pages: 2, served: [][]uint8{{1, 1}, {1, 1}}}
	require.NoError(t, site.judge(result{records: 4}))
	require.ErrorContains(t, site.judge(result{records: 3}), "3 records of 4 pages")
	site.served[1][0] = 2
	require.ErrorContains(t, site.judge(result{records: 4}), "/articles/0.html of host 1 2 times")
}

func TestTheSteadyPaceIsTakenWhileEveryHostIsBusy(t *testing.T) {
	t.Parallel()
	robotsThenPages := func(seconds ...int64) (arrivals []arrival) {
		for i, second := range seconds {
			arrivals = append(arrivals, arrival{time.Unix(second, 0), i > 0})
		}
		return arrivals
	}
	// From 10 to 20 the first host serves two pages, and the second three.
	got := paceOf([][]arrival{robotsThenPages(1, 5, 15, 20), robotsThenPages(8, 10, 13, 16, 19, 40)})
	assert.Equal(t, pace{steady: 0.5, leastGap: 2 * time.Second}, got)
}

func TestCPUTimeGoesToTheKindOfProcessThatUsedIt(t *testing.T) {
	t.Parallel()
	read := func(name string) usage {
		u, ok := readUsage("7 ("+name+") S 1 7 7 0 -1 0 0 0 0 0 150 50 9 9 20 0", "VmPeak:\t9 kB\nVmHWM:\t4 kB\n")
		require.True(t, ok)
		return u
	}
	assert.Equal(t, usage{own: 2 * time.Second, peakRSS: 4096}, read("trawl"))
	assert.Equal(t, usage{postgres: 2 * time.Second}, read("postgres"))
	assert.Equal(t, usage{others: 2 * time.Second}, read("redis-server"))
	_, ok := readUsage("", "")
	assert.False(t, ok, "a process that has gone")
}

func TestTheRatioIsOfMedianRates(t *testing.T) {
	t.Parallel()
	taking := func(name string, walls ...time.Duration) *runner {
		r := &runner{name: name}
		for _, wall := range walls {
			r.laps = append(r.laps, lap{served: map[string]int{"/": 1}, result: result{records: 1, wall: wall}})
		}
		return r
	}
	var out strings.Builder
	colly, trawl := taking("colly", 3, 3, 3), taking("trawl", 90, 1, 2)
	trawl.rivals = []*runner{colly}
	require.NoError(t, reportRace(&out, []*runner{colly, trawl}))
	assert.Contains(t, out.String(), "trawl / colly, pages/s: 1.50")
}

func TestTheArchiveIsCountedAndACutOneRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	record := func(body string) []byte {
		return warc.Encode(warc.Response{URL: "http://shop.test/", Date: time.Now(), Status: 200, Body: []byte(body)}).Packed
	}
	both := slices.Concat(record("one"), record("two"))
	object := filepath.Join(dir, "a.warc.gz")
	require.NoError(t, os.WriteFile(object, both, 0o600))
	bodies, err := archivedBodies(dir)
	require.NoError(t, err)
	assert.Len(t, bodies, 2)

	require.NoError(t, os.Truncate(object, int64(len(both)-30)))
	_, err = archivedBodies(dir)
	assert.Error(t, err)
}
