package e2e

import (
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheDefaultRateIsTwoRequestsASecondRedirectsIncluded(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{"/": page("Home", "/a"), "/a": redirect("/b"), "/b": redirect("/c"), "/c": redirect("/d"), "/d": page("D")})
		r := s.crawl(t, &newJob{SeedUrls: []string{o.url}, GlobalConfig: "{}"})
		assert.ElementsMatch(t, []string{"Home", "D"}, r.titles())
		assertPace(t, o.got("/"), 500*time.Millisecond)
	})
}

func TestJobsAndFunctionsShareAHostsLimits(t *testing.T) {
	t.Parallel()
	for name, get := range map[string]func(testing.TB) *stack{
		"embedded":        sharedEmbedded,
		"three functions": func(t testing.TB) *stack { return own(t, split(3)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := get(t)
			quick, sluggish := serve(t, tree(25)), serve(t, site{"*": slow(200*time.Millisecond, page("Slow", numbered("/p", 12)...))})
			var jobs []string
			for range 2 {
				jobs = append(jobs,
					s.start(t, &newJob{SeedUrls: []string{quick.url}, GlobalConfig: limits(10, 5)}),
					s.start(t, &newJob{SeedUrls: []string{sluggish.url}, GlobalConfig: limits(0, 2)}))
			}
			for _, id := range jobs {
				assert.Zero(t, s.finish(t, id).Counts.Failed)
			}
			assert.Len(t, quick.got("/p"), 2*25)
			assertPace(t, quick.got("/"), 100*time.Millisecond)
			assert.Equal(t, 2, mostAtOnce(sluggish.got("/")))
		})
	}
}

func TestRetryAfterClosesAHostToEveryJob(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{"/busy": with("Retry-After", "259200", status(503)), "/": page("Home")})
		first := s.crawl(t, &newJob{Urls: []string{o.url + "/busy"}})
		assert.Contains(t, first.GetErrorMessage(), "Retry-After")
		requests := len(o.got("/"))

		assert.Equal(t, "failed host_unavailable", s.crawl(t, spider(o.url)).fates(o)["/"])
		assert.Len(t, o.got("/"), requests)
	})
}

func TestAHostThatKeepsFailingIsRestedAndThenCrawled(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		var asked atomic.Int32
		o := serve(t, site{"/robots.txt": text(""), "*": func(w http.ResponseWriter, r *http.Request) {
			if asked.Add(1) <= 5 {
				status(http.StatusTooManyRequests)(w, r)
			} else {
				page("Page")(w, r)
			}
		}})
		r := s.crawl(t, &newJob{Urls: numbered(o.url+"/p", 8), GlobalConfig: `{
			"rate_limit": {"requests_per_second": 0, "concurrent_pages": 1}, "retry": {"initial_delay": 0, "max_attempts": 6}}`})
		require.Len(t, r.records, 8)
		assertWaited(t, o.got("/p")[4:6], 1900*time.Millisecond)
	})
}

func TestAHungURLHoldsUpNoOther(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		g := newGate()
		o := serve(t, tree(30).gated(g, "/p10"))
		id := s.start(t, spider(o.url))
		s.watch(t, id, hasStored(30))
		g.open()
		assert.ElementsMatch(t, titlesOf(30), s.finish(t, id).titles())
		assert.Len(t, o.got("/p10"), 1, "the others waited for it to time out")
	})
}

func TestAHungHostHoldsUpNoOther(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		g := newGate()
		hung, well := serve(t, site{"*": g.before(page("Late"))}), serve(t, hub(20))
		id := s.start(t, &newJob{Urls: slices.Concat(numbered(hung.url+"/p", 20), numbered(well.url+"/p", 20))})
		s.watch(t, id, hasStored(20))
		g.open()
		assert.Len(t, s.finish(t, id).records, 40)
		assert.Len(t, hung.got("/robots.txt"), 1, "the others waited for it to time out")
	})
}

func TestAnUrgentJobOvertakesOnASharedHost(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{"/robots.txt": status(http.StatusNotFound), "*": page("Page")})
		start := func(prefix string, pages int, priority int32) string {
			return s.start(t, &newJob{Urls: numbered(o.url+prefix, pages), Priority: &priority, GlobalConfig: limits(10, 5)})
		}
		idle := start("/idle", 900, 0)
		s.finish(t, start("/urgent", 70, 10))
		s.cancel(t, idle)
		assert.Positive(t, s.finish(t, idle).Counts.Cancelled)

		// At first the idle job still holds what it leased while it was alone.
		requests, urgent := targets(o.got("/")), targets(o.got("/urgent"))
		among := slices.Index(requests, urgent[69]) - slices.Index(requests, urgent[29]) - 40
		assert.Less(t, among, 25, "the idle job's requests among the urgent one's last 40")
	})
}
