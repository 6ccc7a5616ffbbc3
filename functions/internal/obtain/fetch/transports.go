package fetch

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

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

// TLS says how a server's certificate is checked. The zero value uses the system's authorities.
type TLS struct {
	// CAPEM holds authorities to trust besides the system's.
	CAPEM              string
	InsecureSkipVerify bool
}

// transports keeps one connection pool for each way of vetting a connection, so that no request
// rides on a connection that it could not have opened itself.
type transports struct {
	guarded, unguarded *netguard.Dialer

	mu    sync.Mutex
	pools *simplelru.LRU[vetting, *http.Transport]
}

type vetting struct {
	// trusted is of what is dialled: the proxy, if there is one.
	trusted bool
	tls     TLS
	proxy   string
}

func newTransports(config Config) *transports {
	names := netguard.NewDNSCache(config.Resolver)
	// Only a size under 1 fails.
	pools, _ := simplelru.NewLRU(maxPools, func(_ vetting, t *http.Transport) { t.CloseIdleConnections() })
	return &transports{
		guarded:   netguard.NewDialer(config.Policy, names),
		unguarded: netguard.NewDialer(netguard.AllowAll(), names),
		pools:     pools,
	}
}

func (t *transports) get(req Request) (*http.Transport, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	key := vetting{trusted: req.Trusted, tls: req.TLS}
	if proxy := req.Proxy; proxy.URL != nil {
		key.trusted, key.proxy = proxy.Trusted, proxy.URL.String()
	}
	if transport, ok := t.pools.Get(key); ok {
		return transport, nil
	}

	tlsConfig, err := req.TLS.config()
	if err != nil {
		return nil, err
	}
	dialer := t.guarded
	if key.trusted {
		dialer = t.unguarded
	}
	transport := &http.Transport{
		DialContext:            dialer.DialContext,
		Proxy:                  http.ProxyURL(req.Proxy.URL),
		OnProxyConnectResponse: checkTunnel,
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
	t.pools.Add(key, transport)
	return transport, nil
}

func (t *transports) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pools.Purge()
}

func (s TLS) config() (*tls.Config, error) {
	config := &tls.Config{
		InsecureSkipVerify: s.InsecureSkipVerify, //nolint:gosec // The website's owner asked for it.
		ClientSessionCache: tls.NewLRUClientSessionCache(256),
	}
	if s.CAPEM == "" {
		return config, nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM([]byte(s.CAPEM)) {
		return nil, final(outcome.TLSError, "global_config.tls.ca_pem holds no certificate; give the text that starts with -----BEGIN CERTIFICATE-----")
	}
	config.RootCAs = roots
	return config, nil
}
