package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func withToken(token string, urls ...string) *newJob {
	return &newJob{Urls: urls, GlobalConfig: fmt.Sprintf(`{"rate_limit": {"requests_per_second": 0}, "authentication": {"type": "bearer", "token": %q}}`, token)}
}

func TestACredentialsRetryAfterBindsOnlyTheJobsThatHaveIt(t *testing.T) {
	t.Parallel()
	s := sharedKeyed(t)
	for _, code := range []int{http.StatusTooManyRequests, http.StatusServiceUnavailable} {
		o := serve(t, site{"/spent": with("Retry-After", "86400", status(code)), "/a": page("A")})
		spender, other := s.newTenant(t), s.newTenant(t)
		spender.crawl(t, withToken("the-first-key", o.url+"/spent"))

		assert.Equal(t, "failed host_unavailable", spender.crawl(t, withToken("the-first-key", o.url+"/a")).fates(o)["/a"])
		assert.Empty(t, o.got("/a"))
		assert.Len(t, spender.crawl(t, withToken("the-second-key", o.url+"/a")).records, 1)
		assert.Len(t, other.crawl(t, withToken("the-third-key", o.url+"/a")).records, 1)

		assert.Empty(t, other.get(t, "/api/v1/rests?host="+o.host()).at("data.items"))
		other.send(t, "DELETE", "/api/v1/rests/"+o.host(), "").is(t, 404, nil)
		spender.get(t, "/api/v1/rests").is(t, 200, map[string]any{"data.items.0.host": o.host(), "data.items.0.binds": "credential"})
		spender.send(t, "DELETE", "/api/v1/rests/"+o.host(), "").is(t, 200, nil)
		assert.Len(t, spender.crawl(t, withToken("the-first-key", o.url+"/a")).records, 1)
	}
}

func TestAnAnonymousRetryAfterBindsEveryTenantUntilItsEarnerLiftsIt(t *testing.T) {
	t.Parallel()
	s := sharedKeyed(t)
	o := serve(t, site{"/busy": inTurn(with("Retry-After", "1800", status(429)), page("Free")), "/a": page("A")})
	earner, other := s.newTenant(t), s.newTenant(t)
	first := earner.start(t, &newJob{Urls: []string{o.url + "/busy"}})
	assert.Regexp(t, o.host()+` until \d\d:\d\d:\d\d UTC: it sent Retry-After`, earner.watch(t, first, waitsFor("host")).GetWaiting())
	assert.Empty(t, other.get(t, "/api/v1/rests").at("data.items"), "what another tenant crawls is its own affair")

	second := other.start(t, withToken("the-first-key", o.url+"/a"))
	assert.Contains(t, other.watch(t, second, waitsFor("host")).GetWaiting(), "Retry-After")
	other.get(t, "/api/v1/rests").is(t, 200, map[string]any{"data.items.0.binds": "everyone"})
	other.send(t, "DELETE", "/api/v1/rests/"+o.host(), "").is(t, 403, nil)
	assert.Empty(t, o.got("/a"))

	earner.send(t, "DELETE", "/api/v1/rests/"+o.host(), "").is(t, 200, map[string]any{"data.lifted.0.host": o.host()})
	assert.Equal(t, []string{"Free"}, earner.finish(t, first).titles())
	assert.Equal(t, []string{"A"}, other.finish(t, second).titles())
}

func TestTheCommandLineShowsAndLiftsARest(t *testing.T) {
	c := newCLI(t)
	o := serve(t, site{"/": inTurn(with("Retry-After", "86400", status(429)), page("Home"))})
	c.run(1, "crawl", o.url)
	assert.Contains(t, c.run(1, "crawl", o.url).stderr.String(), "trawl rests")
	assert.Regexp(t, o.host()+` .* everyone +it sent Retry-After`, c.run(0, "rests", "list").stdout.String())
	c.run(2, "rests", "lift", "not a host")
	c.run(0, "rests", "lift", o.url+"/any/page")
	c.run(0, "crawl", o.url)
}

// startSlowJob starts a job of one request in 1,000 s, and returns once it waits for its second.
func (a api) startSlowJob(t testing.TB, o *origin) (id string) {
	id = a.start(t, &newJob{Urls: numbered(o.url+"/slow", 3), GlobalConfig: limits(0.001, 1)})
	require.Contains(t, a.watch(t, id, waitsFor("rate")).GetWaiting(), "one request in 16m40s")
	return id
}

func TestASlowJobHoldsBackItsTenantsOthersOnlyWhileItRuns(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		for _, stop := range []string{"cancel", "pause"} {
			o := serve(t, hub(3))
			slow := s.startSlowJob(t, o)
			next := s.start(t, &newJob{Urls: numbered(o.url+"/p", 3)})
			assert.Contains(t, s.watch(t, next, waitsFor("rate")).GetWaiting(), "another job")
			s.post(t, "/api/v1/jobs/"+slow+"/"+stop, "{}").is(t, 200, nil)
			assert.Len(t, s.finish(t, next).records, 3, stop)
			if stop == "pause" {
				s.cancel(t, slow)
			}
		}
	})
}

func TestASlowJobStarvesNoOtherTenant(t *testing.T) {
	t.Parallel()
	s := sharedKeyed(t)
	o, slow, other := serve(t, hub(3)), s.newTenant(t), s.newTenant(t)
	id := slow.startSlowJob(t, o)
	assert.Len(t, other.crawl(t, &newJob{Urls: numbered(o.url+"/p", 3)}).records, 3)
	assert.NotContains(t, strings.Join(targets(o.got("/")), " "), "/slow", "the slow job keeps its own rate")
	slow.cancel(t, id)
}
