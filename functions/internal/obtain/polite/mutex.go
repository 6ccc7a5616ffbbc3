package polite

import "context"

// Mutex is a lock that can be held over a request, since a wait for it ends with its context.
type Mutex chan struct{}

// NewMutex returns one that is not held.
func NewMutex() Mutex { return make(Mutex, 1) }

// Lock waits for the mutex, or returns the error of ctx.
func (m Mutex) Lock(ctx context.Context) error {
	select {
	case m <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Unlock gives it back.
func (m Mutex) Unlock() { <-m }
