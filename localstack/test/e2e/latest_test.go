package e2e

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// latest returns a field of every page that a query finds, two to a reply.
func (a api) latest(t testing.TB, query, field string) (values []any) {
	t.Helper()
	for cursor := ""; ; {
		reply := a.get(t, "/api/v1/pages?limit=2&"+query+"&cursor="+cursor)
		require.Equal(t, http.StatusOK, reply.status, reply.body)
		for _, item := range reply.at("data.items").([]any) {
			values = append(values, item.(map[string]any)[field])
		}
		if cursor, _ = reply.at("data.next_cursor").(string); cursor == "" {
			return values
		}
	}
}

func TestLatestPagesAreFoundByEachFilter(t *testing.T) {
	t.Parallel()
	s := sharedEmbedded(t)
	o := serve(t, site{
		"/": page("Home", "/kettle?b=2&a=1", "/de", "/old", "/odd"), "/kettle?b=2&a=1": html(productPage("Kettle", "24.50")),
		"/de":  html(`<html lang="de"><title>Tee</title><p>Der Tee wird mit frischem Wasser aufgegossen und zieht dann drei Minuten.`),
		"/old": redirect("/new"), "/new": page("New"),
		"/odd": html(`<title>Odd</title><script type="application/ld+json">{"@type": "Thing", "name": "\u0000 \ud800 \\u0000"}</script>`),
	})
	s.crawl(t, spider(o.url))
	between := time.Now().UTC().Format(time.RFC3339Nano)
	again := s.crawl(t, &newJob{Urls: []string{o.url + "/de"}})

	host, byURL := "host="+o.host(), func(path string) string { return "url=" + url.QueryEscape(o.url+path) }
	for query, titles := range map[string][]any{
		host:                          {"Home", "Kettle", "Tee", "New", "Odd"},
		host + "&class_label=product": {"Kettle"},
		host + "&class=product":       {"Kettle"},
		host + "&lang=DE-at":          {"Tee"},
		host + "&since=" + between:    {"Tee"},
		host + "&until=" + between:    {"Home", "Kettle", "New", "Odd"},

		byURL("/kettle?a=1&utm_source=x&b=2#top"): {"Kettle"},
		byURL("/old"):  {"New"},
		byURL("/new"):  {"New"},
		byURL("/none"): nil,
	} {
		assert.ElementsMatch(t, titles, s.latest(t, query, "title"), query)
	}
	assert.Equal(t, again.Id, s.latest(t, host, "job_id")[0], "the newest comes first")
	assert.Equal(t, []any{o.url + "/kettle?a=1&b=2"}, s.latest(t, host+"&class=product", "normalized_url"))
	assert.Equal(t, []any{"A kettle for every day."}, s.latest(t, host+"&class=product", "description"))
	for _, bad := range []string{"url=ftp://a.test", "host=a.test/b", "class=shop", "class=news&class_label=blog", "lang=%00", "since=soon", "cursor=7"} {
		s.get(t, "/api/v1/pages?"+bad).is(t, 400, map[string]any{"error.code": "INVALID_REQUEST"})
	}
}

func TestLatestPagesIgnorePreviewsAndFollowDeletion(t *testing.T) {
	t.Parallel()
	s := sharedEmbedded(t)
	o := serve(t, site{"/": inTurn(page("Crawled"), page("Scraped"), page("Previewed"))})
	titles := func() []any { return s.latest(t, "host="+o.host(), "title") }
	s.crawl(t, spider(o.url))
	website := s.websiteWithSteps(t, o, `{"name": "read", "type": "scrape", "config": {"url": "BASE/"}, "selectors": {"title": "title"}}`)
	s.triggerToEnd(t, website)
	s.post(t, "/api/v1/preview", `{"website_id": %q}`, website).is(t, 200, nil)
	assert.Equal(t, []any{"Scraped"}, titles())

	s.send(t, http.MethodDelete, "/api/v1/websites/"+website+"?delete_data=true", "").is(t, 200, nil)
	assert.Equal(t, []any{"Crawled"}, titles())
}
