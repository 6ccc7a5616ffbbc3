package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/test/servertest/emulatortest"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// patientConfig lets a test hold a page for as long as it likes. Its one attempt shows that a fault
// of the fleet's costs none.
const patientConfig = `{"rate_limit": {"requests_per_second": 0, "concurrent_pages": 8},
	"timeout": {"page_load": 600, "selector_wait": 600}, "retry": {"max_attempts": 1}}`

func patientList(urls ...string) *newJob {
	return &newJob{Urls: urls, Method: "browser", GlobalConfig: patientConfig}
}

// withMortalFleet starts a stack whose fleets the test may end. Its queue is the fake, since Google's
// emulator goes on sending to dead subscribers, which can hold a job up for half a minute at a time.
func withMortalFleet(t *testing.T) *stack {
	return own(t, withFleet(split(1), "PUBSUB_EMULATOR_HOST="+emulatortest.FakePubSub(t)))
}

func (s *stack) newestFleet() *process { return s.fleets[len(s.fleets)-1] }

// killInTurn kills Chromium when the job is held at the first gate, and the fleet at the second.
// The job has then committed at least the given numbers of records.
func (s *stack) killInTurn(t *testing.T, id string, gates [2]*gate, records [2]int64) {
	hold := func(i int) {
		await(t, gates[i].reached, "the job to be under way")
		s.watch(t, id, func(job *trawlv1.Job) bool { return job.Counts.Records >= records[i] })
	}
	fleet := s.newestFleet()
	hold(0)
	started := fleet.descendants(t)
	fleet.killBrowsers(t)
	gates[0].open()

	hold(1)
	started = append(started, fleet.descendants(t)...)
	fleet.kill()
	awaitGone(t, started)
	gates[1].open()
	require.NoError(t, s.startFleet())
}

func TestKillingChromiumAndThenTheFleetChangesNoRecord(t *testing.T) {
	t.Parallel()
	s := withMortalFleet(t)

	t.Run("in a spider", func(t *testing.T) {
		first, second := newGate(), newGate()
		pages := shells(6)
		pages["/p2"], pages["/deep"], pages["/deeper"] = shell("/p2", "/deep"), shell("/deep", "/deeper"), shell("/deeper")
		o := serve(t, pages.gated(first, "/p2", "/p4").gated(second, "/deep"))
		id := s.start(t, &newJob{SeedUrls: []string{o.url}, Method: "browser", GlobalConfig: patientConfig})
		s.killInTurn(t, id, [2]*gate{first, second}, [2]int64{3, 6})

		r := s.finish(t, id)
		assert.ElementsMatch(t, append(titlesOf(6), "/deep", "/deeper"), r.titles(), r.outcomes)
	})

	t.Run("in a click-through", func(t *testing.T) {
		first, second, items := newGate(), newGate(), numbered("item", 18)
		var parts []string
		for names := range slices.Chunk(items, 2) {
			parts = append(parts, forEach(`<li><b>{n}</b></li>`, names...))
		}
		o := serve(t, clickThrough("/", `<button>Next</button>`, parts...).gated(first, "/part/3").gated(second, "/part/6"))
		id := s.submitSeedJob(t, `{"seed_url": %q, "config": {"global_config": %s, "steps": [{"name": "list", "type": "crawl", "method": "browser",
			"config": {"actions": [{"type": "wait", "selector": "li"}], "pagination": {"type": "next_button", "selector": "button"},
				"extraction": {"item_selector": "li", "fields": {"title": "b"}}}}]}}`, o.url, patientConfig).createdID(t)
		s.killInTurn(t, id, [2]*gate{first, second}, [2]int64{6, 12})

		r := s.left(t, id)
		r.auditCounts(t)
		assert.Equal(t, items, r.titles(), r.outcomes)
		assert.False(t, r.Incomplete)
		assert.Len(t, navigations(o.got("/")), 3, "the list is loaded again only after each kill")
	})
}

// It runs alone, since it holds Trawl to a time.
func TestACancelDuringANavigationEndsInFiveSeconds(t *testing.T) {
	s := sharedSplit(t)
	began, dropped := make(chan struct{}, 2), make(chan struct{}, 2)
	hang := func(_ http.ResponseWriter, r *http.Request) {
		began <- struct{}{}
		<-r.Context().Done()
		dropped <- struct{}{}
	}
	// One page never answers. The other has a request of its own open, which only its end can close.
	o := serve(t, site{"/silent": hang, "/loading": html(`<script>fetch("/poll")</script><script src="/never.js"></script>`), "/poll": hang,
		"/never.js": newGate().before(text(""))})
	id := s.start(t, patientList(o.url+"/silent", o.url+"/loading"))
	await(t, began, "a request to hang")
	await(t, began, "the other request to hang")

	cancelled := time.Now()
	s.cancel(t, id)
	await(t, dropped, "a connection to close")
	await(t, dropped, "the other connection to close")
	s.watch(t, id, ended)
	assert.Less(t, time.Since(cancelled), 5*time.Second)

	r := s.finish(t, id)
	assert.Equal(t, "cancelled", r.status())
	assert.EqualValues(t, 2, r.Counts.Cancelled)
}

func TestTwoFleetProcessesTogetherKeepTheCap(t *testing.T) {
	t.Parallel()
	s, g := own(t, withFleet(split(1), "MAX_BROWSERS=3", "CONTEXTS_PER_BROWSER=2", "METRICS_PUSH_INTERVAL=1")), newGate()
	require.NoError(t, s.startFleet())
	s.get(t, "/api/v1/health").is(t, 200, map[string]any{"data.workers.active_browsers": 0.0, "data.workers.active_contexts": 0.0})
	browsers := func() int { return len(s.fleets[0].browsers(t)) + len(s.fleets[1].browsers(t)) }

	// Each job is a message of its own, and either process alone would take up the whole cap.
	o := serve(t, site{"/robots.txt": text(""), "*": g.before(shell("Page"))})
	var jobs []string
	for i := range 6 {
		job := inBrowser(numbered(fmt.Sprint(o.url, "/p", i, "-"), 2)...)
		job.GlobalConfig = `{"rate_limit": {"requests_per_second": 0, "concurrent_pages": 100}, "timeout": {"page_load": 600}}`
		jobs = append(jobs, s.start(t, job))
	}
	until(t, "the browsers to fill", func() bool { return len(o.got("/p")) >= 6 })
	witnessed := serve(t, site{}.withWitness())
	witness := s.startWitness(t, witnessed)
	until(t, "the witness to ask for its last page", func() bool {
		require.Equal(t, 3, browsers())
		return len(witnessed.got("/w")) > witnessPages
	})
	s.awaitWitness(t, witness)
	assert.Equal(t, 3.0, s.get(t, "/api/v1/health").at("data.workers.active_browsers"))
	s.awaitFigures(t, "/api/v1/metrics", map[string]float64{
		`browser_pool_active_count`: 3, `browser_pool_active_contexts`: 6, `browser_pool_available_contexts`: 0, `trawl_processes{role="fleet"}`: 2,
	})

	g.open()
	for _, id := range jobs {
		assert.Len(t, s.finish(t, id).records, 2)
		assert.LessOrEqual(t, browsers(), 3)
	}
	assert.Equal(t, 6, mostAtOnce(o.got("/p")))
}

func TestSIGTERMDrainsAFleetAndASecondEndsIt(t *testing.T) {
	t.Parallel()
	s, first, second := withMortalFleet(t), newGate(), newGate()
	o := serve(t, shells(2).gated(first, "/p0").gated(second, "/p1"))
	drainAt := func(g *gate, path string) (id string, fleet *process, children []int) {
		id, fleet = s.start(t, patientList(o.url+path)), s.newestFleet()
		await(t, g.reached, "the page to be loading")
		children = fleet.descendants(t)
		fleet.terminate(t)
		fleet.staysUp(t)
		return id, fleet, children
	}

	id, fleet, children := drainAt(first, "/p0")
	first.open()
	assert.Zero(t, fleet.status(t))
	assert.Equal(t, []string{"/p0"}, s.finish(t, id).titles(), "with no fleet left to load it again")
	awaitGone(t, children)

	require.NoError(t, s.startFleet())
	id, fleet, children = drainAt(second, "/p1")
	fleet.terminate(t)
	assert.Equal(t, 130, fleet.status(t))
	awaitGone(t, children)

	second.open()
	s.watch(t, id, func(job *trawlv1.Job) bool { return job.GetWaitingReason() == "fleet" })
	assert.Contains(t, s.get(t, "/api/v1/jobs/"+id).at("data.waiting"), "trawl fleet")
	require.NoError(t, s.startFleet())
	assert.Equal(t, []string{"/p1"}, s.finish(t, id).titles())
}

func TestCtrlCLeavesNoBrowserAndTheCrawlResumes(t *testing.T) {
	c, g := newCLI(t), newGate()
	o, file := serve(t, shells(3).gated(g, "/p1")), filepath.Join(c.dir, "pages.jsonl")
	config := c.write("spider.json", `{"method": "browser", "global_config": `+patientConfig+`}`)
	p := c.start("crawl", "--config", config, "-o", file, o.url)
	await(t, g.reached, "the crawl to be under way")
	children := p.descendants(t)
	require.Len(t, p.browsers(t), 1)
	p.interrupt(t)
	assert.Equal(t, 130, p.status(t), "without waiting for the page that is held")
	awaitGone(t, children)

	g.open()
	c.run(0, "crawl", "--resume", "-o", file)
	assert.ElementsMatch(t, titlesOf(3), titlesInFile(t, file))
}
