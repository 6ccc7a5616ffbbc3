package pg

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// Field is a column of an Insert, with where its value comes from.
type Field[Row any] struct {
	name, sqlType string
	values        func([]Row) any
	value         func(Row) any
}

// Col returns the Field for a column.
func Col[Row, Value any](name, sqlType string, value func(Row) Value) Field[Row] {
	return Field[Row]{name, sqlType, func(rows []Row) any { return Column(rows, value) }, func(row Row) any { return value(row) }}
}

// Insert adds any number of rows to a table in one statement, which has an array for each column.
type Insert[Row any] struct {
	table, sql string
	columns    []string
	fields     []Field[Row]
}

// NewInsert returns an Insert. common names the columns that have one value in all rows.
func NewInsert[Row any](table string, common []string, fields ...Field[Row]) Insert[Row] {
	var scalars string
	for i := range common {
		scalars += fmt.Sprintf("$%d, ", i+1)
	}
	columns, arrays := slices.Clone(common), []string{}
	for _, f := range fields {
		columns = append(columns, f.name)
		arrays = append(arrays, fmt.Sprintf("$%d::%s[]", len(columns), f.sqlType))
	}
	sql := fmt.Sprintf("INSERT INTO %s (%s) SELECT %s* FROM unnest(%s)", table, strings.Join(columns, ", "), scalars, strings.Join(arrays, ", "))
	return Insert[Row]{table, sql, columns, fields}
}

// OrReplace returns an Insert that overwrites the row which has the same key, if the condition holds.
func (in Insert[Row]) OrReplace(condition string, key ...string) Insert[Row] {
	var set []string
	for _, name := range in.columns {
		if !slices.Contains(key, name) {
			set = append(set, name+" = excluded."+name)
		}
	}
	return in.OnConflict(fmt.Sprintf("(%s) DO UPDATE SET %s WHERE %s", strings.Join(key, ", "), strings.Join(set, ", "), condition))
}

// OnConflict returns an Insert with that clause.
func (in Insert[Row]) OnConflict(clause string) Insert[Row] {
	in.sql += " ON CONFLICT " + clause
	return in
}

// Queue adds the statement to a batch, unless there are no rows. common holds the values of the common columns.
func (in Insert[Row]) Queue(batch *pgx.Batch, rows []Row, common ...any) {
	if len(rows) == 0 {
		return
	}
	args := slices.Grow(slices.Clip(common), len(in.fields))
	for _, f := range in.fields {
		args = append(args, f.values(rows))
	}
	batch.Queue(in.sql, args...)
}

// Copy writes the rows at once with COPY, which takes round trips of its own and knows no conflicts.
func (in Insert[Row]) Copy(ctx context.Context, tx pgx.Tx, rows []Row, common ...any) error {
	if len(rows) == 0 {
		return nil
	}
	values := make([]any, len(in.columns)) // pgx encodes a row before it asks for the next
	copy(values, common)
	_, err := tx.CopyFrom(ctx, pgx.Identifier{in.table}, in.columns, pgx.CopyFromSlice(len(rows), func(i int) ([]any, error) {
		for n, f := range in.fields {
			values[len(common)+n] = f.value(rows[i])
		}
		return values, nil
	}))
	return err
}
