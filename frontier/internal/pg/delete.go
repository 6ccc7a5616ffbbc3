package pg

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// SliceSize keeps each transaction of a Deleter to milliseconds.
const SliceSize = 1000

// Deleter deletes many rows, a slice at a time, and counts them.
type Deleter struct {
	Conn *pgx.Conn
	Rows int64
}

// InSlices runs a statement for each slice of the numbers after first and up to last. It is given
// the number before the slice as $1, and the last in it as $2.
func (d *Deleter) InSlices(ctx context.Context, first, last int64, sql string, args ...any) error {
	for after := first; after < last; after += SliceSize {
		tag, err := d.Conn.Exec(ctx, sql, append([]any{after, min(after+SliceSize, last)}, args...)...)
		if d.Rows += tag.RowsAffected(); err != nil {
			return err
		}
	}
	return nil
}
