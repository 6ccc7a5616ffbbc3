package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func TestAnOutageCostsEachURLOneAttempt(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		var served atomic.Int32
		o := serve(t, site{"/robots.txt": status(http.StatusNotFound), "*": func(w http.ResponseWriter, r *http.Request) {
			if served.Add(1) <= 14 {
				status(http.StatusServiceUnavailable)(w, r)
			} else {
				page("Page")(w, r)
			}
		}})
		r := s.crawl(t, &newJob{Urls: numbered(o.url+"/p", 30), GlobalConfig: limits(4, 1)})
		assert.Len(t, r.records, 30, "%v", r.fates(o))
	})
}

func TestASpiderThatCouldNotReadAPageIsIncomplete(t *testing.T) {
	incomplete := func(want bool, code int) siteCase {
		return siteCase{
			site: site{"/": page("Home", "/bad"), "/bad": status(code)}, titles: []string{"Home"},
			check: func(t *testing.T, _ *origin, r result) { assert.Equal(t, want, r.Incomplete) },
		}
	}
	crawlSites(t, map[string]siteCase{"503": incomplete(true, 503), "but not for a dead link": incomplete(false, 404)})
}

func TestARedirectThatMustWaitHoldsUpNothingWhereItCameFrom(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		target := serve(t, site{"/robots.txt": text("User-agent: *", "Crawl-delay: 600"), "*": page("Far")})
		source := serve(t, site{"/robots.txt": status(http.StatusNotFound), "/direct": page("Direct"), "*": redirect(target.url + "/far")})
		id := s.start(t, &newJob{Urls: append(numbered(source.url+"/r", 60), source.url+"/direct")})
		s.watch(t, id, hasStored(1))
		s.cancel(t, id)
		assert.Equal(t, []string{"Direct"}, s.finish(t, id).titles())
		assert.Len(t, source.got("/r59"), 1, "a task that waited began again")
	})
}

func TestARedirectGoesOnFromWhereItWaited(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{"/robots.txt": text("User-agent: *", "Crawl-delay: 5"), "/old": redirect("/new"), "/new": page("New")})
		r := s.crawl(t, &newJob{Urls: []string{o.url + "/old"}})
		assert.Equal(t, []string{o.url + "/new"}, each(r.records, (*trawlv1.Page).GetFinalUrl))
		assert.Equal(t, []string{"/robots.txt", "/old", "/new"}, targets(o.got("/")))
	})
}

func TestOneJobsCrawlDelayDoesNotOutliveIt(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{"/robots.txt": text("User-agent: *", "Crawl-delay: 86400"), "/": page("Home")})
		r := s.crawl(t, &newJob{Urls: []string{o.url}})
		assert.Contains(t, r.GetErrorMessage(), "Crawl-delay")
		r = s.crawl(t, &newJob{Urls: []string{o.url}, GlobalConfig: `{"respect_robots": false}`})
		assert.Equal(t, []string{"Home"}, r.titles())
	})
}

func TestAJobOnARestingHostSaysWhyItWaits(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{"/": with("Retry-After", "1800", status(http.StatusTooManyRequests))})
		id := s.start(t, &newJob{Urls: []string{o.url}})
		s.watch(t, id, func(*trawlv1.Job) bool { return s.why(t, id, o.url).Attempts > 0 })
		assert.Contains(t, s.why(t, id, o.url).GetDetail(), "it sent Retry-After")
		s.cancel(t, id)
	})
}

func TestSitemapsAreBoundedAndFoundWithoutObeyingRobots(t *testing.T) {
	endless := func(w http.ResponseWriter, r *http.Request) {
		var index strings.Builder
		for i := range 50 {
			fmt.Fprintf(&index, "<sitemap><loc>{origin}%s-%d</loc></sitemap>", r.URL.Path, i)
		}
		body("text/xml", "<sitemapindex>"+index.String()+"</sitemapindex>")(w, r)
	}
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{"/robots.txt": text("Sitemap: {origin}/map"), "/sitemap.xml": status(404), "/": page("Home"), "*": endless})
		r := s.crawl(t, &newJob{
			SeedUrls: []string{o.url}, MaxPages: new(int64(50)),
			GlobalConfig: `{"respect_robots": false, "rate_limit": {"requests_per_second": 0}}`,
		})
		assert.Len(t, o.got("/map"), 98)
		assert.True(t, r.Incomplete)
	})
}
