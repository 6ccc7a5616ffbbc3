package seen

import (
	"sync"

	"github.com/google/uuid"
)

type entry struct {
	job uuid.UUID
	key Key
}

// recent keeps at least the last size entries that were added or found, and at most twice as many.
//
// An LRU list would forget more exactly, but takes about 190 bytes for each entry, with pointers for
// the collector to follow. That made it the largest thing in a crawler's memory.
type recent struct {
	size int

	mu sync.Mutex
	// When young is full it becomes old, and what old still held is forgotten.
	young, old map[entry]struct{}
}

func newRecent(size int) *recent {
	return &recent{size: size, young: map[entry]struct{}{}, old: map[entry]struct{}{}}
}

func (r *recent) has(e entry) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, ok := r.young[e]; ok {
		return true
	}
	_, ok := r.old[e]
	if ok {
		r.keep(e)
	}
	return ok
}

func (r *recent) add(e entry) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.keep(e)
}

func (r *recent) keep(e entry) {
	if r.young[e] = struct{}{}; len(r.young) == r.size {
		clear(r.old)
		r.young, r.old = r.old, r.young
	}
}
