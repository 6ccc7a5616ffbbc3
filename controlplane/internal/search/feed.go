package search

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/trawl/trawl/controlplane/internal/background"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/database"
)

const (
	// linger gathers a crawl's commits into one batch.
	linger = 2 * time.Second
	// giveWay is how many times as long as it has worked the indexer rests, while jobs are changing.
	giveWay = 19
	// longestRest bounds that rest after a huge record.
	longestRest = 30 * time.Second
	// catchUpTime is how long a search goes on starting batches.
	catchUpTime = time.Second
	// turnPause is a search's wait while another process indexes.
	turnPause = 20 * time.Millisecond
)

// Run indexes what jobs commit, until ctx ends.
func (x Index) Run(ctx context.Context) {
	var listening sync.WaitGroup
	defer listening.Wait()
	wake, crawling := database.NewBell(), database.NewBell()
	listening.Go(func() { database.Listen(ctx, x.DB, frontier.Channel, wake, crawling) })
	background.Repeat(ctx, x.Log, "build the search index", wake, func(ctx context.Context) (time.Duration, error) {
		again, err := x.round(ctx, crawling)
		if len(wake) > 0 {
			sleep(ctx, linger)
		}
		return again, err
	})
}

// round gives each walk one batch, so that a huge job or one that fails holds up no other.
// It returns when the next round is due, or 0.
func (x Index) round(ctx context.Context, crawling database.Bell) (again time.Duration, failed error) {
	walks, err := x.walks(ctx, nil, nil)
	if err != nil {
		return 0, err
	}
	for _, w := range walks {
		began := time.Now()
		reached, err := x.advance(ctx, w)
		switch {
		case ctx.Err() != nil:
			return 0, nil
		case errors.Is(err, errBusy):
			again = max(again, linger)
		case err != nil:
			failed = err
		case reached < w.End:
			again = max(again, time.Millisecond)
		}
		select {
		case <-crawling:
			sleep(ctx, min(giveWay*time.Since(began), longestRest))
		default:
		}
	}
	return again, failed
}

// walks returns those with work to do, shortest first. tenant and memory narrow them, unless they are nil.
func (x Index) walks(ctx context.Context, tenant, memory *uuid.UUID) ([]walk, error) {
	return database.All[walk](ctx, x.DB, `
		SELECT c.id, job, tenant_id, memory, record, last_record FROM search_cursors c, LATERAL (SELECT * FROM jobs WHERE num = job LIMIT 1) j
		WHERE (record < last_record OR completed_at IS NOT NULL) AND ($1::uuid IS NULL OR tenant_id = $1) AND ($2::uuid IS NULL OR memory = $2)
		ORDER BY last_record - record, job DESC`, tenant, memory)
}

// catchUp indexes what had been committed when it was called. If time runs out, it returns how many records are left.
func (x Index) catchUp(ctx context.Context, tenant uuid.UUID, memory *uuid.UUID) (behind int64, err error) {
	deadline := time.Now().Add(catchUpTime)
	walks, err := x.walks(ctx, &tenant, memory)
	for err == nil && len(walks) > 0 && time.Now().Before(deadline) {
		var reached int64
		if reached, err = x.advance(ctx, walks[0]); errors.Is(err, errBusy) {
			sleep(ctx, turnPause)
			err = nil
		} else if reached >= walks[0].End {
			walks = walks[1:]
		}
	}
	if err != nil || len(walks) == 0 {
		return 0, err
	}
	walks, err = x.walks(ctx, &tenant, memory)
	for _, w := range walks {
		behind += w.End - w.At
	}
	return behind, err
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
