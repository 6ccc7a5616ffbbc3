package records

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// This file copies a retry's records into the job that it retries.

// MergeReplace puts the retry's reading of a page that the job has, such as one that lacked a document, in the job's record.
func MergeReplace(batch *pgx.Batch, into, retry int32, history uuid.UUID) {
	batch.Queue(`
		WITH pairs AS (
			SELECT old.seq, old.previous, ARRAY[old.version, old.insight, old.markdown] AS used, r.id, r.print FROM records r,
				LATERAL (SELECT * FROM records WHERE key = r.key AND job = $1 LIMIT 1) old
			WHERE r.job = $2 AND r.response IS NOT NULL),
		loosened AS (INSERT INTO loose_ends (memory, id) SELECT $3::uuid, u FROM pairs, unnest(used) AS u WHERE u IS NOT NULL ON CONFLICT DO NOTHING)
		UPDATE records SET (original, `+readingColumns+`) = (SELECT id, `+readingColumns+` FROM records WHERE id = pairs.id),
			change = CASE WHEN records.reused THEN 'unchecked' WHEN pairs.previous IS NULL THEN 'new'
				WHEN pairs.print = (SELECT print FROM records WHERE id = pairs.previous) THEN 'unchanged' ELSE 'changed' END
		FROM pairs WHERE job = $1 AND records.seq = pairs.seq`, into, retry, history)
}

// MergeAppend adds the retry's other records, and numbers them on from lastSeq.
func MergeAppend(ctx context.Context, tx pgx.Tx, into, retry int32, lastSeq int64) (added, duplicates int64, err error) {
	err = tx.QueryRow(ctx, `
		WITH added AS (
			INSERT INTO records (job, seq, id, original, key, previous, change, step, depth, url, parent_url, `+readingColumns+`)
			SELECT $1, $3 + row_number() OVER (ORDER BY seq), gen_random_uuid(), id, key, previous, change, step, depth, url, parent_url, `+readingColumns+`
			FROM records r WHERE job = $2 AND NOT EXISTS (SELECT FROM records WHERE key = r.key AND job = $1 OFFSET 0)
			RETURNING duplicate_of)
		SELECT count(*), count(duplicate_of) FROM added`, into, retry, lastSeq).Scan(&added, &duplicates)
	return added, duplicates, err
}

// MergedSeq is SQL for the seq, in the job $1, of the record that the task named tried has in the retry $2.
const MergedSeq = `(SELECT (SELECT seq FROM records WHERE key = r.key AND job = $1 LIMIT 1) FROM records r WHERE job = $2 AND seq = tried.record)`
