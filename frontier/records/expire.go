package records

import (
	"context"

	"github.com/google/uuid"

	"github.com/trawl/trawl/frontier/internal/pg"
)

// Grace is far longer than a worker goes on writing after it has lost its lease.
const Grace = `interval '24 hours'`

// loosen enters what the query named used selects as loose ends of the history $3.
const loosen = `INSERT INTO loose_ends (memory, id) SELECT DISTINCT $3::uuid, id FROM used WHERE id IS NOT NULL
	ON CONFLICT (memory, id) DO UPDATE SET unused_since = NULL`

// screenshotID is a record's screenshot's id. Postgres's JSON operators refuse some escapes that a URL may hold.
const screenshotID = `substring(screenshot::text FROM '"id":\s*"([0-9a-f-]{36})"')::uuid`

// recordUses is all that a record points at. Its documents are its own job's, but its screenshot may be an earlier one's.
const recordUses = `unnest(ARRAY[version, insight, markdown, response, ` + screenshotID + `])`

// Expire deletes a job's records, and forgets the pages that no later job has read. What they and
// the job's documents point at becomes loose ends.
func Expire(ctx context.Context, d *pg.Deleter, job int32, history uuid.UUID, lastSeq int64) error {
	// last_records is locked in the order of keys, as a commit does.
	err := d.InSlices(ctx, 0, lastSeq, `
		WITH forgotten AS (
			DELETE FROM last_records WHERE memory = $3 AND key = ANY(ARRAY(
				SELECT l.key FROM records r JOIN last_records l ON l.memory = $3 AND l.key = r.key AND l.record = r.id
				WHERE r.job = $4 AND r.seq > $1 AND r.seq <= $2 ORDER BY l.key FOR UPDATE OF l))
			RETURNING markdown),
		used AS (SELECT markdown AS id FROM forgotten UNION ALL SELECT `+recordUses+` FROM records WHERE job = $4 AND seq > $1 AND seq <= $2),
		loosened AS (`+loosen+`)
		DELETE FROM records WHERE job = $4 AND seq > $1 AND seq <= $2`, history, job)
	if err != nil {
		return err
	}
	_, err = d.Conn.Exec(ctx, `
		WITH unlisted AS (DELETE FROM gone_records WHERE job = $1), unindexed AS (DELETE FROM field_blocks WHERE job = $1)
		INSERT INTO loose_ends (memory, id) SELECT memory, id FROM documents WHERE job = $1 ON CONFLICT DO NOTHING`, job)
	return err
}

// SQL for the statements that delete tasks and archive objects, which must know what records still use.
const (
	// ReleaseResponses is a WITH clause that makes loose ends, in the history $3, of the responses of the tasks after $1 and up to $2.
	ReleaseResponses = `WITH used AS (SELECT response AS id FROM tasks WHERE id > $1 AND id <= $2), loosened AS (` + loosen + `)`
	// NeedsTask is true of two rare kinds of task t. One that did not get to read a known page is why the job's changes do
	// not call that page gone. One with a response and no record of it, such as a list page, is what leads to that response.
	NeedsTask = `(t.state IN ('failed', 'skipped', 'refused', 'cancelled') AND EXISTS (SELECT FROM records WHERE key = t.key OFFSET 0)
		OR t.response IS NOT NULL AND NOT EXISTS (SELECT FROM records WHERE job = t.job AND seq = t.record AND response = t.response OFFSET 0))`
	// JobObjects selects the storage_uri of all that the job $1 uses, whose tasks are after $2 and up to $3.
	JobObjects = `SELECT storage_uri FROM (
			SELECT response FROM tasks WHERE id > $2 AND id <= $3 UNION SELECT response FROM records WHERE job = $1) used,
			LATERAL (SELECT storage_uri FROM responses WHERE id = response LIMIT 1) r
		UNION ALL SELECT storage_uri FROM documents WHERE job = $1`
	// AllObjects is JobObjects for every job of every tenant.
	AllObjects = `SELECT storage_uri FROM responses UNION ALL SELECT storage_uri FROM documents`
)
