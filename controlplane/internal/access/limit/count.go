package limit

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-redis/redis_rate/v10"
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/trawl/trawl/shared/redisclient"
)

const (
	// redisWait is the most that a hung Redis adds to a call, and redisRest how long it is then left alone.
	redisWait = 500 * time.Millisecond
	redisRest = 5 * time.Second
	// ownCounts bounds the tenants and addresses that are counted in memory.
	ownCounts = 10_000
)

// Limiter counts calls.
type Limiter struct {
	shared *redis_rate.Limiter
	own    *lru.Cache[string, *rate.Limiter]
	// aloneUntil is when Redis is next tried, in Unix nanoseconds.
	aloneUntil atomic.Int64
	// turns has a semaphore for each tenant.
	turns sync.Map
	log   *slog.Logger
}

// New returns a limiter that counts in client.
func New(client redisclient.Client, log *slog.Logger) *Limiter {
	own, _ := lru.New[string, *rate.Limiter](ownCounts) // the size is positive
	return &Limiter{shared: redis_rate.NewLimiter(client), own: own, log: log}
}

// count takes one call from key's allowance, or returns how long it will be until there is one.
func (l *Limiter) count(ctx context.Context, key string, limit redis_rate.Limit) time.Duration {
	if time.Now().UnixNano() < l.aloneUntil.Load() {
		return l.countAlone(key, limit)
	}
	// A caller who leaves must not pass for an outage.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), redisWait)
	defer cancel()
	result, err := l.shared.Allow(ctx, key, limit)
	if err != nil {
		if now := time.Now(); l.aloneUntil.Swap(now.Add(redisRest).UnixNano()) < now.UnixNano() {
			l.log.Warn("Redis does not answer, so this control plane counts the API's rate limits by itself", "error", err)
		}
		return l.countAlone(key, limit)
	}
	return max(result.RetryAfter, 0)
}

func (l *Limiter) countAlone(key string, limit redis_rate.Limit) time.Duration {
	bucket, known := l.own.Get(key)
	if !known {
		bucket = rate.NewLimiter(rate.Limit(float64(limit.Rate)/limit.Period.Seconds()), limit.Burst)
		if raced, lost, _ := l.own.PeekOrAdd(key, bucket); lost {
			bucket = raced
		}
	}
	if bucket.Allow() {
		return 0
	}
	return limit.Period / time.Duration(limit.Rate)
}
