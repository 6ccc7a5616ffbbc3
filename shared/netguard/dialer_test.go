package netguard_test

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/netguard"
)

// network is a pretend resolver and wire: no test here opens a socket.
type network struct {
	answers   []string
	lookupErr error
	// silent addresses never answer, and refusing ones fail at once.
	silent, refusing map[string]bool

	mu      sync.Mutex
	lookups int
	dialled []string
}

func (n *network) LookupNetIP(ctx context.Context, _, _ string) ([]netip.Addr, error) {
	n.mu.Lock()
	n.lookups++
	n.mu.Unlock()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(lookupTime):
	}
	var addrs []netip.Addr
	for _, a := range n.answers {
		addrs = append(addrs, netip.MustParseAddr(a))
	}
	return addrs, n.lookupErr
}

const lookupTime = 20 * time.Millisecond

func (n *network) dialer(policy netguard.Policy) *netguard.Dialer {
	d := netguard.NewDialer(policy, n)
	d.Dial = func(ctx context.Context, _, address string) (net.Conn, error) {
		n.mu.Lock()
		n.dialled = append(n.dialled, address)
		n.mu.Unlock()
		if n.silent[address] {
			<-ctx.Done()
			return nil, ctx.Err()
		}
		if n.refusing[address] {
			return nil, errors.New("refused")
		}
		conn, _ := net.Pipe()
		return conn, nil
	}
	return d
}

// inBubble runs test in parallel, on a clock that moves only while everything waits.
func inBubble(t *testing.T, test func(*testing.T)) {
	t.Helper()
	t.Parallel()
	synctest.Test(t, test)
}

func TestOnlyCheckedAddressesAreDialled(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		policy, err := netguard.ParsePolicy([]string{"127.0.0.2"})
		require.NoError(t, err)
		n := &network{answers: []string{"127.0.0.1", "::ffff:127.0.0.2"}}
		_, err = n.dialer(policy).DialContext(t.Context(), "tcp", "shop.test:80")
		require.NoError(t, err)
		assert.Equal(t, []string{"127.0.0.2:80"}, n.dialled)
		assert.Equal(t, 1, n.lookups)
	})
}

func TestInternalHostsAreRefusedBeforeAnyDial(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		n := &network{answers: []string{"127.0.0.3"}}
		d := n.dialer(netguard.Policy{})
		for _, address := range []string{"shop.test:80", "127.0.0.1:80", "[::1]:80", "localhost:80", "App.LOCALHOST.:80"} {
			_, err := d.DialContext(t.Context(), "tcp", address)
			var blocked *netguard.BlockedError
			assert.ErrorAs(t, err, &blocked, address)
		}
		assert.Empty(t, n.dialled)
		assert.Equal(t, 1, n.lookups, "literals and localhost need no resolver")
	})
}

func TestDeadAddressesArePassedOverAcrossFamilies(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		n := &network{
			answers:  []string{"2001:db8::1", "2001:db8::2", "2001:db8::3", "127.0.0.1", "127.0.0.2"},
			silent:   map[string]bool{"[2001:db8::1]:80": true, "[2001:db8::2]:80": true},
			refusing: map[string]bool{"127.0.0.1:80": true},
		}
		_, err := n.dialer(netguard.AllowAll()).DialContext(t.Context(), "tcp", "shop.test:80")
		require.NoError(t, err)
		assert.Equal(t, []string{"[2001:db8::1]:80", "127.0.0.1:80", "[2001:db8::2]:80", "127.0.0.2:80"}, n.dialled)
	})
}

func TestASilentHostIsGivenUpAfterFiveSeconds(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		n := &network{silent: map[string]bool{"127.0.0.1:80": true, "[::1]:80": true}}
		start := time.Now()
		_, err := n.dialer(netguard.AllowAll()).DialContext(t.Context(), "tcp", "localhost:80")
		require.ErrorIs(t, err, netguard.ErrSilent)
		assert.Equal(t, 5*time.Second, time.Since(start))
	})
}

func TestConcurrentCallersShareOneLookupUntilItExpires(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		n := &network{answers: []string{"127.0.0.1"}}
		d := n.dialer(netguard.AllowAll())
		for _, want := range []int{1, 1, 2} {
			var callers sync.WaitGroup
			for range 8 {
				callers.Go(func() {
					_, err := d.DialContext(t.Context(), "tcp", "shop.test:80")
					assert.NoError(t, err)
				})
			}
			callers.Wait()
			assert.Equal(t, want, n.lookups)
			time.Sleep(40 * time.Second)
		}
	})
}

func TestAFailedLookupIsRememberedBriefly(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		for lookupErr, pause := range map[error]time.Duration{
			&net.DNSError{IsNotFound: true}: 10 * time.Second,
			errors.New("server failure"):    time.Second,
			nil:                             10 * time.Second,
		} {
			n := &network{lookupErr: lookupErr}
			d := n.dialer(netguard.AllowAll())
			for _, wait := range []time.Duration{0, 0, pause} {
				time.Sleep(wait)
				_, err := d.DialContext(t.Context(), "tcp", "gone.test:80")
				var failure *net.DNSError
				require.ErrorAs(t, err, &failure)
			}
			assert.Equal(t, 2, n.lookups)
		}
	})
}

func TestOneCallerLeavingDoesNotFailTheOthers(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		d := (&network{answers: []string{"127.0.0.1"}}).dialer(netguard.AllowAll())
		hasty, cancel := context.WithTimeout(t.Context(), lookupTime/2)
		defer cancel()
		left := make(chan error, 1)
		go func() {
			_, err := d.DialContext(hasty, "tcp", "shop.test:80")
			left <- err
		}()
		synctest.Wait()
		_, err := d.DialContext(t.Context(), "tcp", "shop.test:80")
		require.NoError(t, err)
		assert.ErrorIs(t, <-left, context.DeadlineExceeded)
	})
}
