package sitemap_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/functions/internal/read/sitemap"
	"github.com/trawl/trawl/shared/test/corpus"
	"github.com/trawl/trawl/shared/weburl"
)

var base = weburl.MustParse("http://a.test/sitemap.xml")

func targets(urls []weburl.URL) string {
	var all []string
	for _, u := range urls {
		all = append(all, u.Target())
	}
	return strings.Join(all, " ")
}

func gzipped(doc string) string {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, _ = w.Write([]byte(doc))
	_ = w.Close()
	return out.String()
}

func urlset(locations ...string) string {
	return "<urlset><url><loc>" + strings.Join(locations, "</loc></url><url><loc>") + "</loc></url></urlset>"
}

func TestEveryFormatGivesItsPages(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ doc, want string }{
		"untidy":        {"\uFEFF\n\n<?xml version=\"1.0\"?>" + urlset("\n <![CDATA[/a?b&amp;]]> ", "/b?x=1&copy=2&amp;y&#61;3"), "/a?b&amp; /b?x=1&copy=2&y=3"},
		"warning first": {"<br /><b>Warning</b>: oops" + urlset("/a") + "<!-- cached -->", "/a"},
		"gzip":          {gzipped(urlset("/a")) + strings.Repeat("\x00", 20), "/a"},
		"gzip twice":    {gzipped(gzipped(urlset("/a"))), "/a"},
		"charset":       {`<?xml version="1.0" encoding="ISO-8859-2"?>` + urlset("/\xbf"), "/%C5%BC"},
		"UTF-16":        {"\xff\xfe" + strings.Join(strings.Split(urlset("/a"), ""), "\x00") + "\x00", "/a"},
		"prefixed":      {"<s:urlset><s:url><s:loc>/a</s:loc></s:url></s:urlset>", "/a"},
		"extensions":    {"<urlset><url><image:loc>/i</image:loc><video><loc>/v</loc><title>\x01</title></video><x:link href='/x'/><loc>/a</loc></url></urlset>", "/a"},
		"empty":         {"<urlset/>", ""},
		"text":          {"# all\r\nhttp://a.test/a\r\n\r\n http://a.test/b", "/a /b"},
		"RSS":           {"<rss><channel><link>/</link><image><url>/i</url></image><item><title/><link>/a</link></item><item><guid>/b</guid></item></channel></rss>", "/a /b"},
		"RDF":           {"<rdf:RDF><channel><items/></channel><item><link>/a</link></item></rdf:RDF>", "/a"},
		"Atom":          {`<feed><link href="/"/><entry><link rel="edit" href="/e"/><link href="/a"/><link href="/b"/></entry></feed>`, "/a"},
	} {
		got, err := sitemap.Parse([]byte(c.doc), base)
		require.NoError(t, err, name)
		assert.Equal(t, c.want, targets(got.Pages), name)
		assert.Zero(t, got.Invalid, name)
	}
}

func TestAnIndexGivesSitemaps(t *testing.T) {
	t.Parallel()
	got, err := sitemap.Parse([]byte("<sitemapindex><sitemap><loc>/a.xml.gz</loc></sitemap><sitemap> /b.xml </sitemap></sitemapindex>"), base)
	require.NoError(t, err)
	assert.Equal(t, "/a.xml.gz /b.xml", targets(got.Sitemaps))
	assert.Empty(t, got.Pages)
}

func TestUnusableEntriesAreCountedAndEntitiesNotExpanded(t *testing.T) {
	t.Parallel()
	doc := `<!DOCTYPE urlset [<!ENTITY e "http://a.test/e">]>` + urlset("&e;", "", "None", "ftp://a.test/", "/a")
	got, err := sitemap.Parse([]byte(doc), base)
	require.NoError(t, err)
	assert.Equal(t, "/a", targets(got.Pages))
	assert.Equal(t, 4, got.Invalid)
}

func TestOtherDocumentsAreNoSitemaps(t *testing.T) {
	t.Parallel()
	for _, doc := range []string{"", "Not found", `{"a":1}`, "<!doctype html><html>\nhttp://a.test/\n" + urlset("/a"), "<Error>\nhttp://a.test/\n</Error>"} {
		_, err := sitemap.Parse([]byte(doc), base)
		assert.ErrorIs(t, err, sitemap.ErrNotSitemap, doc)
	}
}

func TestACutDocumentGivesItsWholeEntriesAndAnError(t *testing.T) {
	t.Parallel()
	text := gzipped("http://a.test/a\nhttp://a.test/b")
	for doc, want := range map[string]error{
		"<urlset><url><loc>/a</loc></url><url><loc>/hal": sitemap.ErrTruncated,
		text[:len(text)-4]: sitemap.ErrTruncated,
		gzipped("http://a.test/a\n" + strings.Repeat(" ", sitemap.MaxSize)): sitemap.ErrTooLarge,
	} {
		got, err := sitemap.Parse([]byte(doc), base)
		require.ErrorIs(t, err, want)
		assert.Equal(t, "/a", targets(got.Pages))
	}
}

func TestCrawlerCommonsFiles(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile(corpus.Path(t, "corpora/sitemaps/expected.json"))
	require.NoError(t, err)
	var cases []struct {
		File  string
		URLs  int
		Index bool
	}
	require.NoError(t, json.Unmarshal(data, &cases))
	require.Len(t, cases, 19)
	for _, c := range cases {
		body, err := os.ReadFile(corpus.Path(t, "corpora/sitemaps/"+c.File))
		require.NoError(t, err)
		got, err := sitemap.Parse(body, base)
		require.NoError(t, err, c.File)
		assert.Equal(t, c.URLs, len(got.Pages)+len(got.Sitemaps), c.File)
		assert.Equal(t, c.Index, len(got.Pages) == 0, c.File)
	}
}

func FuzzParse(f *testing.F) {
	for _, doc := range []string{urlset("/a&amp;", "<![CDATA[/b]]>"), gzipped("http://a.test/"), `<feed><entry><link href="/a"/></entry></feed>`} {
		f.Add([]byte(doc))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		got, _ := sitemap.Parse(body, base)
		require.NotContains(t, append(got.Pages, got.Sitemaps...), weburl.URL{})
	})
}
