package egress_test

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/fleet/internal/egress"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
)

// The stand-ins below know the password "secret", and reach far.test, which the worker cannot resolve.
const farHTTP, farHTTPS = "http://far.test/a", "https://far.test/"

func splice(conn net.Conn, from io.Reader, site *httptest.Server) {
	origin, err := net.Dial("tcp", site.Listener.Addr().String())
	if err != nil {
		return
	}
	var sending sync.WaitGroup
	sending.Go(func() {
		_, _ = io.Copy(origin, from)
		_ = origin.Close()
	})
	_, _ = io.Copy(conn, origin)
	_ = conn.Close()
	sending.Wait()
}

func httpUpstream(secure *httptest.Server) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Proxy-Authorization") != "Basic dXNlcjpzZWNyZXQ=":
			w.WriteHeader(http.StatusProxyAuthRequired)
		case r.RequestURI == "far.test:443":
			if conn, buffer, err := http.NewResponseController(w).Hijack(); err == nil {
				_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
				splice(conn, buffer, secure)
			}
		case r.RequestURI == "down.test:443":
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.Method == http.MethodConnect:
			w.WriteHeader(http.StatusForbidden)
		case r.RequestURI == farHTTP:
			hello(w, r)
		}
	}
}

func socksUpstream(t *testing.T, plain, secure *httptest.Server) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	var running sync.WaitGroup
	t.Cleanup(func() {
		_ = listener.Close()
		running.Wait()
	})
	running.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			running.Go(func() { speakSOCKS(conn, plain, secure) })
		}
	})
	return listener.Addr().String()
}

func speakSOCKS(conn net.Conn, plain, secure *httptest.Server) {
	defer conn.Close()
	// Each of the client's messages comes in one piece.
	after := func(reply string) []byte {
		_, _ = io.WriteString(conn, reply)
		message := make([]byte, 512)
		n, _ := conn.Read(message)
		return message[:n]
	}
	after("")
	if !bytes.HasSuffix(after("\x05\x02"), []byte("\x04user\x06secret")) {
		after("\x01\x01")
		return
	}
	site := map[string]*httptest.Server{"\x05\x01\x00\x03\x08far.test\x00\x50": plain, "\x05\x01\x00\x03\x08far.test\x01\xbb": secure}[string(after("\x01\x00"))]
	if site != nil {
		_, _ = io.WriteString(conn, "\x05\x00\x00\x01\x00\x00\x00\x00\x00\x00")
		splice(conn, bufio.NewReader(conn), site)
	}
}

func upstreamAt(scheme, address, password string) *url.URL {
	return &url.URL{Scheme: scheme, Host: address, User: url.UserPassword("user", password)}
}

func TestEveryKindOfUpstreamCarriesRequestsAndChecksItsPassword(t *testing.T) {
	t.Parallel()
	plain, secure := serve(t, hello), serveTLS(t, hello)
	socks := socksUpstream(t, plain, secure)
	for scheme, address := range map[string]string{
		"http":   serve(t, httpUpstream(secure)).Listener.Addr().String(),
		"https":  serveTLS(t, httpUpstream(secure)).Listener.Addr().String(),
		"socks5": socks, "socks5h": socks,
	} {
		t.Run(scheme, func(t *testing.T) {
			t.Parallel()
			for _, target := range []string{farHTTP, farHTTPS} {
				settings := egress.Config{Named: naming(address), Upstream: upstreamAt(scheme, address, "secret"), TLS: config.TLS{InsecureSkipVerify: true}}
				assertReaches(t, start(t, settings), target)
				settings.Upstream = upstreamAt(scheme, address, "wrong")
				assertFails(t, start(t, settings), target, outcome.AuthFailed, false, "global_config.proxy.config")
			}
		})
	}
}

func TestTheGuardJudgesAnUpstreamAndItsTargetApart(t *testing.T) {
	t.Parallel()
	secure := serveTLS(t, hello)
	address := serve(t, httpUpstream(secure)).Listener.Addr().String()
	upstream := upstreamAt("http", address, "secret")
	for _, target := range []string{serve(t, hello).URL, secure.URL} {
		assertFails(t, start(t, egress.Config{Named: naming(address), Upstream: upstream}), target, outcome.AddressBlocked, false, "--allow-net")
	}
	for _, target := range []string{farHTTP, farHTTPS} {
		assertFails(t, start(t, egress.Config{Named: naming("far.test"), Upstream: upstream}), target, outcome.AddressBlocked, false, "--allow-net")
	}
}

func TestAnUpstreamsFaultsAreItsOwn(t *testing.T) {
	t.Parallel()
	upstream := serveTLS(t, httpUpstream(serveTLS(t, hello)))
	settings := egress.Config{Policy: allow(t, "127.0.0.1"), Upstream: upstreamAt("https", upstream.Listener.Addr().String(), "secret")}
	for _, target := range []string{farHTTP, farHTTPS} {
		assertFails(t, start(t, settings), target, outcome.TLSError, false, "the certificate of the proxy is signed by an unknown authority")
	}
	settings.TLS.CAPEM = authorityOf(upstream)
	proxy := start(t, settings)
	assertFails(t, proxy, "https://down.test/", outcome.ConnectionError, true, "the proxy could not connect to down.test:443, with HTTP 503")
	assertFails(t, proxy, "https://barred.test/", outcome.ConnectionError, false, "the proxy refused to connect to barred.test:443, with HTTP 403")
	assertFails(t, proxy, farHTTPS, outcome.TLSError, false, "the certificate of far.test is for another name")
}
