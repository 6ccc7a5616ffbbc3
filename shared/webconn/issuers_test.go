package webconn

import (
	"context"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnIssuerThatHangsIsLeftAloneForAWhile(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var dials atomic.Int32
		silent := &Dialer{}
		silent.config.Dial = func(context.Context, string, string) (net.Conn, error) {
			dials.Add(1)
			<-t.Context().Done()
			return nil, net.ErrClosed
		}
		answers, err := lru.New[string, *issuerAnswer](1)
		require.NoError(t, err)
		s := &issuers{answers: answers, transport: silent.Transport(&http.Transport{})}
		ask := func() {
			_, err := s.get(t.Context(), "http://127.0.0.1/issuer")
			assert.ErrorIs(t, err, context.DeadlineExceeded)
		}
		var handshakes sync.WaitGroup
		for range 4 {
			handshakes.Go(ask)
		}
		handshakes.Wait()
		assert.EqualValues(t, 1, dials.Load())

		<-time.After(2 * silenceTTL)
		ask()
		assert.EqualValues(t, 2, dials.Load())
	})
}
