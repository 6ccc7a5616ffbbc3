package barren

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/weburl"
)

func at(format string, args ...any) weburl.URL {
	return weburl.MustParse("https://a.test" + fmt.Sprintf(format, args...))
}

func TestAShapeKeepsWhatChoosesTheKindOfPage(t *testing.T) {
	t.Parallel()
	for target, want := range map[string]string{
		"/":                               "/",
		"/about":                          "/*",
		"/diary/2031/04/":                 "/diary/*/*",
		"/wiki/Special:WhatLinksHere/Oak": "/wiki/Special:WhatLinksHere/*",
		"/node/12/print":                  "/node/*/print",
		"/a/b/c/d/e/f":                    "/a/b/*/*/**",
		"/my-post?share=mail":             "/*?share",
		"/boots?size=9&colour=red":        "/boots?colour&size",
		"/boots?f%5B0%5D=a&f%5B1%5D=b":    "/boots?f",
		"/boots?size=9&colour=red&fit=w":  "/boots?**",
		"/git?p=oak.git;a=blob;f=README":  "/git?a=blob&f&p",
		"/#/orders/7":                     "/orders/*",
	} {
		assert.Equal(t, "a.test"+want, ShapeOf(at("%s", target)), target)
	}
}

// learn gives m a page that is linked from the home page, unless it says otherwise.
func learn(m *Memory, p Page) Lead {
	if p.Final = p.URL; p.Parent.IsZero() {
		p.Parent = at("/")
	}
	return m.Learn(&p)
}

// ordinary returns the memory of a site that has shown some plain pages.
func ordinary() *Memory {
	m := &Memory{}
	for i := range minIndexed {
		learn(m, Page{URL: at("/about-%d", i)})
	}
	return m
}

func verdicts(m *Memory, u weburl.URL) [2]Verdict {
	s := m.Find(ShapeOf(u))
	return [2]Verdict{m.Judge(s, FromNew), m.Judge(s, FromBarren)}
}

func TestWhatThreeHundredPagesOfAShapeShow(t *testing.T) {
	t.Parallel()
	followed, endless, useless := [2]Verdict{Take, Take}, [2]Verdict{Take, Refuse}, [2]Verdict{Refuse, Refuse}
	day := func(i int) time.Time { return time.Date(2030, 1, 1+i, 0, 0, 0, 0, time.UTC) }
	for name, c := range map[string]struct {
		page func(i int) Page
		want [2]Verdict
	}{
		"tool pages":      {func(i int) Page { return Page{URL: at("/tools/%d", i), NoIndex: true, NoFollow: true} }, useless},
		"print views":     {func(i int) Page { return Page{URL: at("/story-%d?print=1", i), Copy: true} }, useless},
		"not-found pages": {func(i int) Page { return Page{URL: at("/old/%d", i), NotFound: true} }, useless},
		"filters": {func(i int) Page {
			return Page{URL: at("/boots?size=%d&fit=w&colour=red", i), Title: fmt.Sprint("Size ", i), Canonical: at("/boots")}
		}, useless},
		"empty days": {func(i int) Page {
			return Page{URL: at("/diary?date=%s", day(i).Format(time.DateOnly)), Title: day(i).Format("Monday 2 January 2006"), Text: "No events"}
		}, endless},
		"empty months, with a grid, in Finnish": {func(i int) Page {
			month := []string{"tammi", "helmi", "maalis", "huhti", "touko", "kesä", "heinä", "elo", "syys", "loka", "marras", "joulu"}[i%12]
			text := "ma ti ke"
			for d := range 30 + i%2 {
				text += fmt.Sprint(" ", d+1)
			}
			return Page{URL: at("/k/%d/%d", 2030+i/12, i%12+1), Title: fmt.Sprint(month, "kuu ", 2030+i/12), Text: text}
		}, endless},
		"an untranslated manual": {func(i int) Page { return Page{URL: at("/fi/ch%d", i), Copy: true} }, endless},
		"a day's figures": {func(i int) Page {
			return Page{URL: at("/rates/%s", day(i).Format(time.DateOnly)), Title: "Rates", Text: fmt.Sprint("The rate was 1.", 100+i)}
		}, followed},
		"a day's rain": {func(i int) Page {
			return Page{URL: at("/rain/%s", day(i).Format(time.DateOnly)), Text: fmt.Sprint(day(i).Format("2 January 2006: "), i*7%20, " mm")}
		}, followed},
		"prices that look like years": {func(i int) Page {
			return Page{URL: at("/gold/%s", day(i).Format("2006/01/02")), Text: fmt.Sprint("Gold: ", 2000+i%50)}
		}, followed},
		"empty days that link to their neighbours": {func(i int) Page {
			text := day(i-1).Format("Jan 2") + " back, on to " + day(i+1).Format("02.01.2006") + ". Nothing on. Call 555 0100"
			return Page{URL: at("/on/%s", day(i).Format("20060102")), Title: day(i).Format("January 2, 2006"), Text: text}
		}, endless},
		"short templated pages": {func(i int) Page {
			return Page{URL: at("/part/%d", i), Title: fmt.Sprint("Part ", i), ShortPrint: uint64(i+1) << 32, NearCopy: true}
		}, followed},
		"pages that differ in their files": {func(i int) Page { return Page{URL: at("/file/%d", i), ShortPrint: 1, HasDocuments: true} }, followed},
		"a wrong canonical URL": {func(i int) Page {
			return Page{URL: at("/item?cat=1&id=%d", i), Title: fmt.Sprint("Item ", i), Canonical: at("/item")}
		}, followed},
		"one title, and the home page as canonical": {func(i int) Page { return Page{URL: at("/item/%d", i), Title: "Shop", Canonical: at("/")} }, followed},
		"a noindex pager": {func(i int) Page { return Page{URL: at("/news?page=%d", i), NoIndex: true} }, [2]Verdict{TakeLast, TakeLast}},
	} {
		m := ordinary()
		for i := range 300 {
			learn(m, c.page(i))
		}
		assert.Equal(t, c.want, verdicts(m, c.page(0).URL), name)
	}
}

func TestNoIndexMeansNothingOnASiteThatHasItThroughout(t *testing.T) {
	t.Parallel()
	seeded := &Memory{}
	seeded.Learn(&Page{URL: at("/"), Final: at("/"), NoIndex: true})
	for i := range 2 * minIndexed {
		learn(seeded, Page{URL: at("/static/%d", i)})
	}
	for _, m := range []*Memory{{}, seeded} {
		for i := range 100 {
			require.Equal(t, FromNew, learn(m, Page{URL: at("/p/%d", i), NoIndex: true}))
		}
	}
}

func TestANewPageClearsTheShapesThatLedToIt(t *testing.T) {
	t.Parallel()
	m := ordinary()
	for i := range 100 {
		learn(m, Page{URL: at("/region/%d", i), NoIndex: true})
		learn(m, Page{URL: at("/town/%d", i), Parent: at("/region/%d", i), NoIndex: true})
	}
	require.Equal(t, [2]Verdict{Refuse, Refuse}, verdicts(m, at("/region/1")))
	learn(m, Page{URL: at("/inn/1"), Parent: at("/town/1")})
	assert.False(t, m.Doubts())
}

func TestAnArchiveThatHasComeBackIsGivenLonger(t *testing.T) {
	t.Parallel()
	m, n := ordinary(), 0
	for _, gap := range []int{200, 900} {
		for i := range gap + 1 {
			page := Page{URL: at("/log/%d/%d", 1900+n/12, n%12+1), Text: "No entries"}
			if n++; i == gap {
				page.Text = fmt.Sprint("An entry after ", gap)
			}
			require.NotEqual(t, Refuse, verdicts(m, page.URL)[1])
			learn(m, page)
		}
	}
}

func TestMemoryIsBoundedAndNeverRefusesWhatHasProvedItself(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		m, proven := ordinary(), map[weburl.URL]bool{}
		for range rapid.IntRange(1, 150).Draw(t, "runs") {
			u := at("/%s/1", rapid.StringMatching(`[a-p]{2}`).Draw(t, "folder"))
			kind := rapid.IntRange(0, 3).Draw(t, "kind")
			for i := range rapid.IntRange(1, 30).Draw(t, "pages") {
				learn(m, Page{URL: u, NotFound: kind == 1, NoIndex: kind == 2, Copy: kind == 3, ShortPrint: uint64(len(proven)*30+i+1) << 32 * uint64(kind)})
			}
			if kind == 0 {
				proven[u] = true
				require.Equal(t, [2]Verdict{Take, Take}, verdicts(m, u))
			}
			require.Equal(t, Take, m.Judge(m.Find(ShapeOf(u)), Vouched))
		}
		text, err := json.Marshal(m)
		require.NoError(t, err)
		require.Less(t, len(text), 16<<10)
		var stored Memory
		require.NoError(t, json.Unmarshal(text, &stored))
		require.Equal(t, m, &stored)
		for u := range proven {
			require.Equal(t, Take, verdicts(m, u)[0])
		}
	})
}

func TestAGoodSeedProvesItsShape(t *testing.T) {
	t.Parallel()
	m := ordinary()
	m.Learn(&Page{URL: at("/item/0"), Final: at("/item/0")})
	for i := range 100 {
		learn(m, Page{URL: at("/item/%d", i+1), NotFound: true})
	}
	assert.Equal(t, [2]Verdict{Take, Refuse}, verdicts(m, at("/item/500")))
}

func TestTheOtherOrdersOfAListAreBarren(t *testing.T) {
	t.Parallel()
	m := ordinary()
	for folder := range strings.FieldsSeq("ash elm fir oak yew box bay") {
		require.Equal(t, FromNew, learn(m, Page{URL: at("/pub/%s/", folder), Text: "a.txt 1K\nb.txt 2K", LinksToOwnQuery: true}))
		for _, column := range "NMSD" {
			require.Equal(t, FromBarren, learn(m, Page{URL: at("/pub/%s/?C=%c;O=D", folder, column), Text: "b.txt 2K\na.txt 1K"}))
		}
	}
	assert.Equal(t, [2]Verdict{Refuse, Refuse}, verdicts(m, at("/src/?C=N;O=A")))
	assert.Equal(t, FromBarren, learn(m, Page{URL: at("/pub/ash/?by=size"), Text: "b.txt 2K\na.txt 1K"}))
	assert.Equal(t, FromNew, learn(m, Page{URL: at("/pub/ash/?C=S;O=A"), Text: "c.txt 3K\na.txt 1K"}))
}
