package egress_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/fleet/internal/egress"
	"github.com/trawl/trawl/functions/render"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

func TestTheGuardRefusesAHostUnlessItIsAllowedOrNamed(t *testing.T) {
	t.Parallel()
	for _, site := range []*httptest.Server{serve(t, hello), serveTLS(t, hello)} {
		byName := strings.Replace(site.URL, "127.0.0.1", "site.test", 1)
		assertFails(t, start(t, egress.Config{}), byName, outcome.AddressBlocked, false, "--allow-net")
		assertReaches(t, startOpen(t), byName)

		named := start(t, egress.Config{Named: naming(weburl.MustParse(byName).Host())})
		assertReaches(t, named, byName)
		assertFails(t, named, site.URL, outcome.AddressBlocked, false, "127.0.0.1 is not a public address")
	}
}

func TestAHostIsNamedWithoutItsDefaultPort(t *testing.T) {
	t.Parallel()
	asked := make(chan string, 1)
	proxy := start(t, egress.Config{Named: func(_ context.Context, host string) bool {
		asked <- host
		return false
	}})
	for target, want := range map[string]string{"http://gone.test/": "gone.test", "https://gone.test/": "gone.test", "https://gone.test:81/": "gone.test:81"} {
		assertFails(t, proxy, target, outcome.DNSError, false, "the name gone.test does not exist")
		assert.Equal(t, want, <-asked)
	}
}

func TestAFailureIsRememberedUntilASuccess(t *testing.T) {
	t.Parallel()
	var up atomic.Bool
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if !up.Load() {
			panic(http.ErrAbortHandler)
		}
		hello(w, r)
	})
	proxy := startOpen(t)
	assertFails(t, proxy, site.URL, outcome.ConnectionError, true, "closed the connection without answering")
	up.Store(true)
	assertReaches(t, proxy, site.URL)

	secure := serveTLS(t, hello)
	var named atomic.Bool
	proxy = start(t, egress.Config{Named: func(context.Context, string) bool { return named.Load() }})
	assertFails(t, proxy, secure.URL, outcome.AddressBlocked, false, "")
	named.Store(true)
	assertReaches(t, proxy, secure.URL)
}

func TestAnExchangePassesAsItWasSent(t *testing.T) {
	t.Parallel()
	requests := make(chan *http.Request, 1)
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		requests <- r
		w.Header()["Content-Type"], w.Header()["Date"] = nil, nil
		w.Header().Set("Content-Encoding", "gzip")
		w.Header().Set(egress.FailureHeader, "true")
		_, _ = io.Copy(w, r.Body)
	})
	conn := dial(t, startOpen(t))
	replies := bufio.NewReader(conn)
	peers := map[string]bool{}
	for _, target := range []string{"/a|b^[c]?d;e=%zz", "/a%2Fb//../c?", "//a"} {
		fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: %s\r\nProxy-Connection: keep-alive\r\nX-Forwarded-For: own\r\nContent-Length: 3\r\n\r\n<p>",
			site.URL+target, site.Listener.Addr())
		response, err := http.ReadResponse(replies, nil)
		require.NoError(t, err)
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		assert.Equal(t, "<p>", string(body))
		assert.Equal(t, http.Header{"Content-Encoding": {"gzip"}, "Content-Length": {"3"}}, response.Header)

		got := <-requests
		assert.Equal(t, target, got.RequestURI)
		assert.Equal(t, http.Header{"Connection": {"keep-alive"}, "X-Forwarded-For": {"own"}, "Content-Length": {"3"}}, got.Header)
		peers[got.RemoteAddr] = true
	}
	assert.Len(t, peers, 1, "the connection is kept alive")
}

func TestABodyThatIsCutStaysCut(t *testing.T) {
	t.Parallel()
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		hello(w, r)
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	})
	response, err := through(t, startOpen(t)).Get(site.URL)
	require.NoError(t, err)
	_, err = io.ReadAll(response.Body)
	assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
}

func TestABodyStreamsUntilCloseEndsItAtBothEnds(t *testing.T) {
	t.Parallel()
	ended := make(chan struct{})
	endless := func(w http.ResponseWriter, r *http.Request) {
		hello(w, r)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
		ended <- struct{}{}
	}
	secure := serveTLS(t, endless)
	for _, c := range []struct{ url, authority string }{{serve(t, endless).URL, ""}, {secure.URL, ""}, {secure.URL, authorityOf(secure)}} {
		proxy := start(t, egress.Config{Policy: allow(t, "127.0.0.1"), TLS: config.TLS{CAPEM: c.authority}})
		response, err := through(t, proxy).Get(c.url)
		require.NoError(t, err)
		_, err = io.ReadFull(response.Body, make([]byte, len("hello")))
		require.NoError(t, err)

		proxy.Close()
		<-ended
		_, err = io.ReadAll(response.Body)
		assert.Error(t, err)
	}
}

func TestCloseEndsADialAndBlamesNoHost(t *testing.T) {
	t.Parallel()
	for _, request := range []string{"GET http://gone.test:81/", "CONNECT gone.test:81"} {
		dialling, ended := make(chan struct{}), false
		proxy := start(t, egress.Config{Named: func(ctx context.Context, _ string) bool {
			close(dialling)
			<-ctx.Done()
			ended = true
			return false
		}})
		fmt.Fprintf(dial(t, proxy), "%s HTTP/1.1\r\nHost: gone.test:81\r\n\r\n", request)
		<-dialling
		proxy.Close()
		assert.True(t, ended)
		assert.Nil(t, proxy.Failure(weburl.MustParse("http://gone.test:81/")))
	}
}

func TestAnUpgradedConnectionCarriesBytesBothWaysUntilClose(t *testing.T) {
	t.Parallel()
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if conn, buffer, err := http.NewResponseController(w).Hijack(); assert.NoError(t, err) {
			defer conn.Close()
			fmt.Fprintf(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: %s\r\n\r\n", r.Header.Get("Upgrade"))
			_, _ = io.Copy(conn, buffer)
		}
	})
	proxy := startOpen(t)
	conn := dial(t, proxy)
	fmt.Fprintf(conn, "GET %s/ HTTP/1.1\r\nHost: site\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n", site.URL)
	replies := bufio.NewReader(conn)
	response, err := http.ReadResponse(replies, nil)
	require.NoError(t, err)
	require.Equal(t, http.StatusSwitchingProtocols, response.StatusCode)
	fmt.Fprintln(conn, "ping")
	echo, err := replies.ReadString('\n')
	require.NoError(t, err)
	assert.Equal(t, "ping\n", echo)

	proxy.Close()
	_, err = replies.ReadByte()
	assert.Error(t, err)
}

func TestARequestThatIsNotForAProxyIsRefused(t *testing.T) {
	t.Parallel()
	proxy := startOpen(t)
	for _, request := range []string{"GET /", "GET ftp://site.test/", "CONNECT site.test"} {
		conn := dial(t, proxy)
		fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: site.test\r\n\r\n", request)
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		require.NoError(t, err)
		assert.Equal(t, http.StatusBadRequest, response.StatusCode, request)
	}
}

func TestWithAnAuthorityTheProxyVerifiesTheOrigin(t *testing.T) {
	t.Parallel()
	site := serveTLS(t, hello)
	settings := egress.Config{Policy: allow(t, "127.0.0.1"), TLS: config.TLS{CAPEM: authorityOf(site)}}
	proxy := start(t, settings)
	assert.True(t, proxy.VerifiesTLS())
	assert.Equal(t, "HTTP/2.0", assertReaches(t, proxy, site.URL).Proto)
	assertFails(t, proxy, strings.Replace(site.URL, "127.0.0.1", "site.test", 1), outcome.TLSError, false, "is for another name")
	assertFails(t, proxy, strings.Replace(serve(t, hello).URL, "http", "https", 1), outcome.TLSError, false, "does not speak TLS")

	settings.TLS.InsecureSkipVerify = true
	proxy = start(t, settings)
	assert.False(t, proxy.VerifiesTLS())
	assert.Equal(t, site.Certificate().Raw, assertReaches(t, proxy, site.URL).TLS.PeerCertificates[0].Raw)
}

func TestAnAuthorityThatIsNoCertificateIsRefused(t *testing.T) {
	t.Parallel()
	_, err := egress.Start(egress.Config{TLS: config.TLS{CAPEM: "ca.pem"}})
	var failure *render.Error
	require.ErrorAs(t, err, &failure)
	assert.Equal(t, outcome.TLSError, failure.Reason)
}
