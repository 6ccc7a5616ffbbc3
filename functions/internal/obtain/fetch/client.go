// Package fetch performs one HTTP exchange and reads its body as a browser would. Redirects,
// cookies, robots.txt, permits and retries belong to its caller.
//
// It promises that an untrusted request reaches only addresses that the policy allows, that a body
// which ended early is never passed off as whole, and that a body costs memory in proportion to
// the caller's limit. Every error is a *netfault.Error, except that once the caller's context has ended it
// is that context's cause.
package fetch

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/netfault"
	"github.com/trawl/trawl/shared/netguard"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/webconn"
	"github.com/trawl/trawl/shared/weburl"
)

const defaultTimeout = 30 * time.Second

// Config is what the operator decides for all requests.
type Config struct {
	// Policy judges the addresses of requests that are not Trusted.
	Policy netguard.Policy
	// Resolver is the system's when nil.
	Resolver netguard.Resolver
	// FileLimit bounds the connections that are kept open. It is the process's when zero.
	FileLimit int
}

// Request is one request.
type Request struct {
	URL weburl.URL
	// Method is GET when empty.
	Method string
	Body   []byte
	// Header is not changed. Accept and Accept-Encoding default to a browser's.
	Header http.Header
	// Timeout covers the whole response, body included. Zero means 30 s.
	Timeout time.Duration
	// Trusted lifts the address guard, for a host that the local user named.
	Trusted bool
	TLS     config.TLS
	Proxy   Proxy
}

// Do returns once the response's headers are in, whatever its status. The caller must close the
// Response. A request is sent again only if a kept-alive connection died before any answer.
func (c *Client) Do(ctx context.Context, req Request) (*Response, error) {
	header, err := requestHeader(req.Header)
	if err != nil {
		return nil, err
	}
	transport, err := c.transport(req)
	if err != nil {
		return nil, err
	}
	if req.Proxy.URL != nil && !req.Trusted {
		if err := c.guarded.Check(ctx, req.URL.Hostname()); err != nil {
			return nil, netfault.Explain(req.URL.Host(), err)
		}
	}

	ex := newExchange(ctx, cmp.Or(req.Timeout, defaultTimeout))
	sent := http.Request{Method: cmp.Or(req.Method, http.MethodGet), URL: req.target(), Header: header}
	if len(req.Body) > 0 {
		sent.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(req.Body)), nil }
		sent.Body, sent.ContentLength = io.NopCloser(bytes.NewReader(req.Body)), int64(len(req.Body))
	}
	// An http.Client would parse Location, and fail on many that browsers follow.
	resp, err := transport.RoundTrip(sent.WithContext(ex.bounded)) //nolint:bodyclose // Response.Close does.
	if err != nil {
		defer ex.end()
		return nil, ex.blame(netfault.Explain(req.URL.Host(), err))
	}
	response := newResponse(ex, resp)
	if req.Proxy.URL != nil && response.Status == http.StatusProxyAuthRequired {
		response.Close()
		return nil, netfault.ProxyRefusal()
	}
	return response, nil
}

func requestHeader(given http.Header) (http.Header, error) {
	for name, values := range given {
		for _, value := range values {
			if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
				return nil, netfault.Final(outcome.InternalError, "the request header %q holds a character that HTTP forbids; remove it", name)
			}
		}
	}
	header := http.Header{
		"Accept":          {"text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"},
		"Accept-Encoding": {"gzip, deflate, br, zstd"},
	}
	maps.Copy(header, given)
	return header, nil
}

// exchange is the lifetime of one request and its response.
type exchange struct {
	caller  context.Context
	bounded context.Context // caller, ended early by timeout or cancel
	cancel  context.CancelFunc
	timeout time.Duration
	timer   *time.Timer
	// streaming is set once timeout bounds each read, and not the whole.
	streaming bool
}

func newExchange(ctx context.Context, timeout time.Duration) exchange {
	bounded, cancel := context.WithCancel(ctx)
	return exchange{caller: ctx, bounded: bounded, cancel: cancel, timeout: timeout, timer: time.AfterFunc(timeout, cancel)}
}

func (ex exchange) end() {
	ex.timer.Stop()
	ex.cancel()
}

// blame returns fault, unless it is only a symptom of the exchange having been ended.
func (ex exchange) blame(fault error) error {
	switch {
	case ex.caller.Err() != nil:
		return context.Cause(ex.caller)
	case ex.bounded.Err() != nil && ex.streaming:
		return netfault.Transient(outcome.Timeout, "the download stalled for %s", ex.timeout)
	case ex.bounded.Err() != nil:
		return netfault.Transient(outcome.Timeout, "no complete response within %s", ex.timeout)
	}
	return fault
}

// Proxy is what a request goes through. The zero value is a direct connection.
type Proxy struct {
	// URL has the scheme http, https or socks5, and may hold a user and password.
	URL *url.URL
	// Trusted lifts the address guard for the proxy itself, and not for what is asked of it.
	Trusted bool
}

// target returns the URL to send. An HTTP proxy needs the absolute form, which net/http does not
// give to an opaque path.
func (r *Request) target() *url.URL {
	u := r.URL.NetURL()
	forwarded := webconn.Forwards(r.Proxy.URL) && u.Scheme == "http"
	if forwarded && u.Opaque != "" {
		u.Opaque = "//" + u.Host + r.URL.Path()
	}
	return u
}
