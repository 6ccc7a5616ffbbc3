package e2e

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Stacks may reach allowedNet. Origins in 127.78.0.0/16 are there to be refused.
const allowedNet = "127.77.0.0/16,127.0.0.1"

var addressesUsed atomic.Int32

// site maps a path and query, exactly as sent, to its reply. "*" answers the rest, in place of a 404.
type site map[string]http.HandlerFunc

// origin serves a site on an address of its own, and notes every request.
type origin struct {
	url    string
	server *httptest.Server
	site   site

	mu       sync.Mutex
	requests []request
}

type request struct {
	target, proto string
	header        http.Header
	// end is zero until the reply is made.
	start, end time.Time
}

// earlier is the context key for the number of requests for the same target before this one.
type earlier struct{}

func serve(t testing.TB, s site) *origin {
	return newOrigin(t, listenAllowed(t), s).start()
}

// serveTLS serves HTTP/2 with httptest's certificate, which is for 127.0.0.1.
func serveTLS(t testing.TB, s site) *origin {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	o := newOrigin(t, listener, s)
	o.server.EnableHTTP2 = true
	o.server.StartTLS()
	o.url = o.server.URL
	return o
}

// serveForbidden serves on an address outside allowedNet.
func serveForbidden(t testing.TB, s site) *origin {
	listener, err := listenIn(78)
	if err != nil {
		t.Skip("this machine has no loopback address but 127.0.0.1")
	}
	return newOrigin(t, listener, s).start()
}

// serveNothing returns an origin that hangs up on every request.
func serveNothing(t testing.TB) *origin {
	return serve(t, site{"*": hangUp})
}

func listenIn(network int) (net.Listener, error) {
	n := addressesUsed.Add(1)
	return net.Listen("tcp", fmt.Sprintf("127.%d.%d.%d:0", network, n/250%250, n%250+1))
}

// listenAllowed falls back on a port where 127.0.0.1 is the only loopback address.
func listenAllowed(t testing.TB) net.Listener {
	listener, err := listenIn(77)
	if err != nil {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	require.NoError(t, err)
	return listener
}

func newOrigin(t testing.TB, listener net.Listener, s site) *origin {
	o := &origin{site: s}
	o.server = &httptest.Server{Listener: listener, Config: &http.Server{
		Handler:     o,
		ErrorLog:    log.New(io.Discard, "", 0),
		BaseContext: func(net.Listener) context.Context { return t.Context() }, // frees handlers that hang
	}}
	t.Cleanup(o.server.Close)
	return o
}

func (o *origin) start() *origin {
	o.server.Start()
	o.url = o.server.URL
	return o
}

func (o *origin) host() string { return o.server.Listener.Addr().String() }

func (o *origin) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	o.mu.Lock()
	index, before := len(o.requests), 0
	for _, past := range o.requests {
		if past.target == r.RequestURI {
			before++
		}
	}
	o.requests = append(o.requests, request{target: r.RequestURI, proto: r.Proto, header: r.Header, start: time.Now()})
	o.mu.Unlock()
	defer func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.requests[index].end = time.Now()
	}()

	reply := o.site[r.RequestURI]
	if reply == nil {
		reply = o.site["*"]
	}
	if reply == nil {
		reply = http.NotFound
	}
	reply(w, r.WithContext(context.WithValue(r.Context(), earlier{}, before)))
}

// got returns the requests whose targets start with prefix, in the order that they came.
func (o *origin) got(prefix string) []request {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(o.requests), func(r request) bool { return !strings.HasPrefix(r.target, prefix) })
}

func targets(requests []request) []string {
	return each(requests, func(r request) string { return r.target })
}

// assertPace checks that no run of requests came faster than one to an interval. On a busy machine
// a request can arrive late, and so seem close to the next; slack allows for that once in a run.
func assertPace(t testing.TB, requests []request, interval time.Duration) {
	t.Helper()
	const slack = time.Second
	require.Greater(t, time.Duration(len(requests)-1)*interval, slack, "too few requests to judge")
	for i, first := range requests {
		for gaps, last := range requests[i:] {
			require.GreaterOrEqual(t, last.start.Sub(first.start), time.Duration(gaps)*interval-slack,
				"%d requests came too fast, from %s to %s", gaps+1, first.target, last.target)
		}
	}
}

// assertWaited checks the time between each request and the next.
func assertWaited(t testing.TB, requests []request, waits ...time.Duration) {
	t.Helper()
	require.Len(t, requests, len(waits)+1)
	for i, wait := range waits {
		assert.GreaterOrEqual(t, requests[i+1].start.Sub(requests[i].start), wait)
	}
}

func mostAtOnce(requests []request) (most int) {
	for i, r := range requests {
		open := 1
		for _, before := range requests[:i] {
			if before.end.IsZero() || before.end.After(r.start) {
				open++
			}
		}
		most = max(most, open)
	}
	return most
}
