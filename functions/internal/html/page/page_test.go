package page_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/shared/weburl"
)

var (
	here       = weburl.MustParse("http://a.test/d/here")
	everything = page.Options{Links: true, LinkText: true}
)

func read(doc string) page.Page { return page.Read([]byte(doc), "text/html", here, everything) }

func at(target string) weburl.URL { return weburl.MustParse("http://a.test" + target) }

func targets(p page.Page) string {
	var all []string
	for _, link := range p.Links {
		all = append(all, link.URL.Target())
	}
	return strings.Join(all, " ")
}

// gist returns what was read, without what it was read from.
func gist(p page.Page) page.Page {
	p.Source, p.Tree, p.Base = nil, nil, weburl.URL{}
	return p
}

func TestARenderedPageHasRoutesAndNoNoscript(t *testing.T) {
	t.Parallel()
	const doc = `<noscript>Turn scripts on <a href="/plain"></a></noscript><p>Tea</p>
		<a href="#/a"></a><a href="#/a#top"></a><a href="/b#!/c"></a><a href="#/"></a><a href="#top"></a>`
	p := page.Read([]byte(doc), "text/html", here, page.Options{Links: true, Rendered: true})
	assert.Equal(t, "Tea", p.Text)
	assert.Equal(t, []page.Link{{URL: at("/d/here#/a")}, {URL: at("/b#!/c")}}, p.Links)
	assert.Equal(t, []page.Link{{URL: at("/plain")}, {URL: at("/b")}}, read(doc).Links)
}

func TestTextIsWhatAReaderSees(t *testing.T) {
	t.Parallel()
	for doc, want := range map[string]string{
		"<title>T</title><h1> A\n b </h1><p>c<b>d</b> <i>e</i><br>f &amp; g</p> ": "A b\ncd e\nf & g",
		"<table><tr><td>a<td>b<tr><td>c</table>":                                  "a b\nc",
		"a<pre>\n x  <b>y</b>\r\n\n  z\n</pre>b  c":                               "a\n x  y\n\n  z\nb c",
		"a<script>x<p></script><style>x</style><!--x--><iframe>x</iframe> b":      "a b",
		"a<template>x<template>x</template><p>x</template>b":                      "ab",
		"<svg><title>x</title><desc>x</desc><style/><text>a</text></svg>b":        "a b",
		"<svg><title>x</svg>a":                      "a",
		"<noscript><p>a</p></noscript>":             "a",
		"<meta charset=utf-8>a\x00b \xff<pre>c\x00": "ab \uFFFD\nc",
	} {
		assert.Equal(t, want, read(doc).Text, doc)
	}
}

func TestTitleIsTheFirstOutsideAnImage(t *testing.T) {
	t.Parallel()
	for doc, want := range map[string]string{
		"<TITLE>\n A &amp;\n <b> </TITLE><title>B</title>":                     "A & <b>",
		"<svg><title>icon</title></svg><title>A</title>":                       "A",
		"<svg><foreignObject><p></p></foreignObject><title>icon</title></svg>": "",
		"<svg/><title>A</title>":                                               "A",
		"<svg><p><title>A</title>":                                             "A",
		"<meta charset=windows-1251><title>\xca\xe0\xf2</title>":               "Кат",
	} {
		assert.Equal(t, want, read(doc).Title, doc)
	}
}

func TestSelfClosedXHTMLElementsHideNothing(t *testing.T) {
	t.Parallel()
	doc := []byte(`<?xml version="1.0"?><html><script src="a.js"/><title>T</title><title/><textarea/><iframe/><a href="/b"/>c  <![CDATA[<d>]]></html>`)
	for _, contentType := range []string{"application/xhtml+xml; charset=utf-8", ""} {
		assert.Equal(t, page.Page{Title: "T", Text: "c <d>", Links: []page.Link{{URL: at("/b")}}}, gist(page.Read(doc, contentType, here, everything)))
	}
}

func TestLinksAreThoseABrowserCouldFollow(t *testing.T) {
	t.Parallel()
	for doc, want := range map[string]string{
		`<a href=a></a><base target=x><base href=/docs/><base href=/no/><a href=b>`:                                                "/docs/a /docs/b",
		`<base href="javascript:x"><a href=a>`:                                                                                     "/d/a",
		`<A HREF=/list?a=1&amp;b=2&copy=3>`:                                                                                        "/list?a=1&b=2&copy=3",
		"<a href='  /a\n'><a href='/lo\nng'><a href='/b #c'>":                                                                      "/a /long /b%20",
		`<a href=/a#x><a href=/a#y><a href=/b/../a><a href=#top><a href=here><a href=""><a name=x>`:                                "/a",
		`<a href=mailto:a@a.test><a href=http://><!--<a href=/x>--><script>"<a href=/x>"</script><template><a href=/x></template>`: "",
		`<area href=/a><iframe src=/b></iframe><frame src=/c><link rel="NEXT x" href=/d><link rel=icon href=/x><img src=/x>`:       "/a /b /c /d",
		`<noscript><a href=/a></a></noscript><noframes><a href=/b></a></noframes>`:                                                 "/a /b",
		"<meta charset=latin1><a href='/\xe9?\xe9'>":                                                                               "/%C3%A9?%E9",
	} {
		assert.Equal(t, want, targets(read(doc)), doc)
	}
}

func TestALinkHasItsFirstLabelAndIsNoFollowOnlyIfAlways(t *testing.T) {
	t.Parallel()
	p := read(`<a href=/a rel=nofollow></a><a href=/./a> One <p>two</a></p> x <a href=/./a>no</a><a href=/b rel="ugc NoFollow"><img alt=Logo><a href=/c>open`)
	assert.Equal(t, []page.Link{{URL: at("/a"), Text: "One two"}, {URL: at("/b"), Text: "Logo", NoFollow: true}, {URL: at("/c"), Text: "open"}}, p.Links)
}

func TestOptionsSkipOnlyLinks(t *testing.T) {
	t.Parallel()
	doc := []byte(`<base href=/b/><meta name=robots content=none><meta http-equiv=refresh content="0;new"><a href=/a>A</a>`)
	assert.Equal(t, page.Page{Text: "A", NoFollow: true, NoIndex: true, Refresh: page.Refresh{URL: at("/b/new")}}, gist(page.Read(doc, "text/html", here, page.Options{})))
	assert.Equal(t, []page.Link{{URL: at("/a")}}, page.Read(doc, "text/html", here, page.Options{Links: true}).Links)
}

func TestOverlongLinksAreReported(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("x", weburl.MaxLength)
	p := read(`<a href="/` + long + `"><a href="data:,` + long + `"><a href=/a>`)
	assert.Equal(t, []string{"/" + long[:199]}, p.TooLong)
	assert.Equal(t, "/a", targets(p))
}

func TestALongBaseCannotMultiplyAPagesSize(t *testing.T) {
	t.Parallel()
	doc := []byte(`<base href="/` + strings.Repeat("x", 8000) + `/">`)
	for i := range 10_000 {
		doc = fmt.Appendf(doc, "<a href=%d>", i)
	}
	p := read(string(doc))
	assert.NotEmpty(t, p.TooLong)
	assert.Equal(t, 10_000, len(p.Links)+len(p.TooLong))
}

func TestRobotsMetaForbidsFollowing(t *testing.T) {
	t.Parallel()
	for attrs, want := range map[string]bool{
		`name=ROBOTS content="index, NOFOLLOW"`: true, `content=none name=trawl`: true, `name=robots content="noindex nofollow"`: true,
		`name=otherbot content=nofollow`: false, `name=robots content="noindex, max-image-preview: none"`: false,
	} {
		assert.Equal(t, want, read("<meta "+attrs+">").NoFollow, attrs)
	}
}

func TestRefreshIsReadAsTheStandardSays(t *testing.T) {
	t.Parallel()
	for value, want := range map[string]page.Refresh{
		"0; URL='/new'x": {URL: at("/new")}, " 5.9 , url = new": {URL: at("/d/new"), Delay: 5 * time.Second},
		".5 /new": {URL: at("/new")}, "0;urls": {URL: at("/d/urls")}, `0;url="/new`: {URL: at("/new")},
		"": {}, "30": {}, "0;url=": {}, "url=/new": {}, "-1;/new": {}, "1x;/new": {}, "0;javascript:x": {},
	} {
		assert.Equal(t, want, page.ParseRefresh(value, here), value)
	}
}

func TestARefreshForEveryBrowserOutranksOneInNoscript(t *testing.T) {
	t.Parallel()
	fallback := `<noscript><meta http-equiv=Refresh content="0;/plain"></noscript>`
	assert.Equal(t, page.Refresh{URL: at("/plain"), InNoscript: true}, read(fallback).Refresh)
	assert.Equal(t, page.Refresh{URL: at("/a")}, read(fallback+`<meta http-equiv=refresh content="0;/a"><meta http-equiv=refresh content="0;/b">`).Refresh)
}

func TestDeepNestingLosesNothing(t *testing.T) {
	t.Parallel()
	p := read(strings.Repeat("<div><b>", 10_000) + "<a href=/a>end")
	assert.Equal(t, page.Page{Text: "end", Links: []page.Link{{URL: at("/a")}}}, gist(p))
}

func TestKindComesFromTheHeaderUnlessThatSaysNothing(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		contentType, head string
		want              page.Kind
	}{
		{"Text/HTML ;charset=x", "%PDF-", page.HTML}, {"application/xhtml+xml", "", page.HTML},
		{"text/plain", "<html>", page.Text}, {"application/ld+json", "", page.Text}, {"text/csv", "", page.Text},
		{"image/svg+xml", "", page.Other}, {"audio/mpeg", "<html>", page.Other}, {"text/event-stream", "", page.Other},
		{"", "\n<!DOCTYPE html>", page.HTML}, {"html", "\uFEFF<p>", page.HTML}, {"", "\xff\xfe<\x00p\x00>\x00", page.HTML},
		{"application/octet-stream", `<?xml version="1.0"?><html xmlns="">`, page.HTML}, {"", "<meta charset=utf-8>", page.HTML},
		{"", `<?xml version="1.0"?><urlset>`, page.Text}, {"", "words", page.Text}, {"", "%PDF-1.7", page.Other}, {"", "\x00\x01", page.Other},
	} {
		assert.Equal(t, c.want, page.Sniff(c.contentType, []byte(c.head)), "%q", c)
	}
}

func TestPlainTextIsDecodedAndOtherwiseKept(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "<b>Кат</b>  \n", page.ReadText([]byte("<b>\xca\xe0\xf2</b>\x00  \n"), "text/plain; charset=cp1251"))
}

func FuzzRead(f *testing.F) {
	f.Add([]byte("<title>\x00</title><base href=//b><a href='a#b' rel=nofollow>é<img alt=x></a><pre>\n&#0;"), "text/html")
	f.Add([]byte("<svg><title/><![CDATA[\xff]]><meta http-equiv=refresh content=0;a><template>"), "application/xhtml+xml")
	f.Fuzz(func(t *testing.T, body []byte, contentType string) {
		scratch := bytes.Clone(body)
		p := page.Read(scratch, contentType, here, everything)
		require.Equal(t, body, scratch)
		clear(scratch)
		text := []string{p.Title, p.Text}
		seen := map[weburl.URL]bool{here: true, {}: true}
		for _, link := range p.Links {
			require.False(t, seen[link.URL])
			seen[link.URL] = true
			text = append(text, link.Text)
		}
		for _, s := range text {
			require.True(t, utf8.ValidString(s))
			require.NotContains(t, s, "\x00")
		}
	})
}

// BenchmarkRead reads the pages under TRAWL_BENCH_PAGES, such as a folder of documentation.
func BenchmarkRead(b *testing.B) {
	root := os.Getenv("TRAWL_BENCH_PAGES")
	if root == "" {
		b.Skip("TRAWL_BENCH_PAGES names no folder of HTML files")
	}
	var pages [][]byte
	size := 0
	require.NoError(b, fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".html" {
			return err
		}
		body, err := os.ReadFile(filepath.Join(root, path))
		pages, size = append(pages, body), size+len(body)
		return err
	}))
	require.NotEmpty(b, pages)
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		for _, body := range pages {
			page.Read(body, "text/html", here, page.Options{Links: true})
		}
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(pages)), "µs/page")
}

func TestHiddenElementsGiveLinksButNoText(t *testing.T) {
	t.Parallel()
	for doc, want := range map[string]string{
		"a<div HIDDEN>x<div>x</div><p>x<br></div>b":                              "ab",
		"a<my-menu hidden=''><b>x</b></my-menu>b":                                "ab",
		"<input hidden>a<img hidden>b":                                           "ab",
		"<p hidden>x<br>x<p>a":                                                   "a",
		"<ul><li hidden>x<ul><li>x</ul>x<li>a<li hidden>x</ul>b":                 "a\nb",
		"<table><tr hidden><td>x<tr><td hidden>x<td>a</table>":                   "a",
		"<select><option hidden>x<option>a</select>":                             "a",
		"<div><span hidden>x</div>a":                                             "a",
		"<svg hidden><path/><text>x</text></svg>a":                               "a",
		"<body hidden><p class=hidden aria-hidden=true>a<p hidden=until-found>b": "a\nb",
		`<div hidden id="S:0"><p>streamed</div>`:                                 "streamed",
	} {
		assert.Equal(t, want, read(doc).Text, doc)
	}
	assert.Equal(t, "/a /b", targets(read("<nav hidden><a href=/a>x</a></nav><a hidden href=/b>x</a>")))
}

func TestOnlyPlainlyBinaryBodiesAreBinary(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]bool{
		"%PDF-1.4\n1 0 obj":                       true,
		"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR":     true,
		"PK\x03\x04<html>":                        true,
		"\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00": true,
		"":                            false,
		"BMW for sale":                false,
		"Warning\x01 <p>a\x00b":       false,
		"\x00\x00\x00<p>\x01\x02\x03": false,
		"\xff\xfe<\x00p\x00>\x00":     false,
		"H\x00e\x00l\x00l\x00o\x00":   false,
		"\x1b$B>&IJ\x1b(B":            false,
	} {
		assert.Equal(t, want, page.IsBinary([]byte(body)), "%q", body)
	}
}
