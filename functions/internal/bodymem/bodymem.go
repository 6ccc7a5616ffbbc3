// Package bodymem bounds the memory that response bodies take in one process, from when they are
// read until what was made of them is committed. Jobs share it by priority.
package bodymem

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/obtain/fetch"
)

const (
	// A body up to small is counted once it has arrived, so slow sites take nothing from the pool.
	// A larger one must reserve its whole limit before it is read on.
	small     = 1 << 20
	smallPool = 64 << 20
	largePool = 64 << 20
	// reserve is what each of those has beyond its size, for jobs that find it taken by others.
	reserve = 16 << 20
	// secondPool is for each size of a task's second body. Those have pools of their own, since the others
	// may be full of first bodies that wait for this very task to end.
	secondPool = 12 << 20
	// workPool bounds the large bodies that are worked on. Parsing and committing one takes up to eight
	// times its size, so the others wait as bare bytes. Less than this would leave cores idle.
	workPool = 12 << 20
	// maxWork is how long a body keeps others from the work pool. One that takes longer is waiting for
	// something else, such as its page's documents, and must hold up no other host.
	maxWork = 3 * time.Second
	// patience is how long a response stays open while it waits for room.
	patience = 10 * time.Second
)

// ErrNoRoom says that a body was dropped, and should be fetched again later.
var ErrNoRoom = errors.New("no memory is free for this body")

// Limiter is one process's room for bodies.
type Limiter struct {
	first, second pools
	work          *frontier.Pool
	maxWork       time.Duration
}

// pools keep small bodies from waiting for large ones.
type pools struct {
	small, large *frontier.Pool
	// largest is the most that one body takes of large.
	largest int64
}

// New returns an unused limiter.
func New() *Limiter {
	return &Limiter{
		first:  pools{frontier.NewPool(smallPool, reserve), frontier.NewPool(largePool, reserve), largePool},
		second: pools{frontier.NewPool(secondPool, 0), frontier.NewPool(secondPool, 0), secondPool},
		work:   frontier.NewPool(workPool, 0), maxWork: maxWork,
	}
}

// Reservation is one task's part of a limiter: the last body that it read.
type Reservation struct {
	limiter *Limiter
	from    *pools
	job     frontier.Sharer
	pool    *frontier.Pool
	bytes   int64
	// endWork, if set, gives back its part of the work pool.
	endWork func()
}

// Reservation returns an empty reservation for one of a job's tasks.
func (b *Limiter) Reservation(job frontier.Sharer) *Reservation {
	return &Reservation{limiter: b, from: &b.first, job: job}
}

// Another returns an empty reservation, for a second body of the same task.
func (r *Reservation) Another() *Reservation {
	return &Reservation{limiter: r.limiter, from: &r.limiter.second, job: r.job}
}

// ReadAll is [fetch.Response.ReadAll] within the limiter's room.
func (r *Reservation) ReadAll(ctx context.Context, response *fetch.Response, limit int64) ([]byte, error) {
	r.Release()
	start, err := response.ReadPrefix(small + 1)
	if err != nil {
		return nil, err
	}
	bytes := int64(len(start))
	if bytes > small {
		bytes = limit
	}
	if err := r.takeRoom(ctx, bytes); err != nil {
		return nil, err
	}
	body, err := response.ReadAll(limit)
	r.shrink(int64(len(body)))
	if err == nil {
		err = r.startWork(ctx, int64(len(body)))
	}
	if err != nil {
		return nil, err
	}
	return body, nil
}

// Reserve holds room for a body of the given size and for the work on it, in place of what was held.
func (r *Reservation) Reserve(ctx context.Context, bytes int64) error {
	r.Release()
	if err := r.takeRoom(ctx, bytes); err != nil {
		return err
	}
	return r.startWork(ctx, bytes)
}

func (r *Reservation) takeRoom(ctx context.Context, bytes int64) error {
	pool := r.from.small
	if bytes > small {
		pool, bytes = r.from.large, min(bytes, r.from.largest)
	}
	wait, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if pool.Acquire(wait, r.job, bytes) != nil {
		return ErrNoRoom
	}
	r.pool, r.bytes = pool, bytes
	return nil
}

// startWork waits until a body may be worked on, which takes a few times maxWork at most. If ctx ends first, nothing is held.
func (r *Reservation) startWork(ctx context.Context, bytes int64) error {
	if bytes <= small {
		return nil
	}
	bytes = min(bytes, workPool)
	if r.limiter.work.Acquire(ctx, r.job, bytes) != nil {
		r.Release()
		return ErrNoRoom
	}
	r.endWork = sync.OnceFunc(func() { r.limiter.work.Release(r.job, bytes) })
	time.AfterFunc(r.limiter.maxWork, r.endWork)
	return nil
}

// Release gives back what is held.
func (r *Reservation) Release() {
	r.shrink(0)
	if r.endWork != nil {
		r.endWork()
	}
}

func (r *Reservation) shrink(to int64) {
	if to < r.bytes {
		r.pool.Release(r.job, r.bytes-to)
		r.bytes = to
	}
}
