package fetch_test

import (
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/functions/internal/obtain/fetch"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

func (o *origin) asProxy(scheme string) fetch.Proxy {
	return fetch.Proxy{URL: &url.URL{Scheme: scheme, Host: o.Listener.Addr().String(), User: url.UserPassword("user", "secret")}, Trusted: true}
}

func says(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }
}

func TestAProxyIsSentTheWholeURLAndItsPassword(t *testing.T) {
	t.Parallel()
	site := serve(t, says("direct"))
	proxy := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.RequestURI+" "+r.Header.Get("Proxy-Authorization"))
	})
	for _, path := range []string{"/a?b=c", "/a|b", "//a|b"} {
		req := fetch.Request{URL: weburl.MustParse(site.URL + path), Trusted: true, Proxy: proxy.asProxy("http")}
		body, err := site.read(t, req)
		require.NoError(t, err)
		assert.Equal(t, req.URL.String()+" Basic dXNlcjpzZWNyZXQ=", string(body))
	}
	body, err := site.read(t, site.request())
	require.NoError(t, err)
	assert.Equal(t, "direct", string(body))
}

func TestTheGuardJudgesAProxyAndItsTargetApart(t *testing.T) {
	t.Parallel()
	site, proxy := serve(t, says("direct")), serve(t, says("proxied"))
	req := site.request()
	req.Proxy = proxy.asProxy("http")
	_, err := site.read(t, req)
	require.NoError(t, err) // and leaves a connection that neither request below may use

	req.Trusted = false
	_, err = site.read(t, req)
	assertFault(t, err, outcome.AddressBlocked, false)

	req.Trusted, req.Proxy.Trusted = true, false
	_, err = site.read(t, req)
	assertFault(t, err, outcome.AddressBlocked, false)
}

func TestAProxyThatRefusesItsPasswordIsAnAuthenticationFailure(t *testing.T) {
	t.Parallel()
	proxy := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusProxyAuthRequired) })
	for _, site := range []*origin{serve(t, says("direct")), serveTLS(t, says("direct"))} {
		req := site.request()
		req.Proxy = proxy.asProxy("http")
		_, err := site.read(t, req)
		assertFault(t, err, outcome.AuthFailed, false)
	}
}

func TestASOCKSProxyCarriesTheRequest(t *testing.T) {
	t.Parallel()
	site := serve(t, says("direct"))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		// The greeting, the connection and the request each come in one piece.
		for _, reply := range []string{"\x05\x00", "\x05\x00\x00\x01\x00\x00\x00\x00\x00\x00", "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nsocks"} {
			_, _ = conn.Read(make([]byte, 4096))
			_, _ = io.Copy(conn, strings.NewReader(reply))
		}
	}()
	req := site.request()
	req.Proxy = fetch.Proxy{URL: &url.URL{Scheme: "socks5", Host: listener.Addr().String()}, Trusted: true}
	body, err := site.read(t, req)
	require.NoError(t, err)
	assert.Equal(t, "socks", string(body))
}
