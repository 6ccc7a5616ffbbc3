package records

import (
	"cmp"
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
)

// NoWorkerHolds is SQL that is true if no worker can still hold what it read of a history before the time since. A lease
// may be renewed without end, so time alone does not show that. After a job's deletion there is no wait, if the history has no lease out at all.
func NoWorkerHolds(history, since string) string {
	busy := `SELECT FROM jobs busy WHERE busy.completed_at IS NULL AND busy.leased_tasks > 0 AND busy.memory = ` + history
	return `(` + since + ` < now() - ` + Grace + ` AND NOT EXISTS (` + busy + ` AND busy.created_at <= ` + since + `)
		OR ` + since + ` IS NOT NULL AND EXISTS (SELECT FROM deletions asked WHERE asked.memory = ` + history + `) AND NOT EXISTS (` + busy + `))`
}

// judge gives each of a history's loose ends a verdict, all as of one moment:
//
//	used        a record or task points at it, and will loosen it again on expiring
//	remembered  it is a page's latest Markdown, which the next job may take up
//	unused      nothing points at it, but a worker may be about to
//	gone        nothing does, and nothing can
var judge = `
	WITH ours AS (SELECT num FROM jobs WHERE memory = $1),
	uses AS (
		SELECT ` + recordUses + ` AS id, true AS firm FROM records WHERE job IN (SELECT num FROM ours)
		UNION ALL SELECT response, true FROM tasks WHERE job IN (SELECT num FROM ours) AND response IS NOT NULL
		UNION ALL SELECT unnest(ARRAY[version, insight, markdown]), false FROM last_records WHERE memory = $1)
	INSERT INTO verdicts SELECT row_number() OVER (), e.id,
		CASE bool_or(firm) WHEN true THEN 'used' WHEN false THEN 'remembered'
			ELSE CASE WHEN ` + NoWorkerHolds("$1", "e.unused_since") + ` THEN 'gone' ELSE 'unused' END END
	FROM loose_ends e LEFT JOIN uses USING (id) WHERE e.memory = $1 GROUP BY e.id, e.unused_since`

// SettleLooseEnds looks at a history about once a day, since it must read all of its records.
func SettleLooseEnds(ctx context.Context, d *pg.Deleter) error {
	histories, err := pg.Collect(ctx, d.Conn, pgx.RowTo[uuid.UUID], `SELECT DISTINCT memory FROM loose_ends WHERE checked_at < now() - `+Grace)
	for _, history := range histories {
		err = cmp.Or(err, settle(ctx, d, history))
	}
	return err
}

// SettleNow looks at a history twice: to put what is unused out of workers' reach, and then to delete it.
func SettleNow(ctx context.Context, d *pg.Deleter, history uuid.UUID) error {
	if err := settle(ctx, d, history); err != nil {
		return err
	}
	return settle(ctx, d, history)
}

func settle(ctx context.Context, d *pg.Deleter, history uuid.UUID) error {
	_, err := d.Conn.Exec(ctx, `CREATE TEMPORARY TABLE IF NOT EXISTS verdicts (n bigint PRIMARY KEY, id uuid UNIQUE, verdict text); TRUNCATE verdicts`)
	if err != nil {
		return err
	}
	judged, err := d.Conn.Exec(ctx, judge, history)
	if err != nil {
		return err
	}
	if _, err := d.Conn.Exec(ctx, `ANALYZE verdicts`); err != nil {
		return err
	}
	if err := forgetResponses(ctx, d, history); err != nil {
		return err
	}
	return d.InSlices(ctx, 0, judged.RowsAffected(), `
		WITH slice AS (SELECT id, verdict FROM verdicts WHERE n > $1 AND n <= $2),
		gone AS (SELECT id FROM slice WHERE verdict = 'gone'),
		v AS (DELETE FROM versions WHERE id = ANY(ARRAY(TABLE gone))),
		a AS (DELETE FROM annexes WHERE id = ANY(ARRAY(TABLE gone))),
		r AS (DELETE FROM responses WHERE id = ANY(ARRAY(TABLE gone)) RETURNING storage_uri),
		d AS (DELETE FROM documents WHERE id = ANY(ARRAY(TABLE gone)) RETURNING storage_uri),
		strayed AS (
			INSERT INTO strays (name, memory)
			SELECT DISTINCT substring(storage_uri FROM '(?:[^/]+/){3}[^/]+$'), $3::uuid FROM (TABLE r UNION TABLE d) uris
			WHERE storage_uri ~ '(?:[^/]+/){3}[^/]+$'
			ON CONFLICT (name) DO UPDATE SET found_at = now()),
		waiting AS (
			UPDATE loose_ends e SET checked_at = now(), unused_since = CASE verdict WHEN 'unused' THEN coalesce(unused_since, now()) END
			FROM slice WHERE e.memory = $3 AND e.id = slice.id AND verdict IN ('unused', 'remembered'))
		DELETE FROM loose_ends WHERE memory = $3 AND id = ANY(ARRAY(SELECT id FROM slice WHERE verdict IN ('used', 'gone')))`, history)
}

// forgetResponses keeps later jobs from starting from a response that has no use. It locks in the
// order of keys, as a commit does.
func forgetResponses(ctx context.Context, d *pg.Deleter, history uuid.UUID) error {
	for from := uuid.Nil; ; {
		keys, err := pg.Collect(ctx, d.Conn, pgx.RowTo[uuid.UUID], `
			WITH forgotten AS (
				DELETE FROM last_responses WHERE memory = $1 AND key = ANY(ARRAY(
					SELECT key FROM last_responses l JOIN verdicts ON id = response
					WHERE memory = $1 AND key >= $2 AND verdict <> 'used' ORDER BY key LIMIT $3 FOR UPDATE OF l))
				RETURNING key)
			SELECT key FROM forgotten ORDER BY key`, history, from, pg.SliceSize)
		if err != nil || len(keys) == 0 {
			return err
		}
		from = keys[len(keys)-1]
	}
}
