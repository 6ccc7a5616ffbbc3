package servers

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"time"

	"github.com/alicebob/miniredis/v2"
)

// expiryTick is how early or late a key may expire while there are few keys.
const expiryTick = 50 * time.Millisecond

// startMiniredis listens on loopback, as miniredis has no unix sockets, so a password keeps others out.
func startMiniredis() (*Redis, error) {
	password := rand.Text()
	server := miniredis.NewMiniRedis()
	server.RequireAuth(password)
	if err := server.Start(); err != nil {
		return nil, fmt.Errorf("start the built-in stand-in for Redis: %w; install redis-server, or set REDIS_URL", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer server.Close()
		expireKeys(ctx, server)
	}()
	address := url.URL{Scheme: "redis", User: url.UserPassword("", password), Host: server.Addr()}
	return &Redis{url: address.String(), done: done, stop: func() { cancel(); <-done }}, nil
}

// expireKeys moves miniredis's expiry clock. Each move sorts every key, which is why its ClockTTL
// (a move per command) is not used, and why the moves are spaced to take a twentieth of the time.
func expireKeys(ctx context.Context, server *miniredis.Miniredis) {
	for last := time.Now(); ; {
		select {
		case <-ctx.Done():
			return
		case now := <-time.After(max(expiryTick, 20*time.Since(last))):
			server.FastForward(now.Sub(last))
			last = now
		}
	}
}
