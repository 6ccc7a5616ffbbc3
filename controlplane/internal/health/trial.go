package health

import (
	"context"
	"sync"
	"time"
)

const (
	// fresh is how long a trial's result is given again. Anyone may ask for health, and a bucket charges for each write.
	fresh = 2 * time.Second
	// patience is how long a write may take before it counts as failed.
	patience = 10 * time.Second
)

// trial is a write that shows whether others would succeed. One runs at a time.
type trial struct {
	write func(context.Context) error

	mu sync.Mutex
	// done is closed when the latest write has ended.
	done    chan struct{}
	started time.Time
	err     error
}

// result waits for a recent write. If ctx ends first it gives the one before, since a slow disk is no broken one.
func (t *trial) result(ctx context.Context) error {
	select {
	case <-t.begin(ctx):
	case <-ctx.Done():
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.running() && time.Since(t.started) > patience { // a write to a disk can outlast its context
		return context.DeadlineExceeded
	}
	return t.err
}

func (t *trial) begin(ctx context.Context) <-chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.running() || time.Since(t.started) < fresh {
		return t.done
	}
	done := make(chan struct{})
	t.done, t.started = done, time.Now()
	go func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		err := t.write(ctx)
		t.mu.Lock()
		defer t.mu.Unlock()
		t.err = err
		close(done)
	}()
	return done
}

func (t *trial) running() bool {
	select {
	case <-t.done:
		return false
	default:
		return t.done != nil
	}
}
