package fetch

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/netfault"
	"github.com/trawl/trawl/shared/netguard"
	"github.com/trawl/trawl/shared/outcome"
)

const (
	// maxPools bounds the distinct proxies and TLS settings that keep connections open at one time.
	maxPools = 128
	// Under a host's concurrency, idlePerHost makes every request reconnect. Each idle connection
	// costs a file descriptor and two goroutines.
	idlePerHost = 64
	idlePerPool = 4096
	idleTimeout = 45 * time.Second

	handshakeTimeout = 10 * time.Second
	// An HTTP/2 connection that died silently would otherwise swallow every request to its host.
	pingAfter   = 10 * time.Second
	pingTimeout = 5 * time.Second

	// maxHeaderBytes is Chromium's limit.
	maxHeaderBytes = 256 << 10
)

// Client sends requests, and is safe for concurrent use. It keeps one connection pool for each way of
// vetting a connection, so that no request rides on a connection that it could not have opened itself.
type Client struct {
	guarded, unguarded *netguard.Dialer

	mu    sync.Mutex
	pools *simplelru.LRU[vetting, *http.Transport]
}

type vetting struct {
	// trusted is of what is dialled: the proxy, if there is one.
	trusted bool
	tls     config.TLS
	proxy   string
}

// NewClient returns a Client that ignores the environment's proxies.
func NewClient(c Config) *Client {
	names := netguard.NewDNSCache(c.Resolver)
	// Only a size under 1 fails.
	pools, _ := simplelru.NewLRU(maxPools, func(_ vetting, t *http.Transport) { t.CloseIdleConnections() })
	return &Client{
		guarded:   netguard.NewDialer(c.Policy, names),
		unguarded: netguard.NewDialer(netguard.AllowAll(), names),
		pools:     pools,
	}
}

func (c *Client) transport(req Request) (*http.Transport, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := vetting{trusted: req.Trusted, tls: req.TLS}
	if proxy := req.Proxy; proxy.URL != nil {
		key.trusted, key.proxy = proxy.Trusted, proxy.URL.String()
	}
	if transport, ok := c.pools.Get(key); ok {
		return transport, nil
	}

	tlsConfig, err := tlsConfigOf(req.TLS)
	if err != nil {
		return nil, err
	}
	dialer := c.guarded
	if key.trusted {
		dialer = c.unguarded
	}
	transport := &http.Transport{
		DialContext:            dialer.DialContext,
		Proxy:                  http.ProxyURL(req.Proxy.URL),
		OnProxyConnectResponse: netfault.CheckTunnel,
		TLSClientConfig:        tlsConfig,
		TLSHandshakeTimeout:    handshakeTimeout,
		ForceAttemptHTTP2:      true,
		HTTP2:                  &http.HTTP2Config{SendPingTimeout: pingAfter, PingTimeout: pingTimeout},
		MaxIdleConns:           idlePerPool,
		MaxIdleConnsPerHost:    idlePerHost,
		IdleConnTimeout:        idleTimeout,
		MaxResponseHeaderBytes: maxHeaderBytes,
		DisableCompression:     true,
	}
	c.pools.Add(key, transport)
	return transport, nil
}

// Close drops the idle connections.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pools.Purge()
}

func tlsConfigOf(s config.TLS) (*tls.Config, error) {
	c := &tls.Config{
		InsecureSkipVerify: s.InsecureSkipVerify, //nolint:gosec // The website's owner asked for it.
		ClientSessionCache: tls.NewLRUClientSessionCache(256),
	}
	if s.CAPEM == "" {
		return c, nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM([]byte(s.CAPEM)) {
		return nil, netfault.Final(outcome.TLSError, "global_config.tls.ca_pem holds no certificate; give the text that starts with -----BEGIN CERTIFICATE-----")
	}
	c.RootCAs = roots
	return c, nil
}
