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
	peer := result{served: map[string]int{"/a": 1, "/b": 2}}
	require.NoError(t, judge(result{served: map[string]int{"/a": 1, "/b": 1, "/c": 1}, records: 3, archived: 3}, peer))
	require.ErrorContains(t, judge(result{served: map[string]int{"/a": 1}}, peer), "/b")
	require.ErrorContains(t, judge(result{served: map[string]int{"/a": 2, "/b": 1}}, peer), "/a")
	require.ErrorContains(t, judge(result{served: map[string]int{"/a": 1, "/b": 1}, records: 2, archived: 1}, peer), "archived 1")
}

func TestTheRatioIsOfMedianRates(t *testing.T) {
	t.Parallel()
	taking := func(name string, walls ...time.Duration) *crawler {
		c := &crawler{name: name}
		for _, wall := range walls {
			c.results = append(c.results, result{served: map[string]int{"/": 1}, records: 1, wall: wall})
		}
		return c
	}
	var out strings.Builder
	require.NoError(t, report(&out, taking("trawl", 90, 1, 2), taking("colly", 3, 3, 3)))
	assert.Contains(t, out.String(), "trawl/colly pages/s: 1.50")
}

func TestTheArchiveIsCountedAndACutOneRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	record := warc.Encode(warc.Response{URL: "http://shop.test/", Date: time.Now(), Status: 200, Body: []byte("page")})
	object := filepath.Join(dir, "a.warc.gz")
	require.NoError(t, os.WriteFile(object, slices.Concat(record, record), 0o600))
	n, err := countArchived(dir)
	require.NoError(t, err)
	assert.Equal(t, 2, n)

	require.NoError(t, os.Truncate(object, int64(2*len(record)-30)))
	_, err = countArchived(dir)
	assert.Error(t, err)
}
