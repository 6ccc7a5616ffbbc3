package api

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// overBothProtocols gives check the reply of handler, over HTTP/1.1 and over HTTP/2.
func overBothProtocols(t *testing.T, patience time.Duration, handler http.HandlerFunc, check func(*testing.T, io.Reader)) {
	t.Helper()
	for name, http2 := range map[string]bool{"HTTP1": false, "HTTP2": true} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewUnstartedServer(dropStalledReaders(handler, patience))
			server.EnableHTTP2 = http2
			server.StartTLS()
			defer server.Close()
			request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
			require.NoError(t, err)
			response, err := server.Client().Do(request)
			require.NoError(t, err)
			defer response.Body.Close()
			check(t, response.Body)
		})
	}
}

func TestAReplyThatIsNotReadIsBrokenOff(t *testing.T) {
	t.Parallel()
	ended := make(chan error, 1)
	overBothProtocols(t, 200*time.Millisecond, func(w http.ResponseWriter, _ *http.Request) {
		err := untimedStart(w)
		for chunk := make([]byte, exportChunk); err == nil; {
			_, err = w.Write(chunk)
		}
		ended <- err
	}, func(t *testing.T, body io.Reader) {
		t.Helper()
		select {
		case <-ended:
		case <-time.After(time.Minute):
			require.FailNow(t, "the handler still waits for its reader")
		}
		_, err := io.Copy(io.Discard, body)
		assert.Error(t, err, "a reply that was cut must not look whole")
	})
}

// untimedStart sends the headers, which a busy machine must not make late.
func untimedStart(w http.ResponseWriter) error {
	return http.NewResponseController(w.(*timedReply).ResponseWriter).Flush()
}

// deadlines is a reply that notes whether each write had a deadline.
type deadlines struct {
	*httptest.ResponseRecorder
	set   bool
	timed []bool
}

func (d *deadlines) SetWriteDeadline(at time.Time) error { d.set = !at.IsZero(); return nil }
func (d *deadlines) Write(p []byte) (int, error)         { d.Flush(); return len(p), nil }
func (d *deadlines) Flush()                              { d.timed = append(d.timed, d.set) }

func TestOnlyAWriteIsTimedSoThatAStreamMayBeSilent(t *testing.T) {
	t.Parallel()
	reply := &deadlines{ResponseRecorder: httptest.NewRecorder()}
	DropStalledReaders(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		n, err := w.Write(make([]byte, exportChunk+1))
		assert.NoError(t, err)
		assert.Equal(t, exportChunk+1, n)
		assert.False(t, reply.set)
		assert.NoError(t, http.NewResponseController(w).Flush())
		assert.False(t, reply.set)
	})).ServeHTTP(reply, nil)
	assert.Equal(t, []bool{true, true, true}, reply.timed, "two chunks and a flush")
}
