package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/frontier/internal/ledger"
	"github.com/trawl/trawl/shared/outcome"
)

func forbidden() ledger.Result {
	return ledger.Result{State: outcome.Skipped, Reason: outcome.RobotsDisallowed, Detail: "robots.txt forbids it"}
}

func TestASeedThatIsThereAndCannotBeReadLeavesASpiderIncomplete(t *testing.T) {
	w := newWorld(t)
	for reason, incomplete := range map[outcome.Reason]bool{
		outcome.TooLarge: true, outcome.BadEncoding: true, outcome.TLSError: true, outcome.HTTPStatus(403): true,
		outcome.HTTPStatus(404): false, outcome.HTTPStatus(410): false,
	} {
		p := pages{"/": stored("/map.xml"), "/map.xml": {State: outcome.Failed, Reason: reason, Requests: 1}}
		assert.False(t, w.crawl(spider("/"), p).row().Incomplete, "%s, of a linked page", reason)
		assert.Equal(t, incomplete, w.crawl(spider("/", "/map.xml"), p).row().Incomplete, "%s, of a seed", reason)
	}
}

func TestTheLogSaysWhyAJobThatRanOutOfURLsIsIncomplete(t *testing.T) {
	const because = "Pages may be missing, because "
	t.Run("a page of the last run is forbidden", func(t *testing.T) {
		w := newWorld(t)
		w.crawl(spider("/"), pages{"/": stored("/hub")})
		j := w.crawl(spider("/"), pages{"/": stored("/hub"), "/hub": forbidden()})
		assert.Equal(t, []string{because + "an earlier run read " + site + "/hub and this one could not: robots.txt forbids it"}, j.warnings())
	})
	t.Run("a list's page is forbidden", func(t *testing.T) {
		j := newWorld(t).crawl(listToDetail(), pages{"/list": lists("/2", "/a"), "/2": forbidden()})
		assert.Equal(t, []string{because + site + "/2 was skipped: robots.txt forbids it"}, j.warnings())
	})
	t.Run("a list is cut, and its worker has given its warning before", func(t *testing.T) {
		cut := lists("", "/a")
		cut.Cut = true
		j := newWorld(t).crawl(listToDetail(), pages{"/list": cut})
		assert.Equal(t, []string{because + "the list at " + site + "/list was not read in full"}, j.warnings())
	})
	t.Run("the limit leaves only a sitemap unread", func(t *testing.T) {
		spec, home := spider("/"), stored()
		spec.Config.MaxPages, home.Found = 1, []ledger.Link{{Kind: ledger.KindSitemap, URL: at("/map.xml")}}
		j := newWorld(t).crawl(spec, pages{"/": home})
		assert.Equal(t, []string{because + site + "/map.xml was not read: the job reached its page limit of 1 first"}, j.warnings())
	})
}
