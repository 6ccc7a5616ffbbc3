package egress_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/mxschmitt/playwright-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/fleet/internal/egress"
	"github.com/trawl/trawl/fleet/test/browsertest"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// ways are functions of a URL that request it, and settle once it has answered or failed. A beacon
// tells neither, so its test waits on the proxy or the target.
var ways = map[string]string{
	"frame":     `u => new Promise(done => document.body.append(Object.assign(document.createElement("iframe"), {src: u, onload: () => done()})))`,
	"img":       `u => new Promise(done => Object.assign(new Image(), {src: u, onload: () => done(), onerror: () => done()}))`,
	"fetch":     `u => fetch(u, {mode: "no-cors"}).then(() => {}, () => {})`,
	"redirect":  `u => fetch("/?to=" + encodeURIComponent(u), {mode: "no-cors"}).then(() => {}, () => {})`,
	"beacon":    `u => { navigator.sendBeacon(u, "x") }`,
	"websocket": `u => new Promise(done => new WebSocket(u.replace("http", "ws")).onclose = () => done())`,
	"worker": `u => new Promise(done => {
		const worker = new Worker(URL.createObjectURL(new Blob(['onmessage = e => fetch(e.data, {mode: "no-cors"}).finally(() => postMessage(0))'])))
		worker.onmessage = () => done()
		worker.postMessage(u)
	})`,
}

func home(w http.ResponseWriter, r *http.Request) {
	if to := r.URL.Query().Get("to"); to != "" {
		http.Redirect(w, r, to, http.StatusFound)
		return
	}
	_, _ = io.WriteString(w, "<!doctype html><body>home")
}

func browse(t *testing.T, proxy *egress.Proxy, target string) playwright.Page {
	t.Helper()
	tab, err := browsertest.Browser(t).NewContext(playwright.BrowserNewContextOptions{
		Proxy: &playwright.Proxy{Server: proxy.URL()}, IgnoreHttpsErrors: new(proxy.VerifiesTLS()),
	})
	require.NoError(t, err)
	t.Cleanup(func() { _ = tab.Close() })
	page, err := tab.NewPage()
	require.NoError(t, err)
	_, err = page.Goto(target)
	require.NoError(t, err)
	return page
}

// serveTarget tells of the first request to it. It is on 127.0.0.1, which the browser could reach
// if it went around the proxy.
func serveTarget(t *testing.T) (target *httptest.Server, reached chan struct{}) {
	reached = make(chan struct{}, 1)
	return serve(t, func(http.ResponseWriter, *http.Request) {
		select {
		case reached <- struct{}{}:
		default:
		}
	}), reached
}

func TestAPageReachesAnotherAddressOnlyIfItIsAllowed(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.2:0")
	if err != nil {
		t.Skip("this system has only one loopback address")
	}
	site := unstarted(t, home)
	require.NoError(t, site.Listener.Close())
	site.Listener = listener
	site.Start()

	for _, allowed := range []bool{true, false} {
		policy := allow(t, "127.0.0.2")
		if allowed {
			policy = allow(t, "127.0.0.1", "127.0.0.2")
		}
		proxy := start(t, egress.Config{Policy: policy})
		page := browse(t, proxy, site.URL)
		for way, script := range ways {
			t.Run(fmt.Sprintf("%s allowed %t", way, allowed), func(t *testing.T) {
				target, reached := serveTarget(t)
				u := weburl.MustParse(target.URL)
				_, err := page.Evaluate(script, target.URL)
				require.NoError(t, err)
				require.Eventually(t, func() bool { return len(reached) > 0 || proxy.Failure(u) != nil }, time.Minute, 5*time.Millisecond)
				if assert.Equal(t, allowed, len(reached) > 0) && !allowed {
					assert.Equal(t, outcome.AddressBlocked, proxy.Failure(u).Reason)
				}
			})
		}
	}
}

func TestABrowserTrustsAnAuthorityThroughTheProxyAndNothingElse(t *testing.T) {
	t.Parallel()
	handler := func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Upgrade") == "" {
			_, _ = io.WriteString(w, r.Proto)
		} else if conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}); assert.NoError(t, err) {
			_ = conn.Close(websocket.StatusNormalClosure, "hello")
		}
	}
	secure, plain := serveTLS(t, handler), serve(t, handler)
	proxy := start(t, egress.Config{Policy: allow(t, "127.0.0.1"), TLS: config.TLS{CAPEM: authorityOf(secure)}})
	page := browse(t, proxy, plain.URL)
	for _, site := range []*httptest.Server{plain, secure} {
		said, err := page.Evaluate(`u => new Promise(done => new WebSocket(u.replace("http", "ws")).onclose = e => done(e.reason))`, site.URL)
		require.NoError(t, err)
		assert.Equal(t, "hello", said, site.URL)
	}
	_, err := page.Goto(secure.URL)
	require.NoError(t, err)
	html, err := page.Content()
	require.NoError(t, err)
	assert.Contains(t, html, "HTTP/2.0")

	misnamed := strings.Replace(secure.URL, "127.0.0.1", "site.test", 1)
	_, err = page.Goto(misnamed)
	require.Error(t, err)
	assert.ErrorContains(t, proxy.Failure(weburl.MustParse(misnamed)), "is for another name")
}
