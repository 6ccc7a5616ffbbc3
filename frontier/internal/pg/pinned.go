package pg

import (
	"cmp"
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// pin lasts to the end of its batch, which is one transaction.
const pin = `SELECT set_config('plan_cache_mode', 'force_generic_plan', true),
	set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true)`

// Pinned returns a Querier for look-ups that are made many times a second, and take longer to plan than
// to run. Each is planned once for a connection, on indexes, whatever size its tables had then. So it
// must have only one index to go by.
func Pinned(db *pgxpool.Pool) Querier { return pinned{db} }

type pinned struct{ db *pgxpool.Pool }

// send takes one round trip, and returns the results from the query's on.
func (p pinned) send(ctx context.Context, sql string, args []any) pgx.BatchResults {
	var batch pgx.Batch
	batch.Queue(pin)
	batch.Queue(sql, args...)
	results := p.db.SendBatch(ctx, &batch)
	_, _ = results.Exec() // the next result has the error too
	return results
}

func (p pinned) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	results := p.send(ctx, sql, args)
	rows, err := results.Query()
	pinned := &pinnedRows{Rows: rows, results: results}
	if err != nil {
		pinned.Close()
	}
	return pinned, err
}

func (p pinned) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return pinnedRow{p.send(ctx, sql, args)}
}

// pinnedRows gives its connection back when it is closed or read to the end, as a pool's rows do.
type pinnedRows struct {
	pgx.Rows
	results  pgx.BatchResults
	closeErr error
}

func (r *pinnedRows) Next() bool {
	more := r.Rows.Next()
	if !more {
		r.Close()
	}
	return more
}

func (r *pinnedRows) Close() {
	if r.results != nil {
		r.Rows.Close()
		r.closeErr, r.results = r.results.Close(), nil
	}
}

func (r *pinnedRows) Err() error { return cmp.Or(r.Rows.Err(), r.closeErr) }

type pinnedRow struct{ results pgx.BatchResults }

func (r pinnedRow) Scan(dest ...any) error {
	return cmp.Or(r.results.QueryRow().Scan(dest...), r.results.Close())
}
