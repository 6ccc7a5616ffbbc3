package records

// A page that a whole run has read and made no record of, for its match or its where, leaves its history's
// last records, whichever job put it there. That dates from the run's crawl, so a re-extraction can undo it.

import (
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/config"
)

const (
	// justAfter is the gone_at of a record that was dropped by another reading of its own crawl.
	justAfter = `seen_at + interval '1 microsecond'`
	// unrecorded is a condition on a task t.
	unrecorded = `t.reason IN ('not_matched', 'filtered')`
	// dropped is true if the job has made no record of the page of the record m. What a temporary redirect
	// led to says nothing of that page, unless the record was read there too.
	dropped = `EXISTS (SELECT FROM tasks t WHERE job = @job AND key = m.key AND ` + unrecorded + ` AND (
		NOT EXISTS (SELECT FROM tasks WHERE job IN (@job, @asked) AND key = t.key AND detour OFFSET 0)
		OR (SELECT final_url FROM responses WHERE id = t.response) = (SELECT final_url FROM responses WHERE id = m.response)) OFFSET 0)`
	// withdrawn selects the last records of dropped pages, but for those that a later crawl made.
	withdrawn = `
		SELECT m.job, m.key, m.id FROM tasks t,
			LATERAL (SELECT * FROM last_records WHERE memory = @memory AND key = t.key AND NOT coalesce(gone_at > seen_at, false) LIMIT 1) l,
			LATERAL (SELECT * FROM records WHERE id = l.record LIMIT 1) m
		WHERE @drops AND t.job = @job AND ` + unrecorded + ` AND ` + dropped + `
			AND (l.seen_at < @began OR (SELECT family FROM jobs WHERE num = m.job) = (SELECT family FROM jobs WHERE num = @job))
			AND NOT EXISTS (SELECT FROM records WHERE key = m.key AND job = @job OFFSET 0)`
)

// Withdraw marks as gone the pages that a whole job has dropped. It comes after MarkGone, which lists them,
// and waits for no row: one that is locked is being replaced.
func (c Comparison) Withdraw(batch *pgx.Batch) {
	batch.Queue(`
		UPDATE last_records SET gone_at = greatest(@began, `+justAfter+`), band0 = NULL, band1 = NULL, band2 = NULL, band3 = NULL
		WHERE ctid = ANY(ARRAY(
			SELECT l.ctid FROM (`+withdrawn+`) page, LATERAL (
				SELECT ctid FROM last_records WHERE memory = @memory AND key = page.key AND record = page.id FOR UPDATE SKIP LOCKED) l))`, c.args())
}

// stageRestored brings back the withdrawn pages of which a re-extraction has made a record. It comes after stageHistory.
func (w *Writer) stageRestored(batch *pgx.Batch) {
	if w.job.Mode == config.ModeReextract && len(w.written) > 0 {
		batch.Queue(`
			UPDATE last_records SET gone_at = NULL WHERE memory = $1 AND key = ANY($2)
				AND gone_at IN (`+justAfter+`, (SELECT created_at FROM jobs WHERE id = (SELECT family FROM jobs WHERE num = $3)))`,
			w.job.History, slices.Collect(maps.Keys(w.written)), w.job.Num)
	}
}
