package signal_test

import (
	"context"
	"log/slog"
	"net"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier/internal/signal"
	"github.com/trawl/trawl/localstack/test/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// deafConn does not hear that the other end has gone.
type deafConn struct {
	net.Conn
	closed chan struct{}
	once   sync.Once
}

func (c *deafConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if netErr, ok := err.(net.Error); err != nil && (!ok || !netErr.Timeout()) { //nolint:errorlint // straight from the socket
		<-c.closed
	}
	return n, err
}

func (c *deafConn) Close() error {
	c.once.Do(func() { close(c.closed) })
	return c.Conn.Close()
}

func TestASessionThatWasLostUnnoticedIsBackOnceConfirmed(t *testing.T) {
	db := servertest.Pool(t)
	config, first := db.Config().ConnConfig, make(chan net.Conn, 1)
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		select {
		case first <- conn:
		default:
		}
		return &deafConn{Conn: conn, closed: make(chan struct{})}, nil
	}
	session, err := signal.Open(t.Context(), config, false, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	defer session.Close()

	require.NoError(t, (<-first).Close())
	_, err = db.Exec(t.Context(), `SELECT pg_advisory_xact_lock($1)`, session.ID) // waits for Postgres to notice
	require.NoError(t, err)

	// A call may run out of time on a busy machine.
	for tries := 1; session.Confirm(t.Context(), db) != nil; tries++ {
		require.Less(t, tries, 5)
	}
	var gone bool
	require.NoError(t, db.QueryRow(t.Context(), `SELECT pg_try_advisory_xact_lock($1)`, session.ID).Scan(&gone))
	require.False(t, gone)
}
