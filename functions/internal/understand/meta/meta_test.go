package meta_test

import (
	"encoding/json"
	"fmt"
	"html"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/meta"
	"github.com/trawl/trawl/shared/weburl"
)

func read(page string) meta.Facts {
	return meta.Read(dom.Parse(page, dom.Options{}), weburl.MustParse("https://site.test/news/story"))
}

func ld(text string) string { return `<script type="application/ld+json">` + text + `</script>` }

func texts(items []json.RawMessage) (out []string) {
	for _, item := range items {
		out = append(out, string(item))
	}
	return out
}

func TestTagsHeadingsAndLinks(t *testing.T) {
	f := read(`<html lang=de-AT><meta property=og:title content="A &amp; B"><meta property=og:title content=Second>
		<link REL=Canonical href="//ann:secret@site.test/a?b=1&amp;c=2#top">
		<h1>One<br>line</h1><h2 hidden>Unseen</h2><h3>Part¶</h3><h2> </h2>
		<a href=/a>1</a><a href="HTTP://other.test">2</a><a href="b?t=1:2">3</a>
		<a href=#top>x</a><a href=story#top>x</a><a href=mailto:a@site.test>x</a><a href=javascript:go()>x</a><a>x</a>`)
	assert.Equal(t, "de-AT", f.Lang)
	assert.Equal(t, map[string]string{"title": "A & B"}, f.OG)
	assert.Equal(t, "https://site.test/a?b=1&c=2", f.CanonicalURL)
	assert.Equal(t, []string{"One line", "Part"}, f.Headings)
	assert.Equal(t, "13", f.HeadingLevels)
	assert.Equal(t, 3, f.LinksOut)
}

func TestATitlesNamesakeIsItsLongestTextOutsideALink(t *testing.T) {
	tree := dom.Parse(`<a href=/>Lamp shop</a><p><a href=/l>Brass desk lamp</a><p>Desk lamp<p><b>BRASS DESK LAMP</b><p>Brass desk lamps last`, dom.Options{})
	assert.Equal(t, "BRASS DESK LAMP", tree.Visible(meta.Namesake(tree, "Brass desk lamp | Lamp shop")))
	assert.Equal(t, dom.Root, meta.Namesake(tree, "Kettles"))
}

func TestTheDescriptionComesFromTheSurestSource(t *testing.T) {
	page := ""
	for i, source := range []string{
		ld(`[{"@type":"WebSite","description":"no"},{"@type":"Article","description":"0"}]`),
		`<meta name=twitter:description content=1>`, `<meta property=og:description content=2>`, `<meta name=Description content=3>`,
	} {
		page += source
		assert.Equal(t, fmt.Sprint(i), read(page).Description)
	}
}

func TestGraphsAndListsAreFlattened(t *testing.T) {
	f := read(ld(`[{"@graph":[{"@type":"WebPage","mainEntity":{"@type":"schema:Recipe"}},7]},{"@type":"Dataset","@graph":{"@type":["Person","Thing"]}}]`))
	assert.Equal(t, []string{`{"@type":"WebPage","mainEntity":{"@type":"schema:Recipe"}}`, `{"@type":"Dataset"}`, `{"@type":["Person","Thing"]}`}, texts(f.JSONLD))
	assert.Equal(t, []string{"WebPage", "Recipe", "Dataset", "Person", "Thing"}, f.Types)
}

func TestMicrodataHasTheShapeOfJSONLD(t *testing.T) {
	f := read(`<div itemscope itemtype="https://schema.org/Product" itemref="more"><b itemprop=name>Lamp</b>
		<img itemprop=image src=a.jpg><img itemprop=image src=/b.jpg>
		<p itemprop=offers itemscope itemtype=http://schema.org/Offer><meta itemprop=price content=5></p>
		<p itemscope itemtype=https://schema.org/Event><time itemprop=startDate datetime=2026-03-04>Soon</time></p></div>
		<p id=more itemprop=color>Red</p>`)
	assert.Equal(t, []string{
		`{"@type":"Product","name":"Lamp","image":["https://site.test/news/a.jpg","https://site.test/b.jpg"],"offers":{"@type":"Offer","price":"5"},"color":"Red"}`,
		`{"@type":"Event","startDate":"2026-03-04"}`,
	}, texts(f.Microdata))
}

func TestItemsCannotReadOneElementWithoutEnd(t *testing.T) {
	t.Parallel()
	f := read(strings.Repeat(`<div itemscope itemref="z"></div>`, 200) + `<meta id=z itemprop="a a b" content="x` + strings.Repeat("&#32;", 8000) + `">`)
	assert.JSONEq(t, `{"a": "x", "b": "x"}`, string(f.Microdata[0]))
	assert.Less(t, len(f.Microdata), 10)
}

func TestAuthorAndDate(t *testing.T) {
	const headline = `<h1>The story</h1>`
	for page, want := range map[string][2]string{
		ld(`{"@graph":[{"@type":"NewsArticle","author":[{"@id":"#a"},"Second Writer"],"datePublished":"2026-03-04"},{"@id":"#a","name":"First Writer"}]}`) +
			`<meta name=author content=Site>`: {"First Writer, Second Writer", "2026-03-04"},
		`<p itemscope itemtype=https://schema.org/BlogPosting><i itemprop=author>Staff</i><meta itemprop=datePublished content=2026-03-04>`: {"Staff", "2026-03-04"},
		`<meta property=article:author content=https://social.test/staff><a rel=author href=/s>Staff Writer</a>`:                            {"Staff Writer", ""},
		ld(`{"@type":"Article","author":"https://site.test/staff"}`):                                                                        {"", ""},
		headline + `<p>Updated <time datetime=2026-05-06>May</time><p><time datetime=2026-03-04>March</time>`:                               {"", "2026-03-04"},
		headline + `<p>By Staff Writer on March 4, 2026`:                                                                                    {"Staff Writer", "2026-03-04"},
		headline + `<p>4. März 2026 | von Unsere Redaktion`:                                                                                 {"Unsere Redaktion", "2026-03-04"},
		headline + `<p><span class=post-author>Redaksi</span><p>Rabu, 4 Maret 2026`:                                                         {"Redaksi", "2026-03-04"},
		headline + `<p>By Monday it was over.<p>The law of 4 March 2026 says so.<p>Deadline: 5 March 2026`:                                  {"", ""},
		headline + `<div class=comments><a rel=author href=/r>Reader</a> <time datetime=2026-03-04>then</time></div>`:                       {"", ""},
	} {
		f := read(page)
		assert.Equal(t, want, [2]string{f.Author, f.PublishedAt}, page)
	}
}

func TestADateThatAPageSpeaksOfIsNotItsOwn(t *testing.T) {
	t.Parallel()
	const date, marked = "4 March 1998", "<time datetime=1998-03-04>4 March 1998</time>"
	for body, isOwn := range map[string]bool{
		`<div class=infobox-book><b>Published</b> ` + date + `</div>`:              false,
		`<table><tr><td>Launch<td>` + date + `<tr><td>Mass<td>4 t</table>`:         false,
		`<table><tr><th>Day<th>Event<tr><td>` + marked + `<td>Launch</table>`:      false,
		`<dl><dt>First flight<dd>` + marked + `</dl>`:                              false,
		`<div>Born</div><div>` + date + `</div>`:                                   false,
		`<p>The bridge was closed on ` + marked + ` after a storm.`:                false,
		`<p>Her novel was first published on ` + date + `.`:                        false,
		`<dl><dt>Published<dd>` + date + `</dl>`:                                   true,
		`<table><tr><td>By Ann Lee<td>` + date + `</table>`:                        true,
		`<p>This entry was posted in notes on ` + marked + ` by the night editor.`: true,
		`<table class=infobox><tr><th>Built<td>1 May 1990</table><p>` + date:       true,
	} {
		want := map[bool]string{true: "1998-03-04"}[isOwn]
		assert.Equal(t, want, read(`<article><h1>The story</h1>`+body).PublishedAt, body)
	}
}

func TestJSONLDThatIsHandedToALoaderIsReadOnce(t *testing.T) {
	t.Parallel()
	const item = `{"@type":"Event","name":"Fair"}`
	push := func(row string) string { return fmt.Sprintf(`<script>self.__next_f.push([1,%q])</script>`, row) }
	element := func(text string) string {
		return fmt.Sprintf(`5:["$","$L6",null,{"dangerouslySetInnerHTML":{"__html":%q},"type":"application/ld+json"}]`+"\n", text)
	}
	queued := fmt.Sprintf(`<script>(self.__next_s=self.__next_s||[]).push([0,{"children":%q,"type":"application/ld+json","id":"e"}])</script>`, item)
	for _, page := range []string{
		queued, queued + ld(item), queued + push(element(item)), push(element(item)[:20]) + push(element(item)[20:]),
		push(fmt.Sprintf("1a:T2,{}a:T%x,%s", len(item), item)) + push(element("$a")),
	} {
		assert.Equal(t, []string{item}, texts(read(page).JSONLD), page)
	}
}

func TestDatesAreNormalised(t *testing.T) {
	for written, want := range map[string]string{
		"2026-03-04T10:20:30.123+0100":     "2026-03-04T10:20:30+01:00",
		"2026-03-04T10:20Z":                "2026-03-04T10:20:00Z",
		"2026-03-04 10:20:30 -05:00":       "2026-03-04T10:20:30-05:00",
		"2026-03-04T10:20:30":              "2026-03-04",
		"Wed, 04 Mar 2026 10:20:30 GMT":    "2026-03-04T10:20:30Z",
		"March 4th, 2026 at 1:05 p.m. EST": "2026-03-04T13:05:00-05:00",
		"Rabu, 4 Maret 2026 10.15 WIB":     "2026-03-04T10:15:00+07:00",
		"4 March 2026, 10:00-11:00":        "2026-03-04",
		"1er août 2026":                    "2026-08-01",
		"4 de marzo de 2026":               "2026-03-04",
		"04.03.2026":                       "2026-03-04",
		"2026年3月4日":                        "2026-03-04",
		"20260304":                         "2026-03-04",
		"13/04/2026":                       "2026-04-13",
		"04/13/2026":                       "2026-04-13",
		"03/04/2026":                       "",
		"2026-02-30":                       "",
		"0001-01-01T00:00:00Z":             "",
		"yesterday":                        "",
	} {
		assert.Equal(t, want, read(`<meta name=date content="`+html.EscapeString(written)+`">`).PublishedAt, written)
	}
}

func FuzzItemsAreValidAndBounded(f *testing.F) {
	f.Add(ld(strings.Repeat(`{"@graph":[`, 10_000)))
	f.Add(ld(`{"a":"` + strings.Repeat("x", 600<<10) + `"}`))
	f.Add(strings.Repeat(`<div itemscope itemprop="a b c">x`, 1000))
	f.Add(`<p itemscope itemref="a b"></p><p id=a itemprop=x itemscope itemref="a b"></p><p id=b itemprop=y itemscope itemref="a b">`)
	f.Add(`<title>T</title><h1>T</h1>By A B, 4 May 2026 <time>1.2.2026</time><h2>`)
	f.Fuzz(func(t *testing.T, page string) {
		facts := read(page)
		for _, items := range [][]json.RawMessage{facts.JSONLD, facts.Microdata} {
			size := 0
			for _, item := range items {
				require.True(t, json.Valid(item), string(item))
				size += len(item)
			}
			require.LessOrEqual(t, size, 512<<10)
		}
	})
}
