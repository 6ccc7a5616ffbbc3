package e2e

import (
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// network serves one site at several origins, which refuse connections while it is down.
type network struct {
	t         testing.TB
	handler   http.Handler
	addresses []string

	mu      sync.Mutex
	servers []*http.Server
}

func newNetwork(t testing.TB, origins int, s site) *network {
	n := &network{t: t, handler: serve(t, s)}
	for range origins {
		listener := listenAllowed(t)
		n.addresses = append(n.addresses, listener.Addr().String())
		n.serve(listener)
	}
	t.Cleanup(n.down)
	return n
}

func (n *network) serve(listener net.Listener) {
	server := &http.Server{Handler: n.handler}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.servers = append(n.servers, server)
	go func() { _ = server.Serve(listener) }() // it ends when the server is closed
}

func (n *network) urls(path string) []string {
	return each(n.addresses, func(address string) string { return "http://" + address + path })
}

func (n *network) down() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, server := range n.servers {
		_ = server.Close()
	}
	n.servers = nil
}

func (n *network) up() {
	for _, address := range n.addresses {
		listener, err := net.Listen("tcp", address)
		require.NoError(n.t, err)
		n.serve(listener)
	}
}

// deadURLs returns URLs on hosts that refuse connections.
func deadURLs(t testing.TB, hosts int) []string {
	n := newNetwork(t, hosts, site{})
	n.down()
	return n.urls("/")
}

// impatient uses up a URL's attempts at once, so that only waiting for an outage can save it.
const impatient = `{"rate_limit": {"requests_per_second": 0}, "retry": {"initial_delay": 0, "max_attempts": 2}}`

func waitsFor(reason string) func(*trawlv1.Job) bool {
	return func(job *trawlv1.Job) bool { return ended(job) || job.GetWaitingReason() == reason }
}

func (a api) addLast(t testing.TB, id string, urls []string) {
	_, err := a.jobs.AddUrls(t.Context(), &trawlv1.AddUrlsRequest{Id: id, Urls: urls, End: trawlv1.InputEnd_INPUT_END_COMPLETE})
	require.NoError(t, err)
}

func TestAListWaitsWhileEveryHostFailsAndThenGetsThemAll(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		first, n := serve(t, hub(0)), newNetwork(t, 40, site{"/": page("Home")})
		id := s.start(t, &newJob{Urls: []string{first.url}, InputOpen: true, GlobalConfig: impatient})
		s.watch(t, id, hasStored(1))
		n.down()
		s.addLast(t, id, n.urls("/"))

		job := s.watch(t, id, waitsFor("outage"))
		assert.Regexp(t, `nothing has answered since .*connection refused.*tries again at \d\d:`, job.GetWaiting())
		assert.Zero(t, job.Counts.Failed)
		n.up()
		r := s.finish(t, id)
		assert.Len(t, r.records, 41)
		assert.False(t, r.Incomplete)
	})
}

func TestAChainOfPagesWaitsForItsSiteToComeBack(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		g := newGate()
		n := newNetwork(t, 1, site{"/": page("Home", "/2"), "/2": g.before(page("Second", "/3")), "/3": page("Third")})
		id := s.start(t, &newJob{SeedUrls: n.urls("/"), GlobalConfig: impatient})
		<-g.reached
		n.down()
		g.open()

		require.False(t, ended(s.watch(t, id, waitsFor("outage"))))
		n.up()
		r := s.finish(t, id)
		assert.ElementsMatch(t, []string{"Home", "Second", "Third"}, r.titles())
		assert.False(t, r.Incomplete)
	})
}

func TestAChainOfPagesWaitsWhileItsWholeSiteFails(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		for name, fault := range map[string]http.HandlerFunc{"502": status(http.StatusBadGateway), "hanging up": hangUp} {
			var mended atomic.Bool
			failing := func(then http.HandlerFunc) http.HandlerFunc {
				return func(w http.ResponseWriter, r *http.Request) {
					if mended.Load() {
						then(w, r)
					} else {
						fault(w, r)
					}
				}
			}
			o := serve(t, site{"/robots.txt": inTurn(text(""), failing(text(""))), "/": page("Home", "/2"), "/2": failing(page("Second"))})
			id := s.start(t, &newJob{SeedUrls: []string{o.url}, GlobalConfig: impatient})
			require.False(t, ended(s.watch(t, id, waitsFor("outage"))), name)
			mended.Store(true)
			assert.ElementsMatch(t, []string{"Home", "Second"}, s.finish(t, id).titles(), name)
		}
	})
}

func TestOneBrokenPageIsNoOutage(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		o := serve(t, site{"/": page("Home", "/2"), "/2": status(http.StatusBadGateway)})
		id := s.start(t, &newJob{SeedUrls: []string{o.url}, GlobalConfig: impatient})
		assert.True(t, ended(s.watch(t, id, waitsFor("outage"))))
		assert.Len(t, o.got("/2"), 2)
	})
}

func TestAHostThatWasDownAmongLiveOnesGetsALastTry(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		g := newGate()
		slow, n := serve(t, site{"/": g.before(page("Slow"))}), newNetwork(t, 1, site{"/": page("Back")})
		n.down()
		id := s.start(t, &newJob{Urls: []string{slow.url}, InputOpen: true, GlobalConfig: impatient})
		<-g.reached
		s.addLast(t, id, append(n.urls("/"), serve(t, site{"/": page("Live")}).url))
		s.watch(t, id, func(*trawlv1.Job) bool { return s.why(t, id, n.urls("/")[0]).Attempts > 0 })
		n.up()
		g.open()
		assert.ElementsMatch(t, []string{"Slow", "Live", "Back"}, s.finish(t, id).titles())
	})
}

func TestAFewDeadHostsAreNoOutage(t *testing.T) {
	forBoth(t, func(t *testing.T, s *stack) {
		id := s.start(t, &newJob{Urls: append(deadURLs(t, 3), serve(t, hub(0)).url), GlobalConfig: impatient})
		assert.True(t, ended(s.watch(t, id, waitsFor("outage"))))
		r := s.finish(t, id)
		assert.EqualValues(t, 3, r.Counts.Failed)
		assert.Contains(t, r.GetFault(), "connection refused")

		id = s.start(t, &newJob{SeedUrls: deadURLs(t, 1), GlobalConfig: impatient})
		assert.True(t, ended(s.watch(t, id, waitsFor("outage"))))
	})
}

func TestAJobStopsWaitingForHostsThatNeverComeBack(t *testing.T) {
	t.Parallel()
	s := sharedEmbedded(t)
	id := s.start(t, &newJob{Urls: []string{serve(t, hub(0)).url}, InputOpen: true, GlobalConfig: impatient})
	s.watch(t, id, hasStored(1))
	s.addLast(t, id, deadURLs(t, 5))
	require.False(t, ended(s.watch(t, id, waitsFor("outage"))))
	r := s.finish(t, id)
	assert.Equal(t, "completed", r.status())
	assert.Equal(t, 5, strings.Count(strings.Join(each(r.outcomes, fate), ","), "failed connection_error"))
	assert.NotEmpty(t, r.GetFault())
}
