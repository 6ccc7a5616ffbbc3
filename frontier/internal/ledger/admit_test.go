package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier/internal/ledger"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
)

func withNoFollow(r ledger.Result, links ...string) ledger.Result {
	for _, link := range links {
		r.Found = append(r.Found, ledger.Link{Kind: ledger.KindPage, URL: at(link), NoFollow: true})
	}
	return r
}

func TestURLsThatEndOnOnePageGiveOneRecordInASpiderAndOneEachInAList(t *testing.T) {
	w := newWorld(t)
	refs, site := []string{"/old", "/older", "/new"}, pages{"/old": redirected("/new"), "/older": redirected("/new")}
	crawl, fetch := w.create(spider(refs...)), w.create(list(refs...))

	assert.EqualValues(t, 2, crawl.run(site).Tally.For(outcome.SameFinalURL))
	assert.Equal(t, []string{"/new"}, crawl.records())
	assert.Equal(t, crawl.explain("/old").PageID, crawl.explain("/new").PageID)
	fetch.run(site)
	assert.Equal(t, []string{"/new", "/new", "/new"}, fetch.records())
}

func TestAPageReachedByARedirectIsNotFetchedAgainWhenLinked(t *testing.T) {
	j := newWorld(t).create(spider("/"))
	batch := j.next()
	j.commit(batch, pages{"/": redirected("/home", "/home")})
	j.ended()
	assert.Equal(t, outcome.Stored, j.explain("/home").State)
	recorded, err := j.worker.Recorded(t.Context(), batch.Plan, at("/home"))
	require.NoError(t, err)
	assert.True(t, recorded)
}

func TestAPlainLinkAdmitsWhatANofollowLinkDidNot(t *testing.T) {
	j := newWorld(t).create(spider("/"))
	j.run(pages{"/": withNoFollow(stored("/a"), "/later", "/never"), "/a": stored("/later")})
	assert.Equal(t, []string{"/", "/a", "/later"}, j.records())
	assert.Equal(t, outcome.NoFollow, j.explain("/never").Reason)
}

func TestANofollowLinkIsNoShortcutUnderMaxDepth(t *testing.T) {
	spec := spider("/")
	spec.Config.Spider.MaxDepth = new(2)
	j := newWorld(t).create(spec)
	row := j.run(pages{"/": withNoFollow(stored("/a"), "/new"), "/a": stored("/old"), "/old": redirected("/new", "/deep")})
	assert.Equal(t, []string{"/", "/a", "/new"}, j.records())
	assert.Equal(t, outcome.StopMaxDepth, row.StopReason)
}

func TestASeedsLandingJoinsTheScopeEvenForLinksAlreadyRefused(t *testing.T) {
	spec := spider("/", "https://moved.test/")
	spec.Config.Spider.SeedURLs[1] = "https://MOVED.test" // as a user may write it
	j := newWorld(t).create(spec)
	batch := j.next()
	require.NoError(t, j.worker.Commit(t.Context(), batch, pages{"/": stored("https://new.test/early", "https://far.test/")}.report(batch.Tasks[0])))
	assert.Equal(t, outcome.OffSite, j.explain("https://new.test/early").Reason)
	j.commit(batch, pages{"https://moved.test/": redirected("https://new.test/")})
	j.run(pages{"https://new.test/early": stored("https://new.test/late")})
	assert.Equal(t, []string{"/", "https://new.test/", "https://new.test/early", "https://new.test/late"}, j.records())
}

func TestSitemapsYieldPagesAndAreNotCountedAsPages(t *testing.T) {
	j := newWorld(t).create(spider("/"))
	home, sitemap := stored(), stored("/listed")
	home.Found = []ledger.Link{{Kind: ledger.KindSitemap, URL: at("https://cdn.test/map.xml")}, {Kind: ledger.KindSitemap, URL: at("/gone.xml")}}
	sitemap.State, sitemap.Reason, sitemap.Items = outcome.Skipped, outcome.ReadAsSitemap, nil
	row := j.run(pages{"/": home, "https://cdn.test/map.xml": sitemap, "/gone.xml": failed(404)})
	assert.Equal(t, outcome.Tally{{State: outcome.Stored, Reason: outcome.Fetched, N: 2}}, row.Tally)
	assert.True(t, row.Incomplete, "a sitemap could not be read")
}

func TestASeedThatIsABrokenSitemapLeavesTheJobIncomplete(t *testing.T) {
	broken := stored("/listed")
	broken.State, broken.Reason, broken.Items = outcome.Failed, outcome.BadSitemap, nil
	j := newWorld(t).create(spider("/map.xml.gz"))
	row := j.run(pages{"/map.xml.gz": broken})
	assert.Equal(t, []string{"/listed"}, j.records())
	assert.True(t, row.Incomplete)
}

func TestWhatPostgresRefusesInTextDoesNotStopACommit(t *testing.T) {
	const untidy = "a\x00b\xff"
	page := stored()
	page.Items[0].Title, page.Items[0].Content, page.Response.ContentType, page.Warning = untidy, untidy, untidy, untidy
	page.TooLong = []string{site + "/" + untidy, site + "/" + untidy}
	j := newWorld(t).create(spider("/"))
	assert.EqualValues(t, 1, j.run(pages{"/": page}).Tally.For(outcome.URLTooLong))
	assert.Equal(t, []string{"ab\uFFFD"}, query[string](j.world, `SELECT title FROM versions`))
}

func TestASmallBudgetGoesWhereTheStrategySays(t *testing.T) {
	w := newWorld(t)
	for strategy, want := range map[string]string{config.BreadthFirst: "/a", config.BestFirst: "/prices"} {
		spec := spider("/")
		spec.Config.MaxPages, spec.Config.Spider.Strategy, spec.Config.Spider.Query = 2, strategy, "price"
		j := w.create(spec)
		j.run(pages{"/": stored("/a", "/prices", "/b")})
		assert.Equal(t, []string{"/", want}, j.records())
	}
}
