package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func TestANarrowerSpiderCallsNothingGoneAndIsNoDrift(t *testing.T) {
	t.Parallel()
	s, pages := sharedEmbedded(t), hub(12)
	pages["/sitemap.xml"], pages["/listed"] = text("{origin}/listed"), page("/listed")
	o := serve(t, pages)
	s.crawl(t, spider(o.url))
	for _, narrow := range []*newJob{{SeedUrls: []string{o.url}, Exclude: []string{"/p*"}}, {SeedUrls: []string{o.url}, Sitemaps: new(false)}} {
		r := s.crawl(t, narrow)
		changes, _ := s.changesOf(t, r.Id)
		assert.Empty(t, changes)
		assert.Empty(t, r.Drift)
		assert.False(t, r.Incomplete)
		assert.Equal(t, narrow.Sitemaps == nil, strings.Contains(strings.Join(r.titles(), " "), "/listed"))
	}
	changes, goneKnown := s.changesOf(t, s.crawl(t, spider(o.url)).Id)
	assert.Empty(t, changes, "what the narrow runs left out is not new")
	assert.True(t, goneKnown)
}

func TestAWebsitesExportLeavesOutWhatIsGoneUnlessItIsAskedFor(t *testing.T) {
	t.Parallel()
	s, r := sharedEmbedded(t), serveRegistry(t, "a", "b", "c")
	id, dir := r.register(t, s, `".status"`), t.TempDir()
	fate := func(row exported) string {
		return strings.TrimSpace(row.Title + " " + row.Change + " " + row.GoneAt[:min(len(row.GoneAt), 2)])
	}
	files := func(args ...string) []string {
		run(t, 0, append(args, "--server", s.url, "-o", dir+"/")...)
		return each(must(filepath.Glob(dir+"/*/law/*.md")), filepath.Base)
	}
	s.runWebsite(t, id)
	require.Equal(t, []string{"a.md", "b.md", "c.md"}, files("websites", "export", id))

	r.change(func() { delete(r.statuses, "b") })
	s.runWebsite(t, id)
	assert.ElementsMatch(t, []string{"a unchanged", "c unchanged"}, each(s.export(t, "/api/v1/websites/"+id+"/export"), fate))
	assert.Contains(t, each(s.export(t, "/api/v1/websites/"+id+"/export?include_gone=true"), fate), "b gone 20")
	assert.EqualValues(t, 2, s.get(t, "/api/v1/websites/"+id+"/pages").at("data.total"))
	require.Equal(t, []string{"a.md", "b.md", "c.md"}, files("websites", "export", id, "--include-gone"))
	assert.Contains(t, string(must(os.ReadFile(must(filepath.Glob(dir + "/*/law/b.md"))[0]))), "\ngone_at: ")
	assert.Equal(t, []string{"a.md", "c.md"}, files("websites", "export", id))

	r.change(func() { r.statuses["b"] = "in force"; delete(r.statuses, "c") })
	assert.Equal(t, []string{"a.md", "b.md"}, files("websites", "trigger", id))
	assert.ElementsMatch(t, []string{"a unchanged", "b new"}, each(s.export(t, "/api/v1/websites/"+id+"/export"), fate))
}

func TestAJobAndItsRetriesAreOneCrawl(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		r := serveRegistry(t, "a", "b", "c", "d", "e")
		id := r.register(t, s, `".status"`)
		s.runWebsite(t, id)
		r.change(func() {
			r.statuses["f"] = "draft"
			delete(r.statuses, "e")
			r.broken = site{"/law/a": http.NotFound, "/list/2": status(http.StatusForbidden)}
		})
		job, _ := s.runWebsite(t, id)
		require.True(t, job.Incomplete)

		r.change(func() { delete(r.broken, "/list/2") })
		retry, recovered := s.outcomeOf(t, s.post(t, "/api/v1/jobs/"+job.Id+"/retry", `{"reasons": ["http_403"]}`))
		whole := s.left(t, job.Id)
		whole.auditCounts(t)
		assert.False(t, whole.Incomplete)
		assert.ElementsMatch(t, []string{"b", "c", "d", "f"}, whole.titles())
		assert.EqualValues(t, 4, whole.Counts.Records)
		assert.Equal(t, recovered["f"].Id, s.why(t, job.Id, r.url+"/law/f").GetPageId())
		assert.Equal(t, "failed http_404", fate(s.why(t, retry.Id, r.url+"/law/a")))
		changes, _ := s.changesOf(t, job.Id)
		assert.ElementsMatch(t, []string{"new f", "gone a", "gone e"}, changes)

		r.change(func() { delete(r.statuses, "f") })
		job, _ = s.runWebsite(t, id)
		changes, _ = s.changesOf(t, job.Id)
		assert.Equal(t, []string{"gone f"}, changes, "what a retry recovered can go like any page")
	})
}

func TestAChangeNamesItsItemByItsKey(t *testing.T) {
	t.Parallel()
	s, book := sharedEmbedded(t), serveOrders(t, 3)
	website := s.addWebsite(t, book.origin, book.config(bookSteps["api"]))
	s.recrawl(t, website)
	book.edit(func() { book.totals["ORD-002"]++ })
	changes := must(s.pages.ListChanges(t.Context(), &trawlv1.ListChangesRequest{JobId: s.recrawl(t, website).Id}))
	assert.Equal(t, []string{"ORD-002"}, each(changes.Items, (*trawlv1.Change).GetKey))
}

func TestARetryKeepsTheSettingsThatTheSiteGaveItsJobButNotTheSession(t *testing.T) {
	t.Parallel()
	s, o := sharedEmbedded(t), serve(t, site{
		"/":  with("Set-Cookie", "currency=EUR", with("Set-Cookie", "sessionid=k7Qx29mmzpW41hs8", page("Home", "/a"))),
		"/a": inTurn(status(http.StatusForbidden), page("A")),
	})
	job := s.crawl(t, spider(o.url))
	s.outcomeOf(t, s.post(t, "/api/v1/jobs/"+job.Id+"/retry", ""))
	assert.Equal(t, "currency=EUR", o.got("/a")[1].header.Get("Cookie"))
}

func TestAListThatBreaksOffWhereItUsedToGoOnCallsNothingGone(t *testing.T) {
	t.Parallel()
	s := sharedEmbedded(t)
	for name, c := range map[string]struct {
		steps string
		lies  site
	}{
		"a promised page is empty": {"list", site{"/list/4": html(`<title>Orders</title><ul></ul>`)}},
		"a counted page is empty":  {"api", site{"/api?page=4": body("application/json", `{"orders": []}`)}},
		"a counted page is a 404":  {"api", site{"/api?page=4": http.NotFound}},
	} {
		book := serveOrders(t, 5*ordersPerPage)
		website := s.addWebsite(t, book.origin, book.config(bookSteps[c.steps]))
		s.recrawl(t, website)
		book.edit(func() { book.lies = c.lies })
		assert.Contains(t, s.recrawl(t, website).GetFault(), "where the list should go on", name)

		book.edit(func() {
			for _, last := range book.names()[4*ordersPerPage:] {
				delete(book.totals, last)
			}
			book.lies = nil
		})
		changes, _ := s.changesOf(t, s.recrawl(t, website).Id)
		assert.Len(t, changes, ordersPerPage, "%s: a list may lose its last page", name)
	}
}
