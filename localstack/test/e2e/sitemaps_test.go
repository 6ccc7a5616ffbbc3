package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSitemapsLeadToUnlinkedPages(t *testing.T) {
	const urlset = `<urlset><url><loc>{origin}/island</loc></url></urlset>`
	xml := func(content string) http.HandlerFunc { return body("application/xml", content) }
	listed := func(sitemap http.HandlerFunc) siteCase {
		return siteCase{
			site: site{
				"/robots.txt": text("sitemap: {origin}/map"), "/map": sitemap, "/": page("Home"), "/island": page("Island"),
				"/more.xml.gz": func(w http.ResponseWriter, r *http.Request) {
					body("application/gzip", packed("<urlset><url><loc>http://"+r.Host+"/island</loc></url></urlset>", gzipWriter))(w, r)
				},
			},
			titles: []string{"Home", "Island"},
		}
	}
	crawlSites(t, map[string]siteCase{
		"an index, of itself and a gzipped one": listed(xml(
			`<sitemapindex><sitemap><loc>{origin}/map</loc></sitemap><sitemap><loc>{origin}/more.xml.gz</loc></sitemap></sitemapindex>`)),
		"text": listed(text("{origin}/", "{origin}/island")),
		"RSS":  listed(body("application/rss+xml", `<rss><channel><item><link>{origin}/island</link></item></channel></rss>`)),
		"Atom": listed(body("application/atom+xml", `<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="{origin}/island"/></entry></feed>`)),
		"an untidy one in the usual place": {
			site: site{
				"/": page("Home"), "/island": page("Island"), "/t?a=1&b=2": page("T"),
				"/sitemap.xml": xml(" \r\n<?xml version='1.0'?><urlset><url><loc><![CDATA[ {origin}/island ]]></loc></url>" +
					"<url><loc>{origin}/t?a=1&b=2</loc></url></urlset>"),
			},
			titles: []string{"Home", "Island", "T"},
		},
		"a seed that is a sitemap": {
			site: site{"/all.xml": xml(urlset), "/island": page("Island")}, seed: "/all.xml",
			titles: []string{"Island"}, fates: map[string]string{"/all.xml": "skipped read_as_sitemap"},
		},
		"having none is no fault": {
			site: hub(0), titles: titlesOf(0),
			check: func(t *testing.T, _ *origin, r result) { assert.False(t, r.Incomplete) },
		},
		"one that cannot be read leaves the job incomplete": {
			site:   site{"/robots.txt": text("Sitemap: {origin}/map"), "/map": status(500), "/": page("Home")},
			titles: []string{"Home"},
			check:  func(t *testing.T, _ *origin, r result) { assert.True(t, r.Incomplete) },
		},
	})
}
