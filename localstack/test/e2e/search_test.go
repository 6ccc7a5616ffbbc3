package e2e

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSearchGoesAsItsGuideSays(t *testing.T) {
	newCLI(t).follow("docs/guides/search.md")
}

// found returns a field of each hit, once the index has caught up.
func (a api) found(t testing.TB, q, narrowing, field string) []any {
	t.Helper()
	var reply answer
	until(t, "the index to catch up", func() bool {
		reply = a.get(t, "/api/v1/search?q="+url.QueryEscape(q)+"&"+narrowing)
		reply.is(t, 200, nil)
		return reply.at("data.behind") == 0.0
	})
	return reply.column("data.items", field)
}

func TestSearchFollowsAWebsitesRunsAndItsDeletion(t *testing.T) {
	t.Parallel()
	s, r := sharedEmbedded(t), serveRegistry(t, "excise", "harbours", "mining")
	id, host := r.register(t, s, `".status"`), "host="+r.host()
	s.runWebsite(t, id)
	assert.ElementsMatch(t, []any{"excise", "harbours", "mining"}, s.found(t, `"in force"`, host, "title"))

	r.change(func() { delete(r.statuses, "mining"); r.statuses["excise"] = "repealed" })
	s.runWebsite(t, id)
	r.change(func() { r.statuses["harbours"] = "previewed" })
	s.post(t, "/api/v1/preview", `{"website_id": %q}`, id).is(t, 200, nil)
	assert.Equal(t, []any{"harbours"}, s.found(t, `"in force"`, host, "title"))
	assert.Equal(t, []any{"status"}, s.found(t, "repealed or previewed", "website="+url.QueryEscape(r.url), "field"))

	first := s.get(t, "/api/v1/search?q=2026&limit=1&"+host)
	assert.ElementsMatch(t, []any{"excise", "harbours"},
		append(first.column("data.items", "title"), s.found(t, "2026", host+"&cursor="+first.text("data.next_cursor"), "title")...))

	s.send(t, http.MethodDelete, "/api/v1/websites/"+id+"?delete_data=true", "").is(t, 200, nil)
	assert.Empty(t, s.found(t, "2026", host, "title"))
	for _, bad := range []string{"", "q=%00+!", "q=-tea", "q=" + strings.Repeat("a", 1001), "q=a&limit=101", "q=a&cursor=7", "q=a&lang=%00", "q=a&host=a/b"} {
		s.get(t, "/api/v1/search?"+bad).is(t, 400, map[string]any{"error.code": "INVALID_REQUEST"})
	}
}

func TestSearchFindsEachListedItemOnce(t *testing.T) {
	t.Parallel()
	s := sharedEmbedded(t)
	o := serve(t, site{"/": html(`<html lang="en"><title>Tenders</title><ul><li><b>T-1</b> <i>Painting bridges</i><li><b>T-2</b> <i>Road salt</i></ul>`)})
	const steps = `{"name": "list", "type": "crawl", "config": {"url": "BASE/", "extraction": {"item_selector": "li", "fields": {"ref": "b", "subject": "i"}}}}`
	website := s.websiteWithSteps(t, o, steps)
	s.triggerToEnd(t, website)
	job := s.triggerToEnd(t, website)
	assert.Equal(t, []any{"Road salt"}, s.found(t, "salt", "host="+o.host(), "snippet"))
	assert.Equal(t, []any{"T-1"}, s.found(t, "t-1", "job_id="+job, "snippet"))
	assert.Equal(t, []any{"Painting bridges"}, s.found(t, "bridge", "host="+o.host(), "snippet"))
}

func TestAListedItemIsSearchedInItsPagesLanguage(t *testing.T) {
	t.Parallel()
	s := sharedEmbedded(t)
	o := serve(t, site{"/": html(`<html lang="de-AT"><meta charset="utf-8"><ul><li><b>A-1</b> <i>Alte Häuser</i><li><b>A-2</b> <i>Streusalz</i></ul>`)})
	const steps = `{"name": "list", "type": "crawl", "config": {"url": "BASE/", "extraction": {"item_selector": "li", "fields": {"ref": "b", "subject": "i"}}}}`
	s.triggerToEnd(t, s.websiteWithSteps(t, o, steps))
	assert.Equal(t, []any{"de"}, s.found(t, "haus", "lang=de&host="+o.host(), "lang"))
}

func TestSearchNamesTheDocumentThatMatches(t *testing.T) {
	t.Parallel()
	s := sharedEmbedded(t)
	o := serve(t, site{"/": page("Notices", "/fees.pdf", "/rules.pdf"),
		"/fees.pdf": realPDF("Fees", "Mooring costs ten a night."), "/rules.pdf": realPDF("Rules", "No anchoring in the fairway.")})
	s.watch(t, s.post(t, "/api/v1/jobs", `{"urls": [%q], "documents": true, %s}`, o.url, noRateLimit).text("data.job_id"), ended)
	documents := s.found(t, `notices "in the fairway"`, "host="+o.host(), "document")
	if assert.Len(t, documents, 1) {
		assert.Subset(t, documents[0], map[string]any{"url": o.url + "/rules.pdf", "name": "rules.pdf"})
	}
}
