package egress

import (
	"net/http"
	"net/http/httputil"
	"strings"
	"time"

	"github.com/trawl/trawl/shared/netfault"
	"github.com/trawl/trawl/shared/webconn"
)

const (
	// idlePerHost is enough for a few contexts, each of which opens up to six connections to a host.
	idlePerHost = 32
	idleInAll   = 256
	idleTimeout = 45 * time.Second
)

func (p *Proxy) newTransport() webconn.Transport {
	return p.sites.Transport(&http.Transport{
		MaxIdleConns:           idleInAll,
		MaxIdleConnsPerHost:    idlePerHost,
		IdleConnTimeout:        idleTimeout,
		MaxResponseHeaderBytes: netfault.MaxHeaderBytes,
		DisableCompression:     true,
	})
}

// forward passes on a request for an http URL, and any upgrade that follows it.
func (p *Proxy) forward(w http.ResponseWriter, r *http.Request) {
	target := endpointOf(r.URL)
	if err := p.vet(r.Context(), target); err != nil {
		p.refuse(w, r, target, err)
		return
	}
	relay := httputil.ReverseProxy{
		Transport:     p.transport,
		FlushInterval: -1,
		ErrorLog:      quiet,
		Rewrite:       p.restore,
		ModifyResponse: func(response *http.Response) error {
			if p.config.Upstream != nil && response.StatusCode == http.StatusProxyAuthRequired {
				return netfault.ProxyRefusal()
			}
			p.failures.Remove(target)
			response.Header.Del(FailureHeader)
			// An empty entry stops the server from making up a value that the origin did not send.
			w.Header()["Content-Type"], w.Header()["Date"] = nil, nil
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) { p.refuse(w, r, target, err) },
	}
	relay.ServeHTTP(w, r)
}

// restore undoes net/http's tidying, so that the origin gets what the browser would have sent it.
func (p *Proxy) restore(r *httputil.ProxyRequest) {
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values, ok := r.In.Header[name]; ok {
			r.Out.Header[name] = values
		}
	}
	if r.In.Header.Get("Proxy-Connection") == "keep-alive" && r.Out.Header.Get("Connection") == "" {
		r.Out.Header.Set("Connection", "keep-alive")
	}

	u := r.Out.URL
	u.RawQuery = r.In.URL.RawQuery
	if u.RawPath == "" || u.RawPath == u.EscapedPath() {
		return
	}
	// Only an opaque path is sent byte for byte. An HTTP proxy needs it in the absolute form, and
	// so does a path that would be read as a host.
	u.Opaque = u.RawPath
	if webconn.Forwards(p.config.Upstream) || strings.HasPrefix(u.RawPath, "//") {
		u.Opaque = "//" + u.Host + u.RawPath
	}
}
