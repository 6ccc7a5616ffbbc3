package e2e

import (
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"cloud.google.com/go/pubsub/v2/apiv1/pubsubpb"
	"cloud.google.com/go/pubsub/v2/pstest"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/test/servertest/emulatortest"
)

// lever turns a fault on, and counts what it hits.
type lever struct {
	on   atomic.Bool
	hits atomic.Int32
}

// strikes reports whether the fault is on, and if so counts a hit.
func (l *lever) strikes() bool {
	on := l.on.Load()
	if on {
		l.hits.Add(1)
	}
	return on
}

func (l *lever) count() int { return int(l.hits.Load()) }

// cable carries connections to a server, under an address that outlasts the server's restarts.
type cable struct {
	listener net.Listener
	far      atomic.Value
	open     sync.Map
	refused  atomic.Int32
	// flaky cuts a connection at one reply in eight, so the server has done what the client never hears of.
	flaky lever
}

func newCable(t testing.TB, network, near, far string) *cable {
	listener, err := net.Listen(network, near)
	require.NoError(t, err)
	c := &cable{listener: listener}
	c.lead(far)
	var carrying sync.WaitGroup
	carrying.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				c.cutAll()
				return
			}
			c.open.Store(client, nil)
			carrying.Go(func() { c.carry(client) })
		}
	})
	t.Cleanup(func() {
		listener.Close()
		carrying.Wait()
	})
	return c
}

func (c *cable) address() string { return c.listener.Addr().String() }

func (c *cable) lead(far string) { c.far.Store(far) }

func (c *cable) dial() (net.Conn, error) {
	far := c.far.Load().(string)
	if strings.HasPrefix(far, "/") {
		return net.Dial("unix", far)
	}
	return net.Dial("tcp", far)
}

func (c *cable) refusals() int { return int(c.refused.Load()) }

func (c *cable) carry(client net.Conn) {
	defer c.open.Delete(client)
	server, err := c.dial()
	if err != nil {
		c.refused.Add(1)
		client.Close()
		return
	}
	var sending sync.WaitGroup
	defer sending.Wait()
	defer client.Close()
	sending.Go(func() {
		_, _ = io.Copy(server, client) // either end may hang up
		server.Close()
	})
	for reply := make([]byte, 32<<10); ; {
		n, err := server.Read(reply)
		if err != nil || rand.N(8) == 0 && c.flaky.strikes() {
			return
		}
		if _, err := client.Write(reply[:n]); err != nil {
			return
		}
	}
}

func (c *cable) cutAll() {
	for client := range c.open.Range {
		if client.(net.Conn).Close() == nil {
			c.flaky.strikes()
		}
	}
}

// faultyQueue is the Pub/Sub fake. It tells a publisher that all is well, whatever it does with the message.
type faultyQueue struct {
	server              *pstest.Server
	drop, repeat, delay lever
	late                sync.WaitGroup
	ended               <-chan struct{}
}

func startFaultyQueue(t testing.TB) *faultyQueue {
	q := &faultyQueue{ended: t.Context().Done()}
	q.server = pstest.NewServerWithAddress("127.0.0.1:0", pstest.ServerReactorOption{FuncName: "Publish", Reactor: q})
	t.Cleanup(func() {
		q.late.Wait()
		q.server.Close()
	})
	return q
}

// React implements [pstest.Reactor].
func (q *faultyQueue) React(request any) (handled bool, reply any, err error) {
	const sentLate = "late"
	publish := request.(*pubsubpb.PublishRequest)
	var delays []time.Duration
	switch {
	case publish.Messages[0].Attributes[sentLate] != "":
		return false, nil, nil
	case q.drop.strikes():
	case q.repeat.strikes():
		delays = []time.Duration{0, 0, rand.N(3 * time.Second)}
	case q.delay.strikes(): // some outlast the 5 s in which a lease must be claimed
		delays = []time.Duration{time.Second + rand.N(7*time.Second)}
	default:
		return false, nil, nil
	}
	for _, message := range publish.Messages {
		for _, delay := range delays {
			q.late.Go(func() {
				select {
				case <-time.After(delay):
					q.server.Publish(publish.Topic, message.Data, map[string]string{sentLate: "yes"})
				case <-q.ended:
				}
			})
		}
	}
	return true, &pubsubpb.PublishResponse{MessageIds: numbered("taken", len(publish.Messages))}, nil
}

// faultyArchive stands before the Cloud Storage emulator.
type faultyArchive struct {
	server *httptest.Server
	// fail answers 503, half of the time after doing what was asked. full answers a write with 507.
	fail, full lever
}

func startFaultyArchive(t testing.TB) *faultyArchive {
	a, emulator := &faultyArchive{}, &url.URL{Scheme: "http", Host: emulatortest.GCS(t)}
	pass := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(emulator) }, ErrorLog: log.New(io.Discard, "", 0)}
	a.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodPost && a.full.strikes():
			http.Error(w, "no space left on device", http.StatusInsufficientStorage)
		case a.fail.strikes():
			if rand.N(2) == 0 {
				pass.ServeHTTP(httptest.NewRecorder(), r)
			}
			http.Error(w, "the archive is failing", http.StatusServiceUnavailable)
		default:
			pass.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(a.server.Close)
	return a
}
