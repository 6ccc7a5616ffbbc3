package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRedirects(t *testing.T) {
	crawlSites(t, map[string]siteCase{
		"links start from the final URL": {
			site:   site{"/": redirect("no/hjem"), "/no/hjem": page("Hjem", "ruter"), "/no/ruter": page("Ruter")},
			titles: []string{"Hjem", "Ruter"},
			check: func(t *testing.T, o *origin, r result) {
				assert.Equal(t, []string{o.url + "/", o.url + "/no/hjem"}, []string{r.records[0].Url, r.records[0].FinalUrl})
			},
		},
		"a loop is not retried": {
			site:   site{"/": page("Home", "/loop1"), "/loop1": redirect("/loop2"), "/loop2": redirect("/loop1")},
			titles: []string{"Home"}, fates: map[string]string{"/loop1": "failed redirect_loop"}, check: requested("/loop", 4),
		},
		"an endless chain ends": {
			site: site{
				"/": page("Home", "/on"), "/robots.txt": text(""), "/sitemap.xml": status(404),
				"*": func(w http.ResponseWriter, r *http.Request) { redirect(r.RequestURI+"n")(w, r) },
			},
			titles: []string{"Home"}, fates: map[string]string{"/on": "failed too_many_redirects"}, check: requested("/on", 11),
		},
		"back to itself with a cookie": {
			site:   site{"/": needsCookie("consent=yes", page("Home"), with("Set-Cookie", "consent=yes", redirect("/")))},
			titles: []string{"Home"},
		},
		"many URLs to one page": {
			site:   site{"/": page("Home", "/2019", "/2020", "/now"), "/2019": redirect("/2020"), "/2020": redirect("/now"), "/now": page("Now")},
			titles: []string{"Home", "Now"},
			check:  func(t *testing.T, _ *origin, r result) { assert.EqualValues(t, 2, r.Counts.Duplicate) },
		},
		"a Location that is not escaped": {
			site:   site{"/": redirect("/blå båt"), "/bl%C3%A5%20b%C3%A5t": page("Boat")},
			titles: []string{"Boat"},
		},
		"no Location": {
			site:   site{"/": page("Home", "/lost"), "/lost": status(http.StatusMovedPermanently)},
			titles: []string{"Home"}, fates: map[string]string{"/lost": "failed bad_redirect"},
		},
		"a meta refresh": {
			site:   site{"/": html(`<meta http-equiv=refresh content='1;url="/now"'>` + document("Wait")), "/now": page("Now")},
			titles: []string{"Now"},
		},
		"a slow refresh is a page with a link": {
			site:   site{"/": with("Refresh", "30; url=/now", page("Notice")), "/now": page("Now")},
			titles: []string{"Notice", "Now"},
		},
		"into what robots.txt forbids": {
			site:   site{"/robots.txt": disallow("/crew"), "/": page("Home", "/door"), "/door": redirect("/crew")},
			titles: []string{"Home"}, fates: map[string]string{"/door": "skipped robots_disallowed"}, never: []string{"/crew"},
		},
	})
}

func TestASeedMayRedirectToAnotherHostButALinkMayNot(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		stranger := serve(t, hub(0))
		moved := serve(t, site{"/": page("Home", "/a", "/out"), "/a": page("A"), "/out": redirect(stranger.url)})
		old := serve(t, site{"/": redirect(moved.url)})

		r := s.crawl(t, spider(old.url))
		assert.ElementsMatch(t, []string{"Home", "A"}, r.titles())
		assert.Equal(t, "skipped off_site", r.fates(moved)["/out"])
		assert.Empty(t, stranger.got("/"))
	})
}

func TestRedirectsCanBeLeftUnfollowed(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{"/": page("Home", "/old"), "/old": redirect("/new"), "/new": page("New")})
		r := s.crawl(t, &newJob{SeedUrls: []string{o.url}, FollowRedirects: new(false)})
		assert.Equal(t, map[string]string{"/": "stored fetched", "/old": "skipped redirect_not_followed"}, r.fates(o))
		assert.Empty(t, o.got("/new"))
	})
}
