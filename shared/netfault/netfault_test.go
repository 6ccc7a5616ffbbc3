package netfault_test

import (
	"context"
	"net"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/shared/netfault"
	"github.com/trawl/trawl/shared/netguard"
	"github.com/trawl/trawl/shared/outcome"
)

func TestASilentHostIsATimeoutThatNamesTheLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dialer := netguard.NewDialer(netguard.AllowAll(), nil)
		dialer.Dial = func(ctx context.Context, _, _ string) (net.Conn, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		}
		_, err := dialer.DialContext(t.Context(), "tcp", "127.0.0.1:80")

		fault := netfault.Explain("shop.test", err)
		assert.Equal(t, outcome.Timeout, fault.Reason)
		assert.True(t, fault.Retry)
		assert.EqualError(t, fault, "connecting to shop.test timed out: no answer within 5s")
		assert.EqualError(t, netfault.Explain("shop.test", &net.OpError{Op: "proxyconnect", Err: err}), "connecting to the proxy timed out: no answer within 5s")
	})
}
