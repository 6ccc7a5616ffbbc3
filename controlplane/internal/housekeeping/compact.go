package housekeeping

import (
	"context"
	"fmt"

	"github.com/trawl/trawl/shared/database"
)

const (
	// smallTable is not worth a rewrite, and mostToRewrite takes some seconds, in which the table's readers wait.
	smallTable    = 512 << 10
	mostToRewrite = 1 << 30
	// sampled is about how many of a table's bytes are read to tell how full it is.
	sampled = 8 << 20
)

type table struct {
	Name string
	// Heap leaves out the long values that Size has.
	Heap, Size int64
}

// compact gives the disk back the room that deleted rows took, which Postgres would only reuse. It rewrites the
// tables that are about half empty, while no job is fetching. A table that it fails to rewrite stays as it was.
func (r *round) compact(ctx context.Context) {
	tables, err := database.All[table](ctx, r.conn, `
		SELECT oid::regclass::text, pg_relation_size(oid), pg_table_size(oid) FROM pg_class
		WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace AND pg_table_size(oid) > $1`, smallTable)
	if err == nil {
		_, err = r.conn.Exec(ctx, `SET lock_timeout = '1s'`)
	}
	rewritten := false
	for i := 0; err == nil && i < len(tables); i++ {
		var sparse bool
		if sparse, err = r.isSparse(ctx, tables[i]); sparse {
			_, err = r.conn.Exec(ctx, `VACUUM (FULL, ANALYZE) `+tables[i].Name)
			rewritten = true
		}
	}
	if err == nil && rewritten { // which removes the old files
		_, err = r.conn.Exec(ctx, `CHECKPOINT`)
	}
	if err != nil && ctx.Err() == nil {
		r.Log.Warn("could not shrink the database's files; Postgres will reuse the room", "error", err)
	}
}

func (r *round) isSparse(ctx context.Context, t table) (sparse bool, err error) {
	share := min(1, sampled/float64(max(t.Heap, 1)))
	err = r.conn.QueryRow(ctx, fmt.Sprintf(`
		SELECT coalesce(sum(pg_column_size(t.*)), 0) / $1::float8 < $2::float8
			AND NOT EXISTS (SELECT FROM jobs WHERE completed_at IS NULL AND leased_tasks > 0)
		FROM %s t TABLESAMPLE SYSTEM (100 * $1::float8)`, t.Name), share, min(float64(t.Size)*0.45, mostToRewrite)).Scan(&sparse)
	return sparse, err
}
