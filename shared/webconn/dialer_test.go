package webconn_test

import (
	"bufio"
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/netfault"
	"github.com/trawl/trawl/shared/netguard"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/webconn"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type signer struct {
	*x509.Certificate
	key crypto.Signer
	// address is where its certificate is published.
	address string
}

// authority publishes its certificates on loopback.
type authority struct {
	*httptest.Server
	mux     *http.ServeMux
	fetches atomic.Int32
	root    signer
	encode  func(der []byte) []byte
}

func newAuthority(t *testing.T) *authority {
	a := &authority{mux: http.NewServeMux(), encode: slices.Clone[[]byte]}
	a.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		a.fetches.Add(1)
		a.mux.ServeHTTP(w, r)
	}))
	t.Cleanup(a.Close)
	a.root = a.issue(signer{}, newKey(), asCA)
	return a
}

func newKey() crypto.Signer { return must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)) }

func asCA(c *x509.Certificate) { c.IsCA, c.KeyUsage = true, x509.KeyUsageCertSign }

func forLoopback(c *x509.Certificate) { c.IPAddresses = []net.IP{net.IPv4(127, 0, 0, 1)} }

func (a *authority) issue(by signer, key crypto.Signer, edits ...func(*x509.Certificate)) signer {
	name := rand.Text()
	c := &x509.Certificate{Subject: pkix.Name{CommonName: name}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour), BasicConstraintsValid: true}
	if by.key == nil {
		by = signer{Certificate: c, key: key}
	} else {
		c.IssuingCertificateURL = []string{"ldap://directory.test/ca", by.address}
	}
	for _, edit := range edits {
		edit(c)
	}
	der := must(x509.CreateCertificate(rand.Reader, c, by.Certificate, key.Public(), by.key))
	a.mux.HandleFunc("/"+name, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(a.encode(der)) })
	return signer{must(x509.ParseCertificate(der)), key, a.URL + "/" + name}
}

// below returns the last of a chain of intermediates under the root.
func (a *authority) below(links int) signer {
	last := a.root
	for range links {
		last = a.issue(last, newKey(), asCA)
	}
	return last
}

// route trusts the authority's root, and lets all of loopback through its guard.
func (a *authority) route() webconn.Config {
	open := netguard.NewDialer(netguard.AllowAll(), nil)
	return webconn.Config{Dial: open.DialContext, Guard: open, TLS: config.TLS{CAPEM: string(asPEM(a.root.Raw))}}
}

func asPEM(der []byte) []byte { return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}) }

func asPKCS7(der []byte) []byte {
	wrap := func(class, tag int, parts ...[]byte) []byte {
		return must(asn1.Marshal(asn1.RawValue{Class: class, Tag: tag, IsCompound: true, Bytes: slices.Concat(parts...)}))
	}
	oid := func(last int) []byte { return must(asn1.Marshal(asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 7, last})) }
	none := wrap(0, asn1.TagSet)
	signed := wrap(0, asn1.TagSequence, must(asn1.Marshal(1)), none, wrap(0, asn1.TagSequence, oid(1)), wrap(asn1.ClassContextSpecific, 0, der), none)
	return wrap(0, asn1.TagSequence, oid(2), wrap(asn1.ClassContextSpecific, 0, signed))
}

func only(leaf signer) *tls.Config {
	return &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{leaf.Raw}, PrivateKey: leaf.key}}}
}

// serveTLS answers with the request's protocol, unless it is given a handler.
func serveTLS(t *testing.T, settings *tls.Config, handler http.HandlerFunc) string {
	if handler == nil {
		handler = func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Proto) }
	}
	server := httptest.NewUnstartedServer(handler)
	server.TLS, server.EnableHTTP2, server.Config.ErrorLog = settings, settings.MaxVersion == 0, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.URL
}

func client(t *testing.T, route webconn.Config) *http.Client {
	c := &http.Client{Transport: must(webconn.NewDialer(route)).Transport(&http.Transport{})}
	t.Cleanup(c.CloseIdleConnections)
	return c
}

func get(c *http.Client, address string) (string, error) {
	response, err := c.Get(address)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

func assertRefused(t *testing.T, err error, retry bool, words string) {
	t.Helper()
	require.Error(t, err)
	fault := netfault.Explain("the site", err)
	assert.Equal(t, []any{outcome.TLSError, retry, false}, []any{fault.Reason, fault.Retry, fault.Unreached}, fault.Error())
	assert.ErrorContains(t, fault, words)
}

func TestMissingIssuersAreFetchedOnceInAnyFormat(t *testing.T) {
	t.Parallel()
	for name, encode := range map[string]func([]byte) []byte{
		"DER": slices.Clone[[]byte], "PEM": asPEM, "PKCS #7": asPKCS7, "PKCS #7 in PEM": func(der []byte) []byte { return asPEM(asPKCS7(der)) },
	} {
		a := newAuthority(t)
		a.encode = encode
		issuer, c := a.below(3), client(t, a.route())
		var sites sync.WaitGroup
		for range 4 {
			site := serveTLS(t, only(a.issue(issuer, newKey(), forLoopback)), nil)
			sites.Go(func() {
				body, err := get(c, site)
				assert.NoError(t, err, name)
				assert.Equal(t, "HTTP/2.0", body, name)
			})
		}
		sites.Wait()
		assert.EqualValues(t, 3, a.fetches.Load(), name)
	}
}

func TestFetchingAnIssuerNeverWeakensTheCheck(t *testing.T) {
	t.Parallel()
	expired := func(c *x509.Certificate) { c.NotAfter = time.Now().Add(-time.Minute) }
	for name, c := range map[string]struct {
		leaf    func(a *authority) signer
		words   string
		fetches int
	}{
		"another name": {func(a *authority) signer { return a.issue(a.below(1), newKey()) }, "another name", 0},
		"expired":      {func(a *authority) signer { return a.issue(a.below(1), newKey(), forLoopback, expired) }, "expired", 0},
		"self-signed":  {func(a *authority) signer { return a.issue(signer{}, newKey(), forLoopback) }, "unknown authority", 0},
		"for clients": {func(a *authority) signer {
			return a.issue(a.root, newKey(), forLoopback, func(c *x509.Certificate) { c.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth} })
		}, "not valid", 0},
		"a root of its own":       {func(a *authority) signer { return a.issue(a.issue(signer{}, newKey(), asCA), newKey(), forLoopback) }, "unknown authority", 1},
		"an issuer that is no CA": {func(a *authority) signer { return a.issue(a.issue(a.root, newKey()), newKey(), forLoopback) }, "unknown authority", 2},
		"an expired issuer": {func(a *authority) signer {
			return a.issue(a.issue(a.root, newKey(), asCA, expired), newKey(), forLoopback)
		}, "expired", 1},
		"too long a chain": {func(a *authority) signer { return a.issue(a.below(6), newKey(), forLoopback) }, "unknown authority", 5},
		"too large a file": {func(a *authority) signer {
			a.encode = func(der []byte) []byte { return append(asPEM(der), make([]byte, 64<<10)...) }
			return a.issue(a.below(1), newKey(), forLoopback)
		}, "64 KiB", 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newAuthority(t)
			site, client := serveTLS(t, only(c.leaf(a)), nil), client(t, a.route())
			for range 2 {
				_, err := get(client, site)
				assertRefused(t, err, false, c.words)
			}
			assert.EqualValues(t, c.fetches, a.fetches.Load())
		})
	}
}

func TestAnIssuerThatIsBrieflyAwayIsAskedAgain(t *testing.T) {
	t.Parallel()
	a := newAuthority(t)
	issuer := a.below(1)
	moved := issuer.address
	a.mux.HandleFunc("/moved", func(w http.ResponseWriter, r *http.Request) {
		if a.fetches.Load() == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			http.Redirect(w, r, moved, http.StatusFound)
		}
	})
	issuer.address = a.URL + "/moved"
	site, c := serveTLS(t, only(a.issue(issuer, newKey(), forLoopback)), nil), client(t, a.route())
	_, err := get(c, site)
	assertRefused(t, err, true, "HTTP 503")
	_, err = get(c, site)
	assert.NoError(t, err)
}

// serveProxy returns a proxy, and a count of the requests that it has forwarded.
func serveProxy(t *testing.T) (*url.URL, *atomic.Int32) {
	forwarded := new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect {
			forwarded.Add(1)
			_, _ = io.WriteString(w, must(get(&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}, r.RequestURI)))
			return
		}
		site := must(net.Dial("tcp", r.Host))
		conn, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
		var sending sync.WaitGroup
		sending.Go(func() { _, _ = io.Copy(site, conn); _ = site.Close() })
		_, _ = io.Copy(conn, site)
		_ = conn.Close()
		sending.Wait()
	}))
	t.Cleanup(server.Close)
	return must(url.Parse(server.URL)), forwarded
}

type toLoopback struct{}

func (toLoopback) LookupNetIP(context.Context, string, string) ([]netip.Addr, error) {
	return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
}

func TestTheGuardJudgesAnIssuersAddressEvenForATrustedSite(t *testing.T) {
	t.Parallel()
	a := newAuthority(t)
	proxy, forwarded := serveProxy(t)
	for _, host := range []string{"127.0.0.1", "issuer.test"} {
		issuer := a.below(1)
		issuer.address = strings.Replace(issuer.address, "127.0.0.1", host, 1)
		site := serveTLS(t, only(a.issue(issuer, newKey(), forLoopback)), nil)
		for _, through := range []*url.URL{nil, proxy} {
			route := a.route()
			route.Guard, route.Proxy = netguard.NewDialer(netguard.Policy{}, toLoopback{}), through
			_, err := get(client(t, route), site)
			assertRefused(t, err, false, "could not be fetched")
		}
	}
	assert.Zero(t, a.fetches.Load()+forwarded.Load())
}

func TestAnIssuerIsFetchedThroughTheProxy(t *testing.T) {
	t.Parallel()
	a := newAuthority(t)
	route := a.route()
	proxy, forwarded := serveProxy(t)
	route.Proxy = proxy
	body, err := get(client(t, route), serveTLS(t, only(a.issue(a.below(2), newKey(), forLoopback)), nil))
	require.NoError(t, err)
	assert.Equal(t, "HTTP/2.0", body)
	assert.EqualValues(t, 2, forwarded.Load())
}

func TestRSAKeyExchangeIsALastResort(t *testing.T) {
	t.Parallel()
	a := newAuthority(t)
	leaf := a.issue(a.root, must(rsa.GenerateKey(rand.Reader, 2048)), forLoopback)
	for _, suites := range [][]uint16{
		{tls.TLS_RSA_WITH_AES_256_CBC_SHA},
		{tls.TLS_RSA_WITH_AES_256_GCM_SHA384},
		{tls.TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_128_GCM_SHA256},
	} {
		settings := only(leaf)
		settings.MaxVersion, settings.CipherSuites = tls.VersionTLS12, suites
		body, err := get(client(t, a.route()), serveTLS(t, settings, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.TLS.CipherSuite) }))
		require.NoError(t, err)
		assert.Equal(t, fmt.Sprint(suites[0]), body)
	}
}

func TestEveryResponseOnAKeptConnectionIsMendedInsideTLS(t *testing.T) {
	t.Parallel()
	a := newAuthority(t)
	settings := only(a.issue(a.root, newKey(), forLoopback))
	settings.MaxVersion = tls.VersionTLS13 // and so no HTTP/2
	site := serveTLS(t, settings, func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		reader := bufio.NewReader(conn)
		for n := 0; ; n++ {
			fmt.Fprintf(conn, "HTTP/1.1 200 OK\r\nstray\r\nTransfer-Encoding: chunked\r\nTransfer-Encoding: chunked\r\n\r\n1\n%d\n0\n\n", n)
			if _, err := http.ReadRequest(reader); err != nil {
				return
			}
		}
	})
	proxy, _ := serveProxy(t)
	for _, through := range []*url.URL{nil, proxy} {
		route := a.route()
		route.Proxy = through
		c := client(t, route)
		for _, want := range []string{"0", "1", "2"} {
			body, err := get(c, site)
			require.NoError(t, err)
			assert.Equal(t, want, body)
		}
	}
}
