package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func disallow(path string) http.HandlerFunc { return text("User-agent: *", "Disallow: "+path) }

func TestRobotsTxt(t *testing.T) {
	guarded := func(robots http.HandlerFunc) site {
		return site{"/robots.txt": robots, "/rules": disallow("/crew"), "/": page("Home", "/crew", "/deck"), "/crew": page("Crew"), "/deck": page("Deck")}
	}
	forbids := func(robots http.HandlerFunc) siteCase {
		return siteCase{
			site: guarded(robots), titles: []string{"Home", "Deck"},
			fates: map[string]string{"/crew": "skipped robots_disallowed"}, never: []string{"/crew"},
		}
	}
	allows := func(robots http.HandlerFunc) siteCase {
		return siteCase{site: guarded(robots), titles: []string{"Home", "Crew", "Deck"}}
	}
	delayed := hub(3)
	delayed["/robots.txt"] = text("User-agent: *", "Crawl-delay: 0.8")

	crawlSites(t, map[string]siteCase{
		"the longest rule wins":   forbids(text("User-agent: *", "Allow: /c", "Disallow: /cr", "Disallow: /d", "Allow: /de")),
		"Allow wins a tie":        allows(text("User-agent: *", "Disallow: /crew", "Allow: /crew")),
		"wildcards":               forbids(text("User-agent: *", "Disallow: /*ew$", "Disallow: /dec$")),
		"Trawl's own group":       forbids(text("User-agent: *", "Disallow: /", "", "User-agent: Trawl", "Disallow: /crew")),
		"typed by hand":           forbids(text("\ufeffuser-AGENT :*\r", "disallow :/crew#keep out\r")),
		"lines that are nonsense": forbids(text("Disallow: /deck", "User-agent: *", "Crawl-delay: a while", "ahoy", "Disallow: /crew")),
		"behind a redirect":       forbids(redirect("/rules")),
		"a 500 at first":          forbids(inTurn(status(500), disallow("/crew"))),
		"a 401":                   allows(status(401)),
		"a page in its place":     allows(page("Welcome")),
		"accents": {
			site:   site{"/robots.txt": disallow("/île"), "/": page("Home", "/%C3%AEle")},
			titles: []string{"Home"}, never: []string{"/%C3"},
		},
		"a 503 for good": {
			site:  site{"/robots.txt": status(503), "/": page("Home")},
			fates: map[string]string{"/": "failed robots_unreachable"}, check: requested("/", 3),
		},
		"Crawl-delay outranks the job's rate": {
			site: delayed, titles: titlesOf(3),
			check: func(t *testing.T, o *origin, _ result) { assertPace(t, o.got("/")[1:], 800*time.Millisecond) },
		},
		"ignored when the job says so": {
			site:   guarded(disallow("/")),
			config: `{"respect_robots": false, "rate_limit": {"requests_per_second": 0}}`,
			titles: []string{"Home", "Crew", "Deck"},
		},
		"read once, by a crawler that names itself": {
			site: tree(12), titles: titlesOf(12),
			check: func(t *testing.T, o *origin, _ result) {
				assert.Len(t, o.got("/robots.txt"), 1)
				for _, r := range o.got("/") {
					assert.Regexp(t, `^trawl/\S+$`, r.header.Get("User-Agent"))
				}
			},
		},
	})
}

func TestARobotsTxtThatIsCutIsWarnedOf(t *testing.T) {
	c := newCLI(t)
	const limit, rules = 500 << 10, "User-agent: *\nDisallow: /crew\n#"
	for size, warnings := range map[int]int{limit: 0, limit + 1: 1} {
		o := serve(t, site{
			"/robots.txt": body("text/plain", rules+strings.Repeat("-", size-len(rules))), "/": page("Home", "/crew"),
		})
		said := c.run(0, "crawl", o.url, "--rps", "0").stderr.String()
		assert.Equal(t, warnings, strings.Count(said, "robots.txt is larger than 500 KiB"), said)
		assert.Contains(t, said, "robots_disallowed")
	}
}
