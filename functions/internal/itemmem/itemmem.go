// Package itemmem bounds the memory that steps' readings take in one process: a page's tree and rows
// while it is read, and then its items and further tasks until they are committed.
//
// A page's need shows only bit by bit. One that finds no room for more lets go of all that it has,
// waits for the whole, and is read again. So no page waits while it holds room, and none can deadlock.
package itemmem

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// A page that needs no more than free is not counted. Those up to light have a pool of their
	// own, so that they never wait for a huge one. One that needs more than heavyPool has it alone.
	free      = 2 << 20
	light     = 8 << 20
	lightPool = 32 << 20
	heavyPool = 128 << 20

	// A page may take pagePercent of the collector's limit, within these bounds.
	pagePercent      = 90
	minPage, maxPage = heavyPool, 1 << 30

	// maxHold is how long a page keeps others out. One that takes longer is waiting for its items'
	// documents or for an extractor, which may take hours.
	maxHold = 2 * time.Minute
)

var errBusy = errors.New("other pages have the memory that it needs")

// Limiter is one process's room for readings.
type Limiter struct {
	light, heavy *semaphore.Weighted
	// page is the most that one page may need.
	page    int64
	maxHold time.Duration
}

// New returns an unused limiter, for as much memory as the process's collector has been told of.
func New() *Limiter {
	return &Limiter{
		light: semaphore.NewWeighted(lightPool), heavy: semaphore.NewWeighted(heavyPool), maxHold: maxHold,
		page: min(max(debug.SetMemoryLimit(-1)/100*pagePercent, minPage), maxPage),
	}
}

// Hold is one task's part of a limiter.
type Hold struct {
	limiter *Limiter
	// wanted is what the reading under way was denied. pinned is what must stay beside it.
	wanted, pinned int64

	mu     sync.Mutex
	pool   *semaphore.Weighted
	bytes  int64
	expiry *time.Timer
}

// Hold returns an empty hold.
func (l *Limiter) Hold() *Hold { return &Hold{limiter: l} }

// share returns the pool for a need, and how much of it that takes with some to spare.
func (l *Limiter) share(need, spare int64) (*semaphore.Weighted, int64) {
	if need <= light {
		return l.light, min(need+spare, light)
	}
	return l.heavy, min(need+spare, heavyPool)
}

// Read waits until there is room for need, in place of what was held, and calls read. It does so
// again, with more, if Grow has meanwhile found none. It fails only if ctx ends.
func (h *Hold) Read(ctx context.Context, need int64, read func()) error {
	for {
		if h.pinned == 0 {
			if h.Release(); need > free {
				pool, bytes := h.limiter.share(need, need) // so that few are read twice
				if err := pool.Acquire(ctx, bytes); err != nil {
					return err
				}
				h.set(pool, bytes)
			}
		}
		h.wanted = 0
		if read(); h.wanted == 0 {
			return nil
		}
		need = h.wanted
	}
}

// Grow makes room for all that the reading under way now needs. It never waits. After an error the reading must stop.
func (h *Hold) Grow(need int64) error {
	if h.pinned+need > h.limiter.page {
		return fmt.Errorf("it would take more than %d MiB of memory, which is the most that this process gives one page", h.limiter.page>>20)
	} else if need <= free || h.pinned > 0 {
		return nil
	}
	pool, bytes := h.limiter.share(need, 0)
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case h.pool == pool && bytes <= h.bytes, h.pool == h.limiter.heavy && need <= h.bytes:
	case h.pool == pool && pool.TryAcquire(bytes-h.bytes):
		h.bytes = bytes
	case h.pool != pool && pool.TryAcquire(bytes):
		h.replace(pool, bytes)
	default:
		h.wanted = need
		return errBusy
	}
	return nil
}

// Pin says that a reading's yield of that size stays while the task reads another body, in the room that it has.
func (h *Hold) Pin(bytes int64) { h.pinned = max(bytes, 1) }

// Keep gives back all but what a reading's yield needs.
func (h *Hold) Keep(need int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.bytes == heavyPool && need > light { // so that its records take the place of its tree, and the heap does not grow for them
		runtime.GC()
	}
	if need <= free {
		h.replace(nil, 0)
	} else if need < h.bytes {
		h.pool.Release(h.bytes - need)
		h.bytes = need
	}
}

// Held reports whether anything is.
func (h *Hold) Held() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.pool != nil
}

// Release gives back what is held.
func (h *Hold) Release() { h.set(nil, 0) }

func (h *Hold) set(pool *semaphore.Weighted, bytes int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.replace(pool, bytes)
}

func (h *Hold) replace(pool *semaphore.Weighted, bytes int64) {
	if h.pool != nil {
		h.expiry.Stop()
		h.pool.Release(h.bytes)
	}
	if h.pool, h.bytes = pool, bytes; pool != nil {
		h.expiry = time.AfterFunc(h.limiter.maxHold, h.Release)
	}
}
