// Package seen spares Postgres the links that a job already knows: most of those on any page.
// It is only a cache, first in the process and then in Redis. A key is added after its commit, so
// whatever it forgets is found in Postgres, and whatever it holds is there.
package seen

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/redis/go-redis/v9"

	"github.com/trawl/trawl/shared/redisclient"
)

const (
	// localSize costs about 5 MB when full, and covers the menus and hubs that most links lead to.
	localSize = 50_000
	// sharedSize is where a job's set in Redis starts afresh, at about 20 MB.
	sharedSize = 1 << 18
	sharedTTL  = time.Hour
	// patience is all the delay that a Redis in trouble may cause.
	patience = time.Second
	perCall  = 5000
)

// Key identifies a link within its job.
type Key = [16]byte

// Set remembers keys by job.
type Set struct {
	local *recent
	redis redisclient.Client
	// share adds members to a set in Redis, and returns its size. As a function it keeps the pipeline's
	// type from those who hold a Set; see package redisclient.
	share func(ctx context.Context, key string, members []any) (size int64, err error)
}

// New returns a set that shares what it learns through the given Redis.
func New(client *redis.Client) *Set {
	share := func(ctx context.Context, key string, members []any) (int64, error) {
		pipe := client.Pipeline()
		pipe.SAdd(ctx, key, members...)
		pipe.Expire(ctx, key, sharedTTL)
		size := pipe.SCard(ctx, key)
		_, err := pipe.Exec(ctx)
		return size.Val(), err
	}
	return &Set{local: newRecent(localSize), redis: client, share: share}
}

func redisKey(job uuid.UUID) string {
	return "trawl:{" + job.String() + "}:seen"
}

// HasLocally reports whether this process knows the key.
func (s *Set) HasLocally(job uuid.UUID, key Key) bool {
	return s.local.has(entry{job, key})
}

// Shared returns those of keys that Redis knows.
func (s *Set) Shared(ctx context.Context, job uuid.UUID, keys []Key) map[Key]bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	known := map[Key]bool{}
	for chunk := range slices.Chunk(keys, perCall) {
		// On an error there are no answers, and Postgres is asked.
		for i, has := range s.redis.SMIsMember(ctx, redisKey(job), members(chunk)...).Val() {
			if has {
				known[chunk[i]] = true
				s.local.add(entry{job, chunk[i]})
			}
		}
	}
	return known
}

// Add remembers keys that have been committed.
func (s *Set) Add(ctx context.Context, job uuid.UUID, keys []Key) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for chunk := range slices.Chunk(keys, perCall) {
		for _, key := range chunk {
			s.local.add(entry{job, key})
		}
		if size, err := s.share(ctx, redisKey(job), members(chunk)); err == nil && size > sharedSize {
			s.Forget(ctx, job)
		}
	}
}

// Forget frees a job's room in Redis. If that fails, the set expires by itself.
func (s *Set) Forget(ctx context.Context, job uuid.UUID) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	s.redis.Unlink(ctx, redisKey(job))
}

func members(keys []Key) []any {
	args := make([]any, len(keys))
	for i := range keys {
		args[i] = keys[i][:]
	}
	return args
}
