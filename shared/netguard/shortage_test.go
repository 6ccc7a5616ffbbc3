package netguard_test

import (
	"context"
	"net"
	"net/netip"
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/netguard"
)

func TestOnlyThisMachinesLackIsAShortage(t *testing.T) {
	for errno, short := range map[syscall.Errno]bool{
		syscall.EMFILE: true, syscall.ENFILE: true, syscall.ENOBUFS: true, syscall.EADDRNOTAVAIL: true,
		syscall.ECONNREFUSED: false, syscall.ENETUNREACH: false,
	} {
		dialer := netguard.NewDialer(netguard.AllowAll(), nil)
		dialer.Dial = func(context.Context, string, string) (net.Conn, error) {
			return nil, &net.OpError{Op: "dial", Err: os.NewSyscallError("connect", errno)}
		}
		_, err := dialer.DialContext(t.Context(), "tcp", "127.0.0.1:80")
		assert.Equal(t, short, netguard.IsShortage(err), errno.Error())
	}
}

// shortOnce is a resolver whose first lookup meets a shortage.
type shortOnce struct{ met bool }

func (r *shortOnce) LookupNetIP(context.Context, string, string) ([]netip.Addr, error) {
	if !r.met {
		r.met = true
		return nil, &netguard.ShortageError{}
	}
	return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
}

func TestALookupsShortageIsNotRememberedAndPassesNoHost(t *testing.T) {
	dialer := netguard.NewDialer(netguard.Policy{}, &shortOnce{})
	assert.True(t, netguard.IsShortage(dialer.Check(t.Context(), "shop.test")))
	var blocked *netguard.BlockedError
	assert.ErrorAs(t, dialer.Check(t.Context(), "shop.test"), &blocked)
}

// It changes the whole process's limit, and so is not parallel.
func TestALookupWithNoFileToSpareBlamesNoName(t *testing.T) {
	var limit syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	// The runtime opens its poller's files at the first timer or socket.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max}))
	_, err = netguard.NewDNSCache(nil).LookupNetIP(t.Context(), "ip", "shop.invalid")
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit))
	assert.ErrorContains(t, err, "this machine could open no connection: too many open files")
}
