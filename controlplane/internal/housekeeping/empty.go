package housekeeping

import "context"

// emptyJobs deletes the rows that are marked as expired.
func (r *round) emptyJobs(ctx context.Context) error {
	return r.eachJob(ctx, func(ctx context.Context, j job) (err error) {
		switch {
		case j.RecordsExpired:
			err = r.dropRecords(ctx, j)
		case j.TasksExpired:
			err = r.thinTasks(ctx, j)
		}
		if err == nil && j.LogsExpired {
			err = r.inSlices(ctx, 0, j.LastLog-1, `DELETE FROM logs WHERE job = $3 AND seq > $1 AND seq <= $2`, j.Num)
		}
		if err == nil {
			_, err = r.conn.Exec(ctx, `
				WITH unretried AS (DELETE FROM cookies WHERE job = $1 AND $2) UPDATE jobs SET expiring = false WHERE num = $1`, j.Num, j.TasksExpired)
		}
		return err
	}, `expiring`)
}

// thinTasks deletes the tasks of a job that keeps its records, but for two rare kinds. One that did
// not get to read a known page is why the job's changes do not call that page gone. One with a
// response and no record of it, such as a list page, is what leads to that response.
func (r *round) thinTasks(ctx context.Context, j job) error {
	before, last := j.taskIDs()
	return r.inSlices(ctx, before, last, `
		DELETE FROM tasks t WHERE id > $1 AND id <= $2
			AND NOT (state IN ('failed', 'skipped', 'refused', 'cancelled') AND EXISTS (SELECT FROM records WHERE key = t.key OFFSET 0))
			AND (response IS NULL OR EXISTS (SELECT FROM records WHERE job = t.job AND seq = t.record AND response = t.response OFFSET 0))`)
}

// loosen enters what the query named used selects as loose ends of the memory $3.
const loosen = `INSERT INTO loose_ends (memory, id) SELECT DISTINCT $3::uuid, id FROM used WHERE id IS NOT NULL
	ON CONFLICT (memory, id) DO UPDATE SET unused_since = NULL`

// screenshotID is a record's screenshot's id. Postgres's JSON operators refuse some escapes that a URL may hold.
const screenshotID = `substring(screenshot::text FROM '"id":\s*"([0-9a-f-]{36})"')::uuid`

// recordUses is all that a record points at. Its documents are its own job's, but its screenshot may be an earlier one's.
const recordUses = `unnest(ARRAY[version, insight, markdown, response, ` + screenshotID + `])`

// dropRecords deletes a job's records and tasks, and forgets the pages that no later job has read.
func (r *round) dropRecords(ctx context.Context, j job) error {
	// last_records is locked in the order of keys, as a commit does.
	err := r.inSlices(ctx, 0, j.LastRecord, `
		WITH forgotten AS (
			DELETE FROM last_records WHERE memory = $3 AND key = ANY(ARRAY(
				SELECT l.key FROM records r JOIN last_records l ON l.memory = $3 AND l.key = r.key AND l.record = r.id
				WHERE r.job = $4 AND r.seq > $1 AND r.seq <= $2 ORDER BY l.key FOR UPDATE OF l))
			RETURNING markdown),
		used AS (SELECT markdown AS id FROM forgotten UNION ALL SELECT `+recordUses+` FROM records WHERE job = $4 AND seq > $1 AND seq <= $2),
		loosened AS (`+loosen+`)
		DELETE FROM records WHERE job = $4 AND seq > $1 AND seq <= $2`, j.Memory, j.Num)
	if err != nil {
		return err
	}
	before, last := j.taskIDs()
	err = r.inSlices(ctx, before, last, `
		WITH used AS (SELECT response AS id FROM tasks WHERE id > $1 AND id <= $2), loosened AS (`+loosen+`)
		DELETE FROM tasks WHERE id > $1 AND id <= $2`, j.Memory)
	if err != nil {
		return err
	}
	// A warehouse that is set up later has nothing to read here.
	_, err = r.conn.Exec(ctx, `
		WITH unread AS (DELETE FROM warehouse_cursors WHERE job = $1), unlisted AS (DELETE FROM gone_records WHERE job = $1)
		INSERT INTO loose_ends (memory, id) SELECT memory, id FROM documents WHERE job = $1 ON CONFLICT DO NOTHING`, j.Num)
	return err
}
