package diff

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/frontier/records"
)

func TestEditionsArePairedByURLAndThenByName(t *testing.T) {
	texts := map[string]string{"1": "terms\nold", "2": "terms\nnew", "3": "other"}
	file := func(url, name, hash string) string {
		return `{"url":"` + url + `","name":"` + name + `","storage_uri":"x","sha256":"` + hash + `","text_of":"` + hash + `"}`
	}
	record := func(files ...string) records.Record {
		return records.Record{Documents: "[" + strings.Join(files, ",") + "]", Texts: texts}
	}
	lines := []Line{{"removed", 2, "old"}, {"added", 2, "new"}}
	before := record(file("/b", "x.pdf", "3"), file("/a", "x.pdf", "1"))
	assert.Equal(t, []Document{{"y.pdf", "/a", lines, 0}}, Documents(before, record(file("/a", "y.pdf", "2"))))
	assert.Equal(t, []Document{{"x.pdf", "/c", lines, 0}}, Documents(before, record(file("/c", "x.pdf", "2"), file("/b", "x.pdf", "3"))))
	assert.Empty(t, Documents(before, record(file("/a", "x.pdf", "unread"))))
	assert.Empty(t, Documents(before, before))
}

func TestTwoTextsAgreeButForTheirDifferingLines(t *testing.T) {
	text := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", "é d"}), 1, 30)
	rapid.Check(t, func(t *rapid.T) {
		sides := map[string][]string{"removed": text.Draw(t, "before"), "added": text.Draw(t, "after")}
		lines, more := differingLines(strings.Join(sides["removed"], "\n"), strings.Join(sides["added"], "\n"))
		for _, line := range slices.Backward(lines) {
			assert.Equal(t, sides[line.Change][line.Number-1], line.Text)
			sides[line.Change] = slices.Delete(sides[line.Change], line.Number-1, line.Number)
		}
		assert.Zero(t, more)
		assert.Equal(t, sides["removed"], sides["added"])
	})
}

func TestLinesPastTheLimitAreCounted(t *testing.T) {
	lines, more := differingLines("a", "a"+strings.Repeat("\nb", maxLines+7))
	assert.Len(t, lines, maxLines)
	assert.Equal(t, 7, more)
}
