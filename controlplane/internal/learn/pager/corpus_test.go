package pager_test

import (
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/learn/learntest"
	"github.com/trawl/trawl/controlplane/internal/learn/pager"
	"github.com/trawl/trawl/shared/test/corpus"
	"github.com/trawl/trawl/shared/weburl"
)

func TestRealPagesGiveTheirNextPage(t *testing.T) {
	type about struct {
		Target string
		Next   []string
	}
	plain := func(u weburl.URL) string {
		text, _ := url.PathUnescape(u.String())
		return text
	}
	heldBack := learntest.SweepsHeld()
	var right, given, there float64
	for name, want := range learntest.Truth[about](t, "pagers") {
		if learntest.HeldBack("pagers", name) != heldBack {
			continue
		}
		doc := learntest.Open(t, origin+want.Target, learntest.Saved(t, "pagers", name))
		found, _ := pager.Find(doc, nil)
		ok := slices.ContainsFunc(want.Next, func(next string) bool {
			return !found.Next.IsZero() && plain(weburl.MustParse(origin+next)) == plain(found.Next)
		})
		if there += float64(min(len(want.Next), 1)); !found.Next.IsZero() {
			given++
		}
		if ok {
			right++
		} else if !heldBack && (len(want.Next) > 0 || !found.Next.IsZero()) {
			next, _ := doc.NextPage(false)
			t.Logf("%s: got %q by %q, of %q (%b), want %q", name, found.Next, found.Pagination.Selector, next.URL, next.Clues, want.Next)
		}
	}
	f1 := 2 * right / (given + there)
	t.Logf("F1 %.3f: %v right of %v given and %v there", f1, right, given, there)
	assert.GreaterOrEqual(t, f1, 0.88)
}

func TestPagesOfOneThingSeldomSurelyHaveANextPage(t *testing.T) {
	if !learntest.Sweeps() {
		t.Skip("set TRAWL_SWEEP to read some hundreds of pages")
	}
	for _, set := range []string{"articles", "products", "details"} {
		files, err := os.ReadDir(corpus.Path(t, "corpora/"+set+"/html"))
		require.NoError(t, err)
		var pages, given, sure int
		for _, file := range files {
			name := strings.TrimSuffix(file.Name(), ".html.gz")
			if site := name[:len(name)-len("-1")]; set == "details" && learntest.HeldBack(set, site) {
				continue
			}
			pages++
			if next, ok := learntest.Open(t, origin+"/some/thing", learntest.Saved(t, set, name)).NextPage(false); ok {
				t.Logf("%s %.20s: %q (%b), sure: %v", set, name, next.URL, next.Clues, next.Sure)
				if given++; next.Sure {
					sure++
				}
			}
		}
		t.Logf("%s: %d pages, %d with a next page, %d surely", set, pages, given, sure)
		assert.LessOrEqual(t, 20*sure, pages, set)
	}
}
