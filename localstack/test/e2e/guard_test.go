package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAWebPageCannotDriveTheAPI(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, hub(0))
		job := fmt.Sprintf(`{"seed_urls": ["%s/from-a-page"]}`, o.url)
		for _, path := range []string{"/api/v1/jobs", "/trawl.v1.JobService/CreateJob"} {
			for _, header := range [][]string{{"Host", "elsewhere.test"}, {"Origin", "http://elsewhere.test"}, {"Origin", o.url}, {"Origin", "null"}} {
				s.send(t, http.MethodPost, path, job, header...).is(t, 403, map[string]any{"error.code": "FORBIDDEN"})
			}
		}
		jobs := s.send(t, http.MethodGet, "/api/v1/jobs?limit=1000", "", "Origin", s.url)
		assert.Equal(t, http.StatusOK, jobs.status)
		assert.NotContains(t, jobs.body, "from-a-page")
	})
}

func TestAnAddressOutsideAllowNetIsNeverRequested(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		inner := serveForbidden(t, hub(0))
		o := serve(t, site{"/": page("Home"), "/door": redirect(inner.url), "/refresh": with("Refresh", "0; url="+inner.url, page("Wait"))})
		r := s.crawl(t, &newJob{Urls: []string{o.url, inner.url, o.url + "/door", o.url + "/refresh"}})
		const blocked = "failed address_blocked"
		assert.Equal(t, []string{"stored fetched", blocked, blocked, blocked}, each(r.outcomes, fate))
		assert.Contains(t, r.outcomes[1].GetDetail(), "--allow-net")
		assert.Empty(t, inner.got("/"))
	})
}

func TestOnlyALocalCrawlReachesThePrivateHostThatItNames(t *testing.T) {
	c := newCLI(t)
	unnamed := serveForbidden(t, hub(0))
	named := serve(t, site{"/": page("Home", "/door"), "/door": redirect(unnamed.url)})
	_, server := c.up()

	assert.Equal(t, "failed address_blocked", server.crawl(t, spider(named.url)).fates(named)["/"])
	assert.Contains(t, run(t, 1, "crawl", "--server", server.url, named.url).stderr.String(), "--allow-net")
	assert.Empty(t, named.got("/"))

	local := c.run(0, "crawl", "--rps", "0", "--allow-host", unnamed.host(), named.url)
	assert.Equal(t, []string{"Home"}, titlesIn(t, local.stdout.String()))
	assert.Contains(t, local.stderr.String(), "address_blocked")
	assert.Empty(t, unnamed.got("/"))
}
