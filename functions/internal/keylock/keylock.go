// Package keylock lets one task of a process at a time work on a thing, such as a document.
package keylock

import (
	"context"
	"sync"
)

// Locks has a lock for every key, and keeps only those that are held. The zero value is ready for use.
type Locks struct {
	// held maps each key to a channel that is closed when it is unlocked.
	held sync.Map
}

// Lock waits for a key's lock, or returns the error of ctx.
func (l *Locks) Lock(ctx context.Context, key any) (unlock func(), err error) {
	mine := make(chan struct{})
	for {
		other, busy := l.held.LoadOrStore(key, mine)
		if !busy {
			return sync.OnceFunc(func() {
				l.held.Delete(key)
				close(mine)
			}), nil
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
