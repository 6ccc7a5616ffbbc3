package pg

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// Field is a column of an Insert, with where its value comes from.
type Field[Row any] struct {
	name, sqlType string
	values        func([]Row) any
}

// Col returns the Field for a column.
func Col[Row, Value any](name, sqlType string, value func(Row) Value) Field[Row] {
	return Field[Row]{name, sqlType, func(rows []Row) any { return Column(rows, value) }}
}

// Insert adds any number of rows to a table in one statement, which has an array for each column.
type Insert[Row any] struct {
	sql     string
	columns []string
	fields  []Field[Row]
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
	return Insert[Row]{sql, columns, fields}
}

// OrReplace returns an Insert that overwrites the row which has the same key, if the condition holds.
func (in Insert[Row]) OrReplace(condition string, key ...string) Insert[Row] {
	var set []string
	for _, name := range in.columns {
		if !slices.Contains(key, name) {
			set = append(set, name+" = excluded."+name)
		}
	}
	in.sql += fmt.Sprintf(" ON CONFLICT (%s) DO UPDATE SET %s WHERE %s", strings.Join(key, ", "), strings.Join(set, ", "), condition)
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
