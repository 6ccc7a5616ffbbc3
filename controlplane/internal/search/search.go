// Package search finds a tenant's current pages and items by their words, with Postgres's full-text search.
//
// The index is built from what jobs have committed, by a cursor for each job, so a commit does nothing for it.
// It never decides what is current: a search asks last_records about each match. So an index that is behind
// may miss a page, but gives none that has been replaced or has gone.
package search

import (
	"log/slog"

	"github.com/jackc/pgx/v5/pgxpool"
)

// Index builds and searches the index. Any number of processes may have one.
type Index struct {
	DB  *pgxpool.Pool
	Log *slog.Logger
}
