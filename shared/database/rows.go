package database

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// Querier is a pool, a connection or a transaction.
type Querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

// All returns a query's rows. Their columns are the fields of Row, in order.
func All[Row any](ctx context.Context, q Querier, sql string, args ...any) ([]Row, error) {
	rows, _ := q.Query(ctx, sql, args...) // rows has the error too
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Row])
}

// One is All for the first row. It fails with missing if there is none.
func One[Row any](ctx context.Context, q Querier, missing error, sql string, args ...any) (Row, error) {
	rows, _ := q.Query(ctx, sql, args...)
	row, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[Row])
	if errors.Is(err, pgx.ErrNoRows) {
		err = missing
	}
	return row, err
}
