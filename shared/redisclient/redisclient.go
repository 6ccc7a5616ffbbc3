// Package redisclient names the part of go-redis's client that Trawl uses.
//
// Hold a [Client], never a *redis.Client or a redis.Cmdable. Those lead to generic types with hundreds of
// methods, which the compiler makes anew in every package that can reach them, even through a private field.
// That costs each such package over a second, and most of Trawl can reach a Redis client.
package redisclient

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

// Client is satisfied by a *redis.Client.
type Client interface {
	redis.Scripter
	Ping(ctx context.Context) *redis.StatusCmd
	InfoMap(ctx context.Context, sections ...string) *redis.InfoCmd
	Get(ctx context.Context, key string) *redis.StringCmd
	Set(ctx context.Context, key string, value any, expiration time.Duration) *redis.StatusCmd
	Del(ctx context.Context, keys ...string) *redis.IntCmd
	Unlink(ctx context.Context, keys ...string) *redis.IntCmd
	HDel(ctx context.Context, key string, fields ...string) *redis.IntCmd
	SMIsMember(ctx context.Context, key string, members ...any) *redis.BoolSliceCmd
	Close() error
}
