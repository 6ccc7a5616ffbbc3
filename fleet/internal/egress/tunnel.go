package egress

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

// linger is how long the browser has to hang up after the origin has. Closing on it at once could
// reset the connection, and lose the end of a response.
const linger = 5 * time.Second

// tunnel serves CONNECT, which a browser uses for https and for every WebSocket.
func (p *Proxy) tunnel(w http.ResponseWriter, r *http.Request) {
	ctx, target := r.Context(), endpointOf(r.URL)
	origin, err := p.connect(ctx, target)
	if err != nil {
		p.refuse(w, r, target, err)
		return
	}
	defer origin.Close()
	conn, buffer, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _, _ = conn.Close(), origin.Close() })()

	if !p.VerifiesTLS() {
		p.failures.Remove(target)
	}
	if _, err := io.WriteString(conn, "HTTP/1.1 200 Connection established\r\n\r\n"); err != nil {
		return
	}
	browser := bufferedConn{conn, buffer.Reader}
	if p.VerifiesTLS() && startsTLS(browser.reader) {
		p.terminate(ctx, browser, origin, target)
		return
	}
	relay(browser, origin)
}

// connect opens a stream to target, through the Upstream if there is one.
func (p *Proxy) connect(ctx context.Context, target endpoint) (net.Conn, error) {
	if err := p.vet(ctx, target); err != nil {
		return nil, err
	}
	return p.sites.Stream(ctx, target.address())
}

// halfCloser is a connection that can say that it has no more to send.
type halfCloser interface {
	net.Conn
	CloseWrite() error
}

// relay copies both ways until either side has ended.
func relay(browser halfCloser, origin net.Conn) {
	var sending sync.WaitGroup
	sending.Go(func() {
		_, _ = io.Copy(origin, browser)
		// An origin that has stopped reading may still be answering.
		_, _ = io.Copy(io.Discard, browser)
		_ = origin.Close()
	})
	_, _ = io.Copy(browser, origin)
	_ = browser.CloseWrite()
	_ = browser.SetReadDeadline(time.Now().Add(linger))
	_ = origin.Close()
	sending.Wait()
}

// bufferedConn is a connection some of whose bytes may already be in reader.
type bufferedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c bufferedConn) Read(b []byte) (int, error) { return c.reader.Read(b) }

func (c bufferedConn) CloseWrite() error {
	if conn, ok := c.Conn.(halfCloser); ok {
		return conn.CloseWrite()
	}
	return c.Close()
}
