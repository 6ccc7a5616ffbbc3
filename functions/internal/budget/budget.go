// Package budget bounds the memory that response bodies take in one process, from when they are
// read until what was made of them is committed.
package budget

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/trawl/trawl/functions/internal/obtain/fetch"
)

const (
	// A body up to small is counted once it has arrived, so slow sites take nothing from the pool.
	// A larger one must reserve its whole limit before it is read on.
	small     = 1 << 20
	smallPool = 64 << 20
	largePool = 64 << 20
	// workPool bounds the large bodies that are worked on. Parsing and committing one takes up to eight
	// times its size, so the others wait as bare bytes. Less than this would leave cores idle.
	workPool = 12 << 20
	// turn is how long a body keeps others from the work pool. One that takes longer is waiting for
	// something else, such as its page's documents, and must hold up no other host.
	turn = 3 * time.Second
	// patience is how long a response stays open while it waits for room.
	patience = 10 * time.Second
)

// ErrNoRoom says that a body was dropped, and should be fetched again later.
var ErrNoRoom = errors.New("no memory is free for this body")

// Budget is one process's room for bodies.
type Budget struct {
	small, large, work *semaphore.Weighted
	turn               time.Duration
}

// New returns an unused budget.
func New() *Budget {
	return &Budget{small: semaphore.NewWeighted(smallPool), large: semaphore.NewWeighted(largePool), work: semaphore.NewWeighted(workPool), turn: turn}
}

// Hold is one task's part of a budget: the last body that it read.
type Hold struct {
	budget *Budget
	pool   *semaphore.Weighted
	bytes  int64
	// endTurn, if set, gives back its part of the work pool.
	endTurn func()
}

// Hold returns an empty hold.
func (b *Budget) Hold() *Hold {
	return &Hold{budget: b}
}

// ReadAll is [fetch.Response.ReadAll] within the budget.
func (h *Hold) ReadAll(ctx context.Context, response *fetch.Response, limit int64) ([]byte, error) {
	h.Release()
	start, err := response.Peek(small + 1)
	if err != nil {
		return nil, err
	}
	bytes := int64(len(start))
	if bytes > small {
		bytes = limit
	}
	if err := h.takeRoom(ctx, bytes); err != nil {
		return nil, err
	}
	body, err := response.ReadAll(limit)
	h.shrink(int64(len(body)))
	if err == nil {
		err = h.takeTurn(ctx, int64(len(body)))
	}
	if err != nil {
		return nil, err
	}
	return body, nil
}

// Reserve holds room for a body of the given size and for the work on it, in place of what was held.
func (h *Hold) Reserve(ctx context.Context, bytes int64) error {
	h.Release()
	if err := h.takeRoom(ctx, bytes); err != nil {
		return err
	}
	return h.takeTurn(ctx, bytes)
}

func (h *Hold) takeRoom(ctx context.Context, bytes int64) error {
	pool := h.budget.small
	if bytes > small {
		pool, bytes = h.budget.large, min(bytes, largePool)
	}
	wait, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if pool.Acquire(wait, bytes) != nil {
		return ErrNoRoom
	}
	h.pool, h.bytes = pool, bytes
	return nil
}

// takeTurn waits until a body may be worked on, which is a few turns at most. If ctx ends first, nothing is held.
func (h *Hold) takeTurn(ctx context.Context, bytes int64) error {
	if bytes <= small {
		return nil
	}
	bytes = min(bytes, workPool)
	if h.budget.work.Acquire(ctx, bytes) != nil {
		h.Release()
		return ErrNoRoom
	}
	h.endTurn = sync.OnceFunc(func() { h.budget.work.Release(bytes) })
	time.AfterFunc(h.budget.turn, h.endTurn)
	return nil
}

// Release gives back what is held.
func (h *Hold) Release() {
	h.shrink(0)
	if h.endTurn != nil {
		h.endTurn()
	}
}

func (h *Hold) shrink(to int64) {
	if to < h.bytes {
		h.pool.Release(h.bytes - to)
		h.bytes = to
	}
}
