package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func TestASpiderStoresEveryPageOnceWithItsDepthAndParent(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, tree(120))
		r := s.crawl(t, spider(o.url))
		assert.ElementsMatch(t, titlesOf(120), r.titles())
		assert.Len(t, o.got("/p"), 120)
		assert.Equal(t, []any{"completed", "exhausted", false}, []any{r.status(), r.GetStopReason(), r.Incomplete})
		leaf := s.why(t, r.Id, o.url+"/p12")
		assert.Equal(t, []any{int32(3), o.url + "/p3"}, []any{leaf.Depth, leaf.GetParentUrl()})
	})
}

func TestMaxPagesIsExactAndDeadLinksDoNotCount(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		pages := hub(80)
		for _, path := range numbered("/p", 6) {
			delete(pages, path)
		}
		o := serve(t, pages)
		r := s.crawl(t, &newJob{SeedUrls: []string{o.url}, MaxPages: new(int64(23)), GlobalConfig: limits(0, 16)})
		assert.Len(t, r.records, 23)
		assert.Len(t, o.got("/p"), 22+6)
		assert.Equal(t, []any{"completed", "max_pages", true}, []any{r.status(), r.GetStopReason(), r.Incomplete})
	})
}

func TestMaxDepthGoesByTheShortestPathEvenIfThatIsSlow(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		g := newGate()
		o := serve(t, site{
			"/":      page("Home", "/short", "/long1"),
			"/short": g.before(page("Short", "/meet")),
			"/long1": page("Long 1", "/long2"), "/long2": page("Long 2", "/meet"),
			"/meet": page("Meet", "/edge"), "/edge": page("Edge", "/beyond"),
		})
		id := s.start(t, &newJob{SeedUrls: []string{o.url}, MaxDepth: new(int32(3))})
		s.watch(t, id, func(job *trawlv1.Job) bool { return job.Counts.Refused == 1 }) // by the long path, /edge is too deep
		g.open()

		r := s.finish(t, id)
		assert.ElementsMatch(t, []string{"Home", "Short", "Long 1", "Long 2", "Meet", "Edge"}, r.titles())
		assert.Equal(t, "refused max_depth", r.fates(o)["/beyond"])
		assert.Equal(t, "max_depth", r.GetStopReason())
		assert.EqualValues(t, 2, s.why(t, id, o.url+"/meet").Depth)
	})
}

func TestScopeKeepsLinksOutAndNamesTheRule(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		friend, stranger := serve(t, site{"*": page("Friend")}), serve(t, hub(0))
		o := serve(t, site{
			"/docs/start": page("Start", "/docs/api/a", "/docs/api/a?print=1", "/docs/news", "/api/b", friend.url+"/api/c", stranger.url+"/api/d"),
			"/docs/api/a": page("A"),
		})
		r := s.crawl(t, &newJob{
			SeedUrls: []string{o.url + "/docs/start"}, Subtree: true, AllowedHosts: []string{friend.host()},
			Include: []string{"*/api/*"}, Exclude: []string{"*print=*"}, Sitemaps: new(false),
		})
		assert.Equal(t, map[string]string{
			"/docs/start": "stored fetched", "/docs/api/a": "stored fetched", "/docs/api/a?print=1": "refused excluded",
			"/docs/news": "refused not_included", "/api/b": "refused outside_subtree",
		}, r.fates(o))
		assert.Equal(t, []string{"/robots.txt", "/docs/start", "/docs/api/a"}, targets(o.got("/")))
		assert.Equal(t, "stored fetched", r.fates(friend)["/api/c"])
		assert.Equal(t, "refused off_site", r.fates(stranger)["/api/d"])
		assert.Empty(t, stranger.got("/"))
	})
}

func TestStrategiesSetTheOrder(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		for strategy, want := range map[string]struct {
			query string
			order []string
		}{
			"breadth_first": {order: []string{"/a", "/b", "/c", "/a/1", "/c/ferry"}},
			"depth_first":   {order: []string{"/a", "/a/1", "/b", "/c", "/c/ferry"}},
			"best_first":    {query: "Ferry", order: []string{"/c", "/c/ferry", "/a", "/b", "/a/1"}},
		} {
			o := serve(t, site{
				"/":  html(document("Home", "/a", "/b") + `<a href=/c>By ferry</a>`),
				"/a": page("A", "/a/1"), "/c": page("C", "/c/ferry"), "*": page("Leaf"),
			})
			s.crawl(t, &newJob{SeedUrls: []string{o.url}, Strategy: strategy, Query: want.query, Sitemaps: new(false), GlobalConfig: limits(0, 1)})
			assert.Equal(t, append([]string{"/robots.txt", "/"}, want.order...), targets(o.got("/")), strategy)
		}
	})
}

func TestAJobWhoseOnlySeedIsDeadFailsAndSaysWhy(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		missing, dead, live := serve(t, site{}), serveNothing(t), serve(t, hub(0))
		for seed, reason := range map[string]string{missing.url: "http_404", dead.url: "connection_error"} {
			r := s.crawl(t, spider(seed))
			assert.Equal(t, "failed", r.status())
			assert.Contains(t, r.GetErrorMessage(), seed)
			assert.Contains(t, r.GetErrorMessage(), reason)
		}
		assert.Equal(t, "completed", s.crawl(t, spider(missing.url, live.url)).status())
	})
}
