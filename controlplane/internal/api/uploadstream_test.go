package api

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAWaitForAnUploadEndsWithItsCause(t *testing.T) {
	t.Parallel()
	for want, patience := range map[string]time.Duration{"nothing came for 50ms": 50 * time.Millisecond, errServerStopping.Error(): time.Hour} {
		stopping, ended := make(chan struct{}), make(chan error, 1)
		server := httptest.NewServer(watchBody(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			if patience == time.Hour {
				close(stopping)
			}
			_, err := io.ReadAll(r.Body)
			ended <- err
		}), stopping, patience))
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", server.Listener.Addr().String())
		require.NoError(t, err)
		_, err = io.WriteString(conn, "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\nhalf")
		require.NoError(t, err)
		assert.EqualError(t, <-ended, want)
		require.NoError(t, conn.Close())
		server.Close()
	}
}
