package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAutoUsesTheBrowserOnlyForAShell(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{"/": page("Home", "/app"), "/app": shell("App")})
		r := s.crawl(t, &newJob{SeedUrls: []string{o.url}, Method: "auto"})
		assert.Equal(t, []string{"Home", "App"}, r.titles())
		assert.Equal(t, map[string]string{"/": "stored fetched", "/app": "stored rendered"}, r.fates(o))
		assert.Equal(t, []string{"/app"}, targets(navigations(o.got("/"))))
	})
}

func TestTheNextJobStartsAtTheTierThatAHostNeeded(t *testing.T) {
	t.Parallel()
	s, pages := sharedSplit(t), shells(4)
	pages["/later"] = shell("Later")
	o := serve(t, pages)
	assert.ElementsMatch(t, titlesOf(4), s.crawl(t, &newJob{SeedUrls: []string{o.url}, Method: "auto"}).titles())

	assert.Equal(t, []string{"Later"}, s.crawl(t, byAuto(o.url+"/later")).titles())
	assert.Equal(t, navigations(o.got("/later")), o.got("/later"), "plain HTTP was tried again")
}

func TestASitesRulesAreNoReasonToEscalate(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		site  site
		fate  string
		waits []time.Duration
	}{
		"robots.txt": {site: site{"/robots.txt": disallow("/a"), "/a": shell("A")}, fate: "skipped robots_disallowed"},
		"a 429 that passes": {
			site{"/a": inTurn(with("Retry-After", "1", status(429)), page("A"))}, "stored fetched", []time.Duration{time.Second},
		},
		"a 503 that lasts": {
			site{"/a": with("Retry-After", "1", status(503))}, "failed http_503", []time.Duration{time.Second, time.Second},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := serve(t, c.site)
			assert.Equal(t, c.fate, sharedEmbedded(t).crawl(t, byAuto(o.url+"/a")).fates(o)["/a"])
			assert.Empty(t, navigations(o.got("/")))
			if c.waits == nil {
				assert.Empty(t, o.got("/a"))
			} else {
				assertWaited(t, o.got("/a"), c.waits...)
			}
		})
	}
}

// challenge is a bot check that no browser passes.
func challenge(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	w.Header().Set("Cf-Mitigated", "challenge")
	w.WriteHeader(http.StatusForbidden)
	_, _ = fmt.Fprint(w, `<!doctype html><title>Just a moment...</title><p>Verify you are human.</p>`)
}

func TestAChallengeGoesToTheProviderOnlyWithAKeyAndLeave(t *testing.T) {
	t.Parallel()
	const key = "key-of-the-operator"
	provider := serve(t, site{"*": func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("api_key") != key && r.Header.Get("Authorization") != "Bearer "+key {
			status(http.StatusUnauthorized)(w, r)
			return
		}
		w.Header().Set("Spb-Initial-Status-Code", "200")
		page("Behind "+r.URL.Query().Get("url"))(w, r)
	}})
	keyed := own(t, withFleet(split(1), "SCRAPINGBEE_API_KEY="+key, "SCRAPINGBEE_BASE_URL="+provider.url))

	// The jobs run side by side, since each gives the challenge some time to pass.
	submit := func(s *stack, allowed bool) (*origin, string) {
		o := serve(t, site{"/a": challenge})
		return o, s.submitSeedJob(t, `{"seed_url": %q, "config": {"method": "auto", "allow_provider": %t, "spider": {"sitemaps": false}, %s}}`,
			o.url+"/a", allowed, noRateLimit).createdID(t)
	}
	passed, passedJob := submit(keyed, true)
	unallowed, unallowedJob := submit(keyed, false)
	keyless, keylessJob := submit(sharedEmbedded(t), true)

	r := keyed.finish(t, passedJob)
	assert.Equal(t, []string{"Behind " + passed.url + "/a"}, r.titles())
	assert.Equal(t, "stored by_provider", r.fates(passed)["/a"])
	assert.NotEmpty(t, navigations(passed.got("/a")), "the browser comes before the provider")
	assert.NotContains(t, keyed.get(t, "/api/v1/jobs/"+passedJob+"/logs").body+keyed.newestFleet().String(), key)
	assert.Equal(t, "failed challenged", keyed.finish(t, unallowedJob).fates(unallowed)["/a"])
	assert.Equal(t, "failed challenged", sharedEmbedded(t).finish(t, keylessJob).fates(keyless)["/a"])
	assert.Len(t, provider.got("/"), 1)
}

func TestWithoutABrowserOnlyBrowserJobsFail(t *testing.T) {
	c, o := newCLI(t), serve(t, site{"/": page("Home", "/app"), "/app": shell("App")})
	c.env = []string{"BROWSER_PATH=" + filepath.Join(c.dir, "absent")}
	c.up() // It keeps the folder's servers running between commands.

	failed := c.run(1, "crawl", "--method", "browser", "--rps", "0", o.url)
	assert.Contains(t, failed.stderr.String(), "trawl install-browser")
	assert.NotContains(t, targets(o.got("/")), "/")

	plain := c.run(0, "crawl", "--rps", "0", o.url)
	assert.Equal(t, []string{"Home", "Loading"}, titlesIn(t, plain.stdout.String()))
	_, summary, found := strings.Cut(plain.stderr.String(), "2 records stored")
	require.True(t, found)
	assert.Regexp(t, `(?s)script.*--method (auto|browser)`, summary, "an http job says that it met shells")
}
