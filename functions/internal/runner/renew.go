package runner

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/pause"
)

// heartbeat is how often leases are renewed, and so how soon a pause or a cancel is obeyed.
const heartbeat = 400 * time.Millisecond

// renewer renews the leases of all running batches with one query, and stops a batch whose job has
// stopped or whose lease is lost. Its goroutine runs only while there are batches.
type renewer struct {
	frontier *frontier.Work
	log      *slog.Logger

	mu      sync.Mutex
	batches map[*frontier.Batch]context.CancelFunc
	// end stops the goroutine and waits for it.
	end func()
}

// add renews a batch's lease until release is called.
func (r *renewer) add(batch *frontier.Batch, stop context.CancelFunc) (release func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.batches) == 0 {
		r.batches = map[*frontier.Batch]context.CancelFunc{}
		r.end = r.begin()
	}
	r.batches[batch] = stop
	return func() {
		r.mu.Lock()
		delete(r.batches, batch)
		last, end := len(r.batches) == 0, r.end
		r.mu.Unlock()
		if last {
			end()
		}
	}
}

func (r *renewer) begin() (end func()) {
	var beating sync.WaitGroup
	ctx, cancel := context.WithCancel(context.Background())
	beating.Go(func() {
		for pause.For(ctx, heartbeat) == nil {
			r.renew()
		}
	})
	return func() {
		cancel()
		beating.Wait()
	}
}

// renew stops every batch if it cannot learn whether they may go on.
func (r *renewer) renew() {
	r.mu.Lock()
	stops := maps.Clone(r.batches)
	r.mu.Unlock()
	batches := slices.Collect(maps.Keys(stops))

	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	goOn, err := r.frontier.Renew(ctx, batches)
	if err != nil {
		r.log.Warn("could not renew leases", "error", err)
	}
	for i, batch := range batches {
		if err != nil || !goOn[i] {
			stops[batch]()
		}
	}
}
