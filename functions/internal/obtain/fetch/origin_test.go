package fetch_test

import (
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/functions/internal/obtain/fetch"
	"github.com/trawl/trawl/shared/netfault"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

const limit = 1 << 20

// origin is a loopback server, with a client whose policy refuses it unless a request is trusted.
type origin struct {
	*httptest.Server
	client      *fetch.Client
	connections atomic.Int32
}

func newOrigin(t *testing.T, handler http.HandlerFunc) *origin {
	t.Helper()
	o := &origin{Server: httptest.NewUnstartedServer(handler), client: fetch.NewClient(fetch.Config{})}
	o.Config.ErrorLog = log.New(io.Discard, "", 0)
	o.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			o.connections.Add(1)
		}
	}
	t.Cleanup(o.Close)
	t.Cleanup(o.client.Close)
	return o
}

func serve(t *testing.T, handler http.HandlerFunc) *origin {
	t.Helper()
	o := newOrigin(t, handler)
	o.Start()
	return o
}

func serveTLS(t *testing.T, handler http.HandlerFunc) *origin {
	t.Helper()
	o := newOrigin(t, handler)
	o.EnableHTTP2 = true
	o.StartTLS()
	return o
}

// encoded answers with body, labelled as being in the given coding.
func encoded(coding string, body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", coding)
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		_, _ = w.Write(body)
	}
}

// verbatim sends these bytes in place of a response, and hangs up.
func verbatim(response string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_, _ = io.WriteString(conn, response)
			_ = conn.Close()
		}
	}
}

// stalling sends the start of a body and then nothing, until the client leaves.
func stalling(contentLength string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if contentLength != "" {
			w.Header().Set("Content-Length", contentLength)
		}
		_, _ = io.WriteString(w, "start")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}
}

func (o *origin) request() fetch.Request {
	return fetch.Request{URL: weburl.MustParse(o.URL + "/?token=secret"), Trusted: true}
}

func (o *origin) open(t *testing.T) *fetch.Response {
	t.Helper()
	resp, err := o.client.Do(t.Context(), o.request())
	require.NoError(t, err)
	t.Cleanup(resp.Close)
	return resp
}

func (o *origin) read(t *testing.T, req fetch.Request) ([]byte, error) {
	t.Helper()
	resp, err := o.client.Do(t.Context(), req)
	if err != nil {
		return nil, err
	}
	defer resp.Close()
	return resp.ReadAll(limit)
}

func assertFault(t *testing.T, err error, reason outcome.Reason, retry bool) {
	t.Helper()
	var fault *netfault.Error
	require.ErrorAs(t, err, &fault)
	assert.Equal(t, reason, fault.Reason, fault.Error())
	assert.Equal(t, retry, fault.Retry, fault.Error())
	assert.NotRegexp(t, `secret|net/http|dial tcp|x509|EOF|context`, fault.Error())
}
