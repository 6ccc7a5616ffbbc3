package mend_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/heal/mend"
	"github.com/trawl/trawl/controlplane/internal/learn/learntest"
)

func (site pages) replacing(pairs ...string) pages {
	changed := pages{}
	for url, text := range site {
		changed[url] = strings.NewReplacer(pairs...).Replace(text)
	}
	return changed
}

func TestAFieldThatDisagreesNeedsEvidenceOfAChange(t *testing.T) {
	t.Parallel()
	text := listOf(`"picked":".picked","price":{"selector":".price","as":"price"}`)
	rows := crawl(t, text, shop{row: `<tr><td><a>NAME</a><td class=picked>YEAR-03-04<td class=price>€PRICE`}.pages())
	for name, c := range map[string]struct {
		cells   string
		edits   []string
		dropped []string
	}{
		"a neighbour":               {`<td>YEAR-03-04<td class=price>€PRICE`, []string{"1903-03-04", "1903-03-09"}, []string{"picked"}},
		"its own label":             {`<td><b>Picked:</b> <i>YEAR-03-04</i><td class=price>€PRICE`, []string{"1903-03-04", "1903-03-09"}, nil},
		"a row that was edited":     {`<td>YEAR-03-04<td class=price>€PRICE`, []string{"1903-03-04", "1903-03-09", "€20", "€99"}, nil},
		"a price that stands alone": {`<td class=picked>YEAR-03-04<td>€PRICE`, []string{"€20", "€99"}, nil},
	} {
		result, _ := heal(t, text, rows, shop{around: "<table>%s</table>", row: `<tr><td><a>NAME</a>` + c.cells}.pages().replacing(c.edits...))
		assert.Equal(t, mend.Proposed, result.State, "%s: %s", name, result.Message)
		assert.Equal(t, c.dropped, result.Dropped, name)
	}
}

func TestAValueThatAllRowsShareIsFoundWithoutAName(t *testing.T) {
	t.Parallel()
	rows, now := crawl(t, named, shop{}.pages()), shop{around: cards, row: strings.Replace(cardRow, " class=day", "", 1)}.pages()
	result, _ := heal(t, named, rows, now)
	require.Equal(t, mend.Proposed, result.State, result.Message)
	assert.Equal(t, rows, crawl(t, result.Config, now))
	assert.Contains(t, strings.Join(result.Warnings, " "), `"day" has the same value`)
	assert.True(t, result.Doubtful)

	result, _ = heal(t, named, rows, shop{around: cards, row: strings.Replace(cardRow, "class=day", "class=picking-day", 1)}.pages())
	require.Equal(t, mend.Proposed, result.State, result.Message)
	assert.False(t, result.Doubtful, "its class names it")
}

func TestPagesThatHaveAllTurnedBareAreNoRedesign(t *testing.T) {
	t.Parallel()
	for _, text := range []string{twoSteps, listed, strings.Replace(listed, `".garden"`, `"p"`, 1)} {
		result, _ := heal(t, text, crawl(t, text, shop{}.pages()), shop{detail: "<h1>Back soon</h1><p>" + strings.Repeat("We are counting our stock. ", 20)}.pages())
		assert.Equal(t, mend.Refused, result.State, result.Message)
	}
}

func TestAStepMayLoseItsOnlyFieldOnPagesThatAreStillTheirRows(t *testing.T) {
	t.Parallel()
	text := strings.Replace(twoSteps, `"name":"h1","garden":".garden","since":{"selector":".since","as":"integer"}`, `"garden":".garden"`, 1)
	rows := crawl(t, text, shop{}.pages())
	for detail, want := range map[string]mend.State{"<h1>NAME</h1><p>CODE": mend.Proposed, "<h1>Back soon</h1>": mend.Refused} {
		result, _ := heal(t, text, rows, shop{around: cards, row: cardRow, detail: detail}.pages())
		assert.Equal(t, want, result.State, result.Message)
	}
}

func TestAProposalLeavesNoDeadPager(t *testing.T) {
	t.Parallel()
	const second, restyled = origin + "/?page=2", `<nav><b>1</b> <a rel=next href="/?page=2">Weiter</a></nav>`
	for name, c := range map[string]struct {
		pager, warning string
		guarded        bool
		want           mend.State
		checked        int
	}{
		"page 2 needs a cookie":       {restyled, "", true, mend.Proposed, 16},
		"page 2 cannot be had":        {restyled, "from the first page alone", false, mend.Proposed, 8},
		"the old pager still matches": {"", "could not be checked", false, mend.Proposed, 8},
		"no pager is left":            {"<p>That is all.", "", false, mend.Refused, 0},
	} {
		t.Run(name, func(t *testing.T) {
			rows, now := crawl(t, named, shop{}.pages()), shop{around: cards, row: cardRow, pager: c.pager}.pages()
			site := &learntest.Site{Pages: pages{origin + "/": now[origin+"/"]}}
			if c.guarded {
				site.Guarded = pages{second: now[second]}
			}
			job, _ := freeze(t, named)
			result, err := mend.Mend(t.Context(), site, mend.Request{Config: named, Job: job, Rows: rows})
			require.NoError(t, err)
			require.Equal(t, c.want, result.State, result.Message)
			assert.Equal(t, c.checked, result.Reproduced)
			if c.want == mend.Proposed {
				assert.Equal(t, rows, crawl(t, result.Config, now))
				assert.Contains(t, strings.Join(result.Warnings, " "), c.warning)
			}
		})
	}
}

func TestMarkdownIsComparedByItsWords(t *testing.T) {
	t.Parallel()
	const about = `<h1>NAME</h1><div class=about><h2>Growing</h2><ol><li>It is from <a href="/garden">GARDEN</a>, high up.</ol></div><p class=garden>GARDEN`
	text := strings.Replace(listed, `"name":"h1"`, `"name":"h1","about":{"selector":".about","as":"markdown"}`, 1)
	rows := crawl(t, text, shop{detail: about}.pages())
	for _, row := range rows {
		row.Values["about"] = fmt.Sprintf("## Growing\n\n1. It is from [%s](%s/garden), high up.", row.Values["garden"], origin)
	}
	for name, c := range map[string]struct {
		edits []string
		path  string
	}{
		"nothing changed":          {nil, ""},
		"its text is not the same": {[]string{"high up", "high <del>up</del> there"}, ""},
		"it moved":                 {[]string{"class=about", "class=story"}, "steps[0].selectors.about.selector"},
		"another field moved":      {[]string{"class=garden", "class=origin", "high up", "high above"}, "steps[0].selectors.garden"},
	} {
		result, _ := heal(t, text, rows, shop{detail: about}.pages().replacing(c.edits...))
		assert.Empty(t, result.Dropped, name)
		if c.path == "" {
			assert.Equal(t, mend.Healthy, result.State, "%s: %s", name, result.Message)
		} else if assert.Len(t, result.Changes, 1, "%s: %s", name, result.Message) {
			assert.Equal(t, c.path, result.Changes[0].Path, name)
		}
	}
}

func TestAListThatLosesWhatThePageStillShowsIsBroken(t *testing.T) {
	t.Parallel()
	text := strings.Replace(listed, `".garden"`, `{"selector":".facts > h3, .facts > p","type":"array"}`, 1)
	site := shop{detail: `<h1>NAME</h1><div class=facts><h3>Lot CODE</h3><p>GARDEN</p><p>Since YEAR</p></div>`}.pages()
	rows, now := crawl(t, text, site), site.replacing("</h3>", "</h3><div>", "</div>", "</div></div>")
	result, _ := heal(t, text, rows, now)
	require.Equal(t, mend.Proposed, result.State, result.Message)
	assert.Equal(t, rows, crawl(t, result.Config, now))
}

func TestMarkdownIsToldApartByItsNumbers(t *testing.T) {
	t.Parallel()
	text := strings.Replace(listed, `"garden":".garden"`, `"batch":{"selector":".batch","as":"markdown"}`, 1)
	rows := crawl(t, text, shop{detail: `<h1>NAME</h1><p class=batch>Batch <b>YEAR</b>`}.pages())
	var want, shown []any
	for i, year := range []string{"1900", "1904", "1914"} {
		rows[i].Values["batch"] = "Batch **" + year + "**"
		want = append(want, rows[i].Values["batch"])
	}
	result, _ := heal(t, text, rows, shop{detail: `<h1>NAME</h1><p class=batch-size>Batch <b>PRICE</b><p class=lot>Batch <b>YEAR</b>`}.pages())
	require.Equal(t, mend.Proposed, result.State, result.Message)
	for _, row := range result.After {
		shown = append(shown, row["batch"])
	}
	assert.ElementsMatch(t, want, shown)
	assert.Contains(t, result.Config, ".lot")

	result, _ = heal(t, text, rows, shop{detail: `<h1>NAME</h1><p class=batch-size>Batch <b>PRICE</b>`}.pages())
	assert.Equal(t, mend.Refused, result.State, result.Config)
}

func TestThePagerIsRunAsItIsWritten(t *testing.T) {
	t.Parallel()
	rows, now := crawl(t, named, shop{}.pages()), shop{pager: `<a class=onward href="/?page=2">Next</a>`}.pages()
	result, _ := heal(t, named, rows, now)
	require.Equal(t, mend.Proposed, result.State, result.Message)
	job, _ := freeze(t, named)
	req := mend.Request{Config: named, Job: job, Rows: rows}
	require.NoError(t, mend.Verify(t.Context(), &learntest.Site{Pages: now}, req, result.Config))
	assert.ErrorContains(t, mend.Verify(t.Context(), &learntest.Site{Pages: now}, req, named), "pager")
}

func TestADateIsNotReadFromABlockThatHasTwoInANewRow(t *testing.T) {
	t.Parallel()
	text := listOf(`"day":{"selector":".day","as":"date"}`)
	rows := crawl(t, text, shop{row: `<tr><td><a>NAME</a><td class=day>YEAR-03-04`}.pages())
	now := shop{around: cards, row: `<article><h2><a>NAME</a></h2><div class=picking-day><p>Loose</p> <h5>YEAR-03-04</h5> <p>Dry</p></div></article>`}.pages()
	for _, day := range []string{"1901-03-04", "1905-03-04", "1908-03-04", "1911-03-04", "1912-03-04", "1915-03-04"} { // so that only the block is in every row
		now = now.replacing("<p>Loose</p> <h5>"+day+"</h5>", "<h6>"+day+"</h6> <p>Fine</p> <p>Whole</p>")
	}
	remembered := slices.Delete(slices.Clone(rows), 2, 3)
	result, _ := heal(t, text, remembered, now)
	require.Equal(t, mend.Proposed, result.State, result.Message)
	assert.Equal(t, rows, crawl(t, result.Config, now), result.Config)

	now = now.replacing("<p>Loose</p> <h5>1902", "<p>Sown 1899-01-02</p> <h5>1902")
	if result, _ = heal(t, text, remembered, now); result.State == mend.Proposed {
		assert.NotContains(t, fmt.Sprint(crawl(t, result.Config, now)), "1899", result.Config)
	}
}

func TestAnItemThatARegexCutsWithinBracketsIsNoRow(t *testing.T) {
	t.Parallel()
	text := strings.Replace(listOf(`"code":".code"`), `"name":"a"`, `"name":{"selector":"a","regex":"^(.*?) - "}`, 1)
	rows := crawl(t, text, shop{row: `<tr><td><a>NAME - loose</a><td class=code>CODE`}.pages())
	for name, wanted := range map[string]bool{"Sencha (new) - loose": true, "Gifts (tins - boxes)": false} {
		const row = `<p><a>%s</a> <b class=code>%s</b></p>`
		now := shop{around: "<main>%s" + fmt.Sprintf(row, name, "T-9000") + "</main>", row: fmt.Sprintf(row, "NAME - loose", "CODE")}.pages()
		result, _ := heal(t, text, rows, now)
		given := result.State == mend.Proposed && strings.Contains(fmt.Sprint(crawl(t, result.Config, now)), "T-9000")
		assert.Equal(t, wanted, given, "%s: %s", name, result.Message)
	}
}
