// Package warehouse feeds ClickHouse's page_metadata from Postgres. It only reads what jobs have
// committed, so an outage delays rows and nothing else. Each row arrives once: a batch's bounds and
// name are kept before it is sent, and ClickHouse drops a batch whose name it has seen.
// Rows that it refuses are set aside and tried again, so that they hold up no others.
package warehouse

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/controlplane/internal/ownership"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/telemetry"
)

const (
	// linger gathers commits into one insert. Much less, and ClickHouse makes more parts than it can merge.
	linger = time.Second
	// longestPause bounds how long rows wait once ClickHouse is back.
	longestPause = 15 * time.Second
	// flushTime bounds how long the warehouse can keep a command from ending.
	flushTime = 10 * time.Second
	// turnPause is the wait while another process feeds.
	turnPause = 250 * time.Millisecond
)

// Feeder sends rows. Any number of processes may have one, and they take turns.
type Feeder struct {
	// Telemetry may be nil.
	Telemetry *telemetry.Telemetry
	// Installation says whose rows may be deleted.
	Installation ownership.Installation

	db         *pgxpool.Pool
	clickhouse *ClickHouse
	log        *slog.Logger
	// batchSize is the most records and tasks that one insert covers.
	batchSize int64
	// prepared is set while the table is known to be there.
	prepared bool
	// fault is why nothing can be sent, and putOff what was refused while the rest goes on.
	fault, putOff atomic.Pointer[string]
}

// New returns a feeder that is not yet feeding.
func New(db *pgxpool.Pool, clickhouse *ClickHouse, log *slog.Logger) *Feeder {
	return &Feeder{db: db, clickhouse: clickhouse, log: log, batchSize: 10_000}
}

// Run feeds the warehouse as jobs change, until ctx ends.
func (f *Feeder) Run(ctx context.Context) {
	var listening sync.WaitGroup
	defer listening.Wait()
	changed := database.NewBell()
	listening.Go(func() { database.Listen(ctx, f.db, frontier.Channel, changed) })
	listening.Go(func() { database.Listen(ctx, f.db, deletionChannel, changed) })
	var retry <-chan time.Time
	for pause := linger; ; {
		select {
		case <-changed:
		case <-retry:
		case <-ctx.Done():
			return
		}
		err := f.catchUp(ctx)
		wait, reviewErr := f.reviewPutOff(ctx)
		if retry, err = nil, cmp.Or(err, reviewErr); wait > 0 {
			retry = time.After(wait)
		}
		if ctx.Err() != nil {
			return
		}
		if f.note(err); err != nil {
			changed.Ring()
			pause = min(2*pause, longestPause)
		} else {
			pause = linger
		}
		sleep(ctx, pause)
	}
}

// Flush is for a command that is ending, once Run has returned. What it cannot send in time is left
// for the next process that feeds.
func (f *Feeder) Flush(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, flushTime)
	defer cancel()
	if err := f.catchUp(ctx); err != nil {
		f.log.Warn("some rows are not in the warehouse yet; the next crawl or server with CLICKHOUSE_URL sends them", "error", err)
	}
}

// catchUp sends batches until one has room to spare.
func (f *Feeder) catchUp(ctx context.Context) (err error) {
	if !f.prepared {
		err = f.clickhouse.prepare(ctx)
	}
	for more := true; more && err == nil; {
		more, err = f.inTurn(ctx, f.feed)
	}
	f.prepared = err == nil
	return err
}

// note keeps how feeding went, and logs a fault when it is new.
func (f *Feeder) note(err error) {
	f.Telemetry.Record(telemetry.WarehouseInserts, 1, telemetry.Result(err))
	if err == nil {
		if f.fault.Swap(nil) != nil {
			f.log.Info("the warehouse is being fed again")
		}
		return
	}
	brief := "the rows cannot be read from Postgres"
	if refused, ok := errors.AsType[*refusal](err); ok {
		brief = refused.brief
	}
	if last := f.fault.Swap(&brief); last == nil || *last != brief {
		f.log.Warn("the warehouse cannot be fed; its rows wait in Postgres", "error", err)
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
