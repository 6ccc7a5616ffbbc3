package fingerprint

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

// prose draws words by Zipf's law, as a language does.
func prose(seed uint64, words int) string {
	zipf := rand.NewZipf(rand.New(rand.NewPCG(seed, 0)), 1.2, 1, 5000)
	var text strings.Builder
	for range words {
		fmt.Fprintf(&text, "w%d ", zipf.Uint64())
	}
	return text.String()
}

func near(a, b string) bool {
	_, near := Similarity(Of(Page{Text: a}).Likeness, Of(Page{Text: b}).Likeness)
	return near
}

func TestClockTimesAlterAPrintButNotItsLikeness(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"at 9:41 PM, or 09:41:07.123Z": "at , or Z",
		"2026-01-31T23:59:60+01":       "2026-01-31T+01",
		"1:30 amber":                   " amber",
		"99:10, 3:1, 1:100, 123:45, :": "99:10, 3:1, 1:100, 123:45, :",
	} {
		assert.Equal(t, want, withoutClocks(text))
	}
	page := Page{Title: "Kettle", Text: "19.00 as of 10:15", Fields: "a", Extra: "b"}
	later := page
	later.Text = "19.00 as of 11:20"
	assert.Equal(t, Of(page).Likeness, Of(later).Likeness)
	assert.NotEqual(t, Of(page).Exact, Of(later).Exact)
	for _, changed := range []Page{
		later, {"Kettle!", page.Text, "a", "b", nil}, {"Kettle", page.Text, "", "ab", nil}, {"Kettle", page.Text, "a", "c", nil},
	} {
		assert.NotEqual(t, Of(page).Change, Of(changed).Change, "%v", changed)
	}
}

func TestABannerMakesANearDuplicateAndAnotherTextDoesNot(t *testing.T) {
	t.Parallel()
	for seed := range uint64(50) {
		text := prose(seed, 3000)
		assert.True(t, near("Free delivery this week only "+text, "Winter sale starts on Monday "+strings.ToUpper(text)), seed)
		assert.False(t, near(text, prose(seed+1000, 3000)), seed)
	}
}

func TestTextWithoutSpacesIsNotThin(t *testing.T) {
	t.Parallel()
	assert.False(t, Of(Page{Text: "この製品は日本国内の工場で一つずつ丁寧に作られています"}).Thin)
	assert.True(t, Of(Page{Text: "Loading, please wait"}).Thin)
}

func TestNearDuplicatesShareABandOnlyInOnePlaceAndUnderOneTitle(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		a := Print{Likeness: Likeness{Sim: rapid.Uint64().Draw(t, "sim")}}
		b := a
		for _, bit := range rapid.SliceOfN(rapid.IntRange(0, 63), 0, MaxDistance).Draw(t, "bits") {
			b.Sim ^= 1 << bit
		}
		shared := func(x, y [4]int64) bool { return x[0] == y[0] || x[1] == y[1] || x[2] == y[2] || x[3] == y[3] }
		assert.True(t, shared(a.Bands("here"), b.Bands("here")))
		assert.False(t, shared(a.Bands("here"), b.Bands("there")))
		b.Guard++
		assert.False(t, shared(a.Bands("here"), b.Bands("here")))
	})
}

func FuzzClocksAreOnlyRemoved(f *testing.F) {
	f.Add("1:2:30:45 p.m.12:00")
	f.Fuzz(func(t *testing.T, text string) {
		rest := text
		for _, c := range []byte(withoutClocks(text)) {
			at := strings.IndexByte(rest, c)
			if at < 0 {
				t.Fatalf("%q is not in what is left of %q", c, text)
			}
			rest = rest[at+1:]
		}
	})
}

// Fingerprints are stored. Were one to differ, every page's next crawl would have to read its last text.
func TestEveryReleaseTakesTheSameFingerprint(t *testing.T) {
	t.Parallel()
	p := Of(Page{Title: "Kettle", Text: "A steel kettle of 1.7 litres, 19.00 as of 10:15. やかん", Fields: "a", Extra: "b"})
	assert.Equal(t, "ce1ba7b61a7b30a46f9efa84735eac11 4a65149a74a395671a792d2414dc8e78 25c83b9db619e26b 1e0841406df55da8 31fd762265f0e24f",
		fmt.Sprintf("%x %x %x %x %x", p.Change, p.Exact, p.Guard, p.Sim, p.Bands("site.test")[0]))
	assert.Equal(t, "0000830000c2000000cf0000000000c800c30000000000000000000000e0000000bd00000000005a00000000a2000500f3000000000000000000000000000000", fmt.Sprintf("%x", p.Sketch))
}
