package fetch_test

import (
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/functions/internal/obtain/fetch"
)

func TestIdleConnectionsOfHTTP2StayWithinTheFileLimit(t *testing.T) {
	t.Parallel()
	const files = 8
	client := fetch.NewClient(fetch.Config{FileLimit: files})
	defer client.Close()
	var open atomic.Int32
	for range 2 * files {
		o := newOrigin(t, func(_ http.ResponseWriter, r *http.Request) { assert.Equal(t, 2, r.ProtoMajor) })
		o.client, o.EnableHTTP2 = client, true
		o.Config.ConnState = func(_ net.Conn, state http.ConnState) {
			open.Add(map[http.ConnState]int32{http.StateNew: 1, http.StateClosed: -1}[state])
		}
		o.StartTLS()
		req := o.request()
		req.TLS.InsecureSkipVerify = true
		_, err := o.read(t, req)
		require.NoError(t, err)
	}
	assert.Eventually(t, func() bool { return open.Load() <= files/2 }, 30*time.Second, time.Millisecond, "long before they time out")
}
