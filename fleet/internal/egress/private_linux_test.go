package egress

import (
	"io"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func listenPrivately(t *testing.T) userListener {
	t.Helper()
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	own, ok := private(listener).(userListener)
	if !ok {
		t.Skip("this kernel does not tell who owns a socket")
	}
	return own
}

func call(t *testing.T, l net.Listener) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", l.Addr().String())
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func TestAnotherUsersConnectionIsClosed(t *testing.T) {
	t.Parallel()
	listener := listenPrivately(t)
	listener.uid++
	accepted := make(chan error)
	go func() {
		conn, err := listener.Accept()
		if err == nil {
			_ = conn.Close()
		}
		accepted <- err
	}()
	_, err := call(t, listener).Read(make([]byte, 1))
	assert.ErrorIs(t, err, io.EOF)
	require.NoError(t, listener.Close())
	assert.ErrorIs(t, <-accepted, net.ErrClosed)
}

func TestAConnectionThatNoProcessHoldsIsPassedOver(t *testing.T) {
	t.Parallel()
	listener := listenPrivately(t)
	require.NoError(t, call(t, listener).Close())
	held := call(t, listener)
	conn, err := listener.Accept()
	require.NoError(t, err)
	defer conn.Close()
	assert.Equal(t, held.LocalAddr().String(), conn.RemoteAddr().String())
}
