package runner

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/trawl/trawl/frontier"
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
func (k *renewer) add(batch *frontier.Batch, stop context.CancelFunc) (release func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.batches) == 0 {
		k.batches = map[*frontier.Batch]context.CancelFunc{}
		k.end = k.begin()
	}
	k.batches[batch] = stop
	return func() {
		k.mu.Lock()
		delete(k.batches, batch)
		last, end := len(k.batches) == 0, k.end
		k.mu.Unlock()
		if last {
			end()
		}
	}
}

func (k *renewer) begin() (end func()) {
	var beating sync.WaitGroup
	ended := make(chan struct{})
	beating.Go(func() {
		for {
			select {
			case <-time.After(heartbeat):
				k.renew()
			case <-ended:
				return
			}
		}
	})
	return func() {
		close(ended)
		beating.Wait()
	}
}

// renew stops every batch if it cannot learn whether they may go on.
func (k *renewer) renew() {
	k.mu.Lock()
	stops := maps.Clone(k.batches)
	k.mu.Unlock()
	batches := slices.Collect(maps.Keys(stops))

	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	goOn, err := k.frontier.Renew(ctx, batches)
	if err != nil {
		k.log.Warn("could not renew leases", "error", err)
	}
	for i, batch := range batches {
		if err != nil || !goOn[i] {
			stops[batch]()
		}
	}
}
