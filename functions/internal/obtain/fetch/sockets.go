package fetch

import (
	"context"
	"net"
	"sync"
)

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// counting returns a dial that keeps the client's connections near maxOpen, by closing the idle ones
// when there are that many. MaxIdleConns cannot: it is for one pool, and closes none of HTTP/2.
func (c *Client) counting(dial dialFunc) dialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		if c.open.Load() >= c.maxOpen {
			c.closeIdle()
		}
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		c.open.Add(1)
		return &countedConn{Conn: conn, closed: sync.OnceFunc(func() { c.open.Add(-1) })}, nil
	}
}

func (c *Client) closeIdle() {
	c.mu.Lock()
	pools := c.pools.Values()
	c.mu.Unlock()
	for _, pool := range pools {
		pool.CloseIdleConnections()
	}
}

type countedConn struct {
	net.Conn
	closed func()
}

func (c *countedConn) Close() error {
	defer c.closed()
	return c.Conn.Close()
}
