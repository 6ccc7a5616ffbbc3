// Package pg has what the frontier's packages share in reading and writing Postgres.
package pg

import (
	"context"
	"crypto/sha256"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/database"
)

// Querier is a pool or a transaction.
type Querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

// Collect runs a query and scans each row with scan.
func Collect[T any](ctx context.Context, q Querier, scan pgx.RowToFunc[T], sql string, args ...any) ([]T, error) {
	rows, _ := q.Query(ctx, sql, args...) // CollectRows reports the error
	return pgx.CollectRows(rows, scan)
}

// Value runs a query that gives one value.
func Value[T any](ctx context.Context, q Querier, sql string, args ...any) (value T, err error) {
	err = q.QueryRow(ctx, sql, args...).Scan(&value)
	return value, err
}

// Column gathers one field of each row, as an argument for unnest.
func Column[Row, Field any](rows []Row, field func(Row) Field) []Field {
	values := make([]Field, len(rows))
	for i, row := range rows {
		values[i] = field(row)
	}
	return values
}

// Clip makes text that came from a site or a user fit to store and show.
func Clip(text string) string {
	const limit = 1000
	if len(text) > limit {
		text = text[:limit] + "…"
	}
	return database.Text(text)
}

// Key hashes a text, and what kind of thing it names, into a row's key. Keys are stored, so this must never change.
func Key[Kind ~string](kind Kind, text string) [16]byte {
	var buffer [512]byte
	sum := sha256.Sum256(append(append(append(buffer[:0], kind...), 0), text...))
	return [16]byte(sum[:16])
}

// NewID returns ids in the order of time, which keeps inserts at one end of an index.
func NewID() [16]byte {
	return uuid.Must(uuid.NewV7())
}
