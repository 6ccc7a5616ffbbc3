package mariadbtest

import (
	"io"
	"math"
	"net"
	"sync"
	"sync/atomic"

	"github.com/stretchr/testify/require"
)

// Password is in a valve's URL, for tests to look for where it must not be.
const Password = "hush-hush"

// Valve is a way to a database over loopback, which a test can narrow or shut.
type Valve struct {
	// URL is a mysql:// URL with a password.
	URL string

	limit atomic.Int64
	mu    sync.Mutex
	conns []net.Conn
}

// Valve returns a valve that is open.
func (d *Database) Valve() *Valve {
	ctx := d.t.Context()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	require.NoError(d.t, err)
	v := &Valve{URL: "mysql://lister:" + Password + "@" + listener.Addr().String() + "/" + d.Name}
	v.Open()
	var copies sync.WaitGroup
	d.t.Cleanup(func() { listener.Close(); v.Shut(); copies.Wait() })
	copies.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			server, err := new(net.Dialer).DialContext(ctx, "unix", d.Socket)
			v.mu.Lock()
			if limit := v.limit.Load(); err == nil {
				v.conns = append(v.conns, client, server)
				copies.Go(func() { _, _ = io.Copy(server, client); server.Close() })
				copies.Go(func() {
					if n, _ := io.CopyN(client, server, limit); n < limit || limit == 0 {
						client.Close()
					}
				})
			} else {
				client.Close()
			}
			v.mu.Unlock()
		}
	})
	return v
}

// Open lets new connections run freely.
func (v *Valve) Open() { v.limit.Store(math.MaxInt64) }

// StallAfter makes each new connection fall silent once the server has sent so many bytes.
func (v *Valve) StallAfter(bytes int64) { v.limit.Store(bytes) }

// Shut cuts every connection, now and until the valve is opened.
func (v *Valve) Shut() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.limit.Store(0)
	for _, conn := range v.conns {
		conn.Close()
	}
	v.conns = nil
}
