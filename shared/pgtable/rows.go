package pgtable

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
)

const (
	batchRows  = 1000
	batchBytes = 4 << 20

	createSeen = `CREATE TEMPORARY TABLE IF NOT EXISTS trawl_seen (key uuid PRIMARY KEY) ON COMMIT DROP`
)

// writer sends one transaction's rows, in batches of JSON.
type writer struct {
	*schema
	head    Head
	columns []column
	batch   []byte
	waiting int
}

func (t *Table) begin(ctx context.Context, conn *pgx.Conn, head Head) (*writer, error) {
	ctx, cancel := context.WithTimeout(ctx, stepTime)
	defer cancel()
	// A stricter level would not show what the writer before this one committed while it waited.
	tx, err := conn.BeginTx(ctx, pgx.TxOptions{IsoLevel: pgx.ReadCommitted})
	if err != nil {
		return nil, err
	}
	w := &writer{head: head}
	if w.schema, err = t.lock(ctx, tx); err == nil {
		w.columns, err = w.fit(ctx, head)
	}
	if err == nil {
		_, err = tx.Exec(ctx, createSeen)
	}
	return w, err
}

// add moves a value that has no column, or does not fit its own, to _unfit. That is json, which unlike jsonb takes any.
func (w *writer) add(ctx context.Context, row Row) error {
	cells := map[string]any{
		"k": row.Key, "at": row.CrawledAt, "gone": row.GoneAt, "bare": row.Values == nil,
		"seen": cmp.Or(row.FirstSeen, row.CrawledAt), "changed": cmp.Or(row.LastChanged, row.CrawledAt),
	}
	for i, c := range w.columns {
		if c.field != nil {
			cell, fits := c.kind.cell(row.Values[*c.field])
			if cells["c"+strconv.Itoa(i)] = cell; fits {
				delete(row.Values, *c.field)
			}
		}
	}
	for name, value := range row.Values {
		if string(value) == "null" {
			delete(row.Values, name)
		}
	}
	if len(row.Values) > 0 {
		unfit, err := json.Marshal(row.Values)
		if err != nil {
			return unreadable(err)
		}
		cells["unfit"] = strings.ToValidUTF8(string(unfit), "\uFFFD")
	}
	encoded, err := json.Marshal(cells)
	if err != nil {
		return unreadable(err)
	}
	w.batch = append(append(w.batch, encoded...), ',')
	if w.waiting++; w.waiting < batchRows && len(w.batch) < batchBytes {
		return nil
	}
	return w.flush(ctx)
}

func (w *writer) flush(ctx context.Context) error {
	if w.waiting == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, stepTime)
	defer cancel()
	_, err := w.tx.Exec(ctx, w.upsert(), "["+string(w.batch[:len(w.batch)-1])+"]", w.head.Source)
	w.batch, w.waiting = w.batch[:0], 0
	return err
}

// upsert writes only the rows that differ. They are compared as text, by which 1.50 is not 1.5.
func (w *writer) upsert() string {
	var declared, names, given, stored, offered strings.Builder
	for i, c := range w.columns {
		fmt.Fprintf(&declared, ", c%d %s", i, c.kind)
		fmt.Fprintf(&names, ", %s", quote(c.name))
		fmt.Fprintf(&given, ", g.c%d", i)
		fmt.Fprintf(&stored, ", t.%s::text", quote(c.name))
		fmt.Fprintf(&offered, ", g.c%d::text", i)
	}
	differs := fmt.Sprintf(`ARRAY[t._unfit::text%s] <> ARRAY[g.unfit%s]`, &stored, &offered)
	return fmt.Sprintf(`
		WITH batch AS (
			SELECT DISTINCT ON (k) * FROM jsonb_to_recordset($1::jsonb) AS b(k uuid, at timestamptz, seen timestamptz, changed timestamptz, gone timestamptz, bare boolean, unfit text%[2]s)
			ORDER BY k, bare),
		fresh AS (INSERT INTO pg_temp.trawl_seen SELECT k FROM batch ON CONFLICT DO NOTHING RETURNING key),
		g AS (SELECT *, nullif($2::text, '') AS source FROM batch WHERE k IN (TABLE fresh)),
		added AS (
			INSERT INTO %[1]s (_key, first_seen, last_changed, gone_at, _source, _unfit%[3]s)
			SELECT k, seen, changed, gone, source, unfit::json%[4]s FROM g WHERE NOT bare AND NOT EXISTS (SELECT FROM %[1]s t WHERE t._key = g.k OFFSET 0)),
		went AS (UPDATE %[1]s t SET gone_at = g.gone FROM g WHERE t._key = g.k AND g.bare AND g.gone IS NOT NULL AND t.gone_at IS NULL)
		UPDATE %[1]s t SET (gone_at, _source, _unfit%[3]s) = ROW(g.gone, coalesce(g.source, t._source), g.unfit::json%[4]s),
			last_changed = CASE WHEN NOT %[5]s THEN t.last_changed WHEN g.at > t.last_changed THEN g.at ELSE greatest(now(), t.last_changed) END
		FROM g WHERE t._key = ANY(ARRAY(TABLE fresh)) AND t._key = g.k AND NOT g.bare
			AND (%[5]s OR t.gone_at IS DISTINCT FROM g.gone OR coalesce(g.source, t._source) IS DISTINCT FROM t._source)`,
		w.name, &declared, &names, &given, differs)
}

// finish marks as gone the rows that a whole export has left out, and commits.
func (w *writer) finish(ctx context.Context) (result Result, err error) {
	if err := w.flush(ctx); err != nil {
		return result, err
	}
	ctx, cancel := context.WithTimeout(ctx, stepTime)
	defer cancel()
	if w.head.Whole {
		_, err = w.tx.Exec(ctx, `UPDATE `+w.name+` t SET gone_at = now()
			WHERE t.gone_at IS NULL AND ($1::text <> '' OR t._source = $2::text) AND NOT EXISTS (SELECT FROM pg_temp.trawl_seen s WHERE s.key = t._key)`,
			w.head.Website, w.head.Source)
	}
	if err == nil {
		err = w.tx.QueryRow(ctx, `SELECT count(*), count(_unfit) FROM `+w.name+` WHERE gone_at IS NULL`).Scan(&result.Rows, &result.Unfit)
	}
	if err == nil {
		err = w.commit(ctx)
	}
	return result, err
}

func (w *writer) commit(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, stepTime)
	defer cancel()
	return w.tx.Commit(ctx)
}
