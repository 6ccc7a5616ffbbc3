// Package seat holds the cap on browsers across processes. A process states its whole demand each
// time, so one that lost an answer or its connection is put right by the next. Its seats are free
// as soon as its session's advisory lock is, however it ended.
package seat

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/frontier/internal/pg"
)

// Settle records the demand of the process with the given session, and returns its share. A process
// that is given no seat keeps its place in line for as long as it asks again every few seconds.
func Settle(ctx context.Context, db *pgxpool.Pool, holder int64, demand Demand) (grant Grant, err error) {
	if err := pgx.BeginFunc(ctx, db, func(tx pgx.Tx) error {
		others, err := lock(ctx, tx, holder)
		if err != nil {
			return err
		}
		self := process{Holder: holder}
		if i := slices.IndexFunc(others, func(p process) bool { return p.Holder == holder }); i >= 0 {
			self = others[i]
			others = slices.Delete(others, i, i+1)
		}
		grant = share(self, others, demand)
		if grant.Seats == 0 && demand.Want == 0 {
			_, err = tx.Exec(ctx, `DELETE FROM browsers WHERE holder = $1`, holder)
			return err
		}
		_, err = tx.Exec(ctx, `
			INSERT INTO browsers (holder, seats, running, contexts, in_line_at, blocked, heard_at)
			VALUES ($1, $2, $3, $4, CASE WHEN $2 = 0 THEN coalesce($5, clock_timestamp()) END, $6, clock_timestamp())
			ON CONFLICT (holder) DO UPDATE SET (seats, running, contexts, in_line_at, blocked, heard_at) =
				(excluded.seats, excluded.running, excluded.contexts, excluded.in_line_at, excluded.blocked, excluded.heard_at)`,
			holder, grant.Seats, demand.Running, demand.Contexts, self.InLineAt, demand.Blocked)
		return err
	}); err != nil {
		return Grant{}, fmt.Errorf("settle the seats for browsers: %w", err)
	}
	return grant, nil
}

// lock takes the table, drops the processes that are gone, and returns the rest.
func lock(ctx context.Context, tx pgx.Tx, holder int64) ([]process, error) {
	// The timeout keeps a process that freezes here from holding up the others.
	if _, err := tx.Exec(ctx, `
		SET LOCAL idle_in_transaction_session_timeout = '10s';
		LOCK TABLE browsers IN SHARE ROW EXCLUSIVE MODE`); err != nil {
		return nil, err
	}
	if _, err := tx.Exec(ctx, `DELETE FROM browsers WHERE CASE WHEN holder <> $1 THEN pg_try_advisory_xact_lock(holder) END`, holder); err != nil {
		return nil, err
	}
	return pg.Collect(ctx, tx, pgx.RowToStructByPos[process], `
		SELECT holder, seats, CASE WHEN heard_at > clock_timestamp() - interval '15 seconds' THEN in_line_at END, blocked FROM browsers`)
}

// Use is what all living processes have open, as of a second or so ago.
type Use struct{ Browsers, Contexts int }

// InUse adds up what the living processes last reported.
func InUse(ctx context.Context, db *pgxpool.Pool) (use Use, err error) {
	if err := db.QueryRow(ctx, `
		SELECT coalesce(sum(running), 0), coalesce(sum(contexts), 0) FROM browsers WHERE holder IN (
			SELECT classid::bigint << 32 | objid::bigint FROM pg_locks WHERE locktype = 'advisory' AND mode = 'ShareLock' AND granted)`,
	).Scan(&use.Browsers, &use.Contexts); err != nil {
		return Use{}, fmt.Errorf("count the browsers in use: %w", err)
	}
	return use, nil
}
