package records

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/frontier/internal/pg"
)

// Disown takes all that a job has told its history out of it again: its records, and what it found gone.
// Of several jobs, the latest must be disowned first.
func Disown(batch *pgx.Batch, job int32, history uuid.UUID) {
	restoreLast(batch, job, history, `true`)
	batch.Queue(`
		WITH told AS (DELETE FROM gone_records WHERE job = $1 RETURNING record)
		UPDATE last_records SET gone_at = NULL WHERE ctid = ANY(ARRAY(
			SELECT l.ctid FROM told, LATERAL (SELECT key FROM records WHERE id = told.record LIMIT 1) r,
				LATERAL (SELECT ctid FROM last_records WHERE memory = $2 AND key = r.key FOR UPDATE SKIP LOCKED) l))`, job, history)
}

// RecoveredResponses is FamilyResponses for the run that takes that family's place. It leaves out what
// was reused, which may be older than the site's new design, and counts the rest as seen by that crawl.
func RecoveredResponses(ctx context.Context, q pg.Querier, family uuid.UUID, tasks []Key) (map[Key]*Prior, error) {
	return readPriors(ctx, q, `
		SELECT response, wanted AS recipe, 0::bigint AS reader, greatest(created_at, (SELECT fetched_at FROM responses WHERE id = response)) AS checked_at
		FROM jobs, LATERAL (SELECT response FROM tasks WHERE job = num AND key = wanted AND reason <> 'reused' LIMIT 1) t
		WHERE family = $1 AND mode <> 'reextract' AND response IS NOT NULL ORDER BY num DESC`, family, tasks)
}

// sameFields is SameAs across a redesign, which moves all of a page's text, and may drop a field.
func (s Sighting) sameFields(last Sighting, dropped []string) bool {
	same, before := s.comparer(last), gjson.Parse(last.Metadata).Map()
	for name, value := range gjson.Parse(s.Metadata).Map() {
		if old, had := before[name]; !slices.Contains(dropped, name) && (!had || !same(old.Raw, value.Raw)) {
			return false
		}
	}
	return s.Metadata != "" && filesOf(last) == filesOf(s)
}

// Row is what a step read for one record.
type Row struct {
	Step int
	URL  string
	// Metadata is the text of a JSON object.
	Metadata string
}

// rowsConsidered is how many of a job's first records FirstRows chooses among.
const rowsConsidered = 2000

// FirstRows returns up to limit rows of each of a job's steps, in the order that the site listed them,
// and fewer if their text is large.
func (s *Reader) FirstRows(ctx context.Context, job int32, limit int) ([]Row, error) {
	return pg.Collect(ctx, s.db, pgx.RowToStructByPos[Row], `
		SELECT step, url, metadata FROM (
			SELECT *, row_number() OVER listed AS place, sum(octet_length(metadata)) OVER listed - octet_length(metadata) AS before FROM (
				SELECT step, url, seq, metadata::text, (SELECT id FROM tasks WHERE job = r.job AND key = r.key) AS task
				FROM records r WHERE job = $1 AND seq <= $2 AND response IS NOT NULL) early
			WINDOW listed AS (PARTITION BY step ORDER BY task, seq)) placed
		WHERE place <= $3 AND before < $4 ORDER BY step, place`, job, rowsConsidered, limit, textBudget)
}
