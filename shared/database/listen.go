package database

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	// quiet is how long a listening connection may be silent before it is tested.
	quiet    = 30 * time.Second
	relisten = 250 * time.Millisecond
)

// Listen rings each bell after every NOTIFY on channel, until ctx ends. It also rings them whenever
// it has connected, since it may have missed some. It holds a connection outside the pool.
func Listen(ctx context.Context, db *pgxpool.Pool, channel string, bells ...Bell) {
	for {
		if conn, err := pgx.ConnectConfig(ctx, db.Config().ConnConfig); err == nil {
			hear(ctx, conn, channel, bells)
			_ = conn.Close(ctx)
		}
		select {
		case <-time.After(relisten):
		case <-ctx.Done():
			return
		}
	}
}

// hear returns when the connection fails.
func hear(ctx context.Context, conn *pgx.Conn, channel string, bells []Bell) {
	_, err := conn.Exec(ctx, `LISTEN `+pgx.Identifier{channel}.Sanitize())
	for err == nil {
		for _, bell := range bells {
			bell.Ring()
		}
		err = awaitNotification(ctx, conn)
	}
}

func awaitNotification(ctx context.Context, conn *pgx.Conn) error {
	for {
		wait, cancel := context.WithTimeout(ctx, quiet)
		_, err := conn.WaitForNotification(wait)
		silent := err != nil && wait.Err() != nil && ctx.Err() == nil
		cancel()
		if !silent {
			return err
		}
		ping, cancel := context.WithTimeout(ctx, quiet)
		err = conn.Ping(ping)
		cancel()
		if err != nil {
			return err
		}
	}
}

// Bell wakes one goroutine. Rings merge, so a busy hearer holds up nobody.
type Bell chan struct{}

// NewBell returns a bell that has not rung.
func NewBell() Bell { return make(Bell, 1) }

// Ring never blocks.
func (b Bell) Ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}
