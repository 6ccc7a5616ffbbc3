package egress_test

import (
	"context"
	"crypto/tls"
	"encoding/pem"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/fleet/internal/egress"
	"github.com/trawl/trawl/fleet/test/browsertest"
	"github.com/trawl/trawl/shared/netguard"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// names resolves site.test to loopback, and knows no other name.
type names struct{}

func (names) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	if host == "site.test" {
		return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
	}
	return nil, nil
}

func allow(t *testing.T, addresses ...string) netguard.Policy {
	t.Helper()
	policy, err := netguard.ParsePolicy(addresses)
	require.NoError(t, err)
	return policy
}

func naming(want string) func(context.Context, string) bool {
	return func(_ context.Context, host string) bool { return host == want }
}

func start(t *testing.T, config egress.Config) *egress.Proxy {
	t.Helper()
	config.Resolver = names{}
	proxy, err := egress.Start(config)
	require.NoError(t, err)
	t.Cleanup(proxy.Close)
	return proxy
}

func startOpen(t *testing.T) *egress.Proxy {
	t.Helper()
	return start(t, egress.Config{Policy: allow(t, "127.0.0.1")})
}

func unstarted(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelDebug)
	t.Cleanup(server.Close)
	return server
}

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := unstarted(t, handler)
	server.Start()
	return server
}

func serveTLS(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := unstarted(t, handler)
	server.EnableHTTP2 = true
	server.TLS = &tls.Config{NextProtos: []string{"h2", "http/1.1"}}
	server.StartTLS()
	return server
}

func hello(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "hello") }

func authorityOf(server *httptest.Server) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
}

// through returns a client that, like a browser told to, ignores certificate errors.
func through(t *testing.T, proxy *egress.Proxy) *http.Client {
	t.Helper()
	address, err := url.Parse(proxy.URL())
	require.NoError(t, err)
	transport := &http.Transport{
		Proxy: http.ProxyURL(address), TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, ForceAttemptHTTP2: true, DisableCompression: true,
	}
	t.Cleanup(transport.CloseIdleConnections)
	return &http.Client{Transport: transport}
}

func dial(t *testing.T, proxy *egress.Proxy) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", weburl.MustParse(proxy.URL()).Host())
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func assertReaches(t *testing.T, proxy *egress.Proxy, target string) *http.Response {
	t.Helper()
	response, err := through(t, proxy).Get(target)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	assert.Equal(t, "hello", string(body))
	assert.Nil(t, proxy.Failure(weburl.MustParse(target)))
	return response
}

func assertFails(t *testing.T, proxy *egress.Proxy, target string, reason outcome.Reason, retry bool, detail string) {
	t.Helper()
	if response, err := through(t, proxy).Get(target); err == nil {
		defer response.Body.Close()
		assert.NotEmpty(t, response.Header.Get(egress.FailureHeader), target)
		assert.Zero(t, response.ContentLength, "a page must not learn why")
	}
	failure := proxy.Failure(weburl.MustParse(target))
	require.NotNil(t, failure, target)
	assert.Equal(t, reason, failure.Reason, failure.Detail)
	assert.Equal(t, retry, failure.Retry, failure.Detail)
	assert.Contains(t, failure.Detail, detail)
}
