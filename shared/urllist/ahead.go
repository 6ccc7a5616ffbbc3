package urllist

import (
	"context"
	"sync"
)

// A chunk stays well under the API's 4 MB, and holds its job's lock for a fraction of a second.
const (
	chunkRows  = 5000
	chunkBytes = 1 << 20
)

// Ahead reads the next chunk of a list while the last is being dealt with. A chunk is whatever has
// been read meanwhile, so a fast list comes in full chunks and a slow one row by row.
type Ahead[T any] struct {
	// ready and room each hold at most one wake-up, for Take and for Run.
	ready, room chan struct{}

	mu    sync.Mutex
	rows  []T
	bytes int
	err   error
}

// NewAhead returns an Ahead that is empty until Run fills it.
func NewAhead[T any]() *Ahead[T] {
	return &Ahead[T]{ready: make(chan struct{}, 1), room: make(chan struct{}, 1)}
}

// Run calls next, which gives a row and its size in bytes, until that fails or ctx ends.
func (a *Ahead[T]) Run(ctx context.Context, next func() (T, int, error)) {
	for ctx.Err() == nil {
		row, size, err := next()
		a.mu.Lock()
		if a.err = err; err == nil {
			a.rows, a.bytes = append(a.rows, row), a.bytes+size
		}
		full := len(a.rows) >= chunkRows || a.bytes >= chunkBytes
		a.mu.Unlock()
		wake(a.ready)
		if err != nil {
			return
		}
		if full {
			select {
			case <-a.room:
			case <-ctx.Done():
			}
		}
	}
}

// Take waits for a row, and returns all that are ready; or none, if ctx ends first. With the last
// rows comes the error that ended the list, which is io.EOF if it is whole.
func (a *Ahead[T]) Take(ctx context.Context) ([]T, error) {
	for {
		a.mu.Lock()
		rows, err := a.rows, a.err
		if len(rows) >= chunkRows || a.bytes >= chunkBytes {
			wake(a.room)
		}
		a.rows, a.bytes = nil, 0
		a.mu.Unlock()
		if len(rows) > 0 || err != nil {
			return rows, err
		}
		select {
		case <-a.ready:
		case <-ctx.Done():
			return nil, nil
		}
	}
}

func wake(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}
