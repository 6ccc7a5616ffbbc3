package signal

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/shared/pause"
)

const (
	// confirmEvery spares a busy process a query for each batch.
	confirmEvery = time.Second
	// confirmWithin is less than a lease waits to be claimed.
	confirmWithin = 4 * time.Second
)

// Confirm returns once Postgres holds the session's lock, and reconnects if it does not. A frozen
// process answers no keepalive, so it may lose its connection and never hear of that.
func (s *Session) Confirm(ctx context.Context, db *pgxpool.Pool) error {
	ctx, cancel := context.WithTimeout(ctx, confirmWithin)
	defer cancel()
	s.confirming.Lock()
	defer s.confirming.Unlock()
	if time.Since(s.confirmedAt).Abs() < confirmEvery {
		return nil
	}
	for suspect := s.conn.Load(); ; {
		var gone bool
		if err := db.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock($1)`, s.ID).Scan(&gone); err != nil {
			return fmt.Errorf("confirm the session in Postgres: %w", err)
		}
		if !gone {
			s.confirmedAt = time.Now().Round(0) // by the wall clock, since the other may stop in a freeze
			return nil
		}
		_ = suspect.Conn().Close()      // which ends hear, unless that has happened
		_ = pause.For(ctx, reconnect/4) // the next query reports the end of ctx
	}
}
