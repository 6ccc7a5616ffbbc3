package records

// A page that a step's where drops leaves its history's last records at once, even in a run that is cut
// short. Like a record, that dates from the response, so whichever of the two read the later one stands.

import (
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/config"
)

// justAfter is the gone_at of a record that was dropped by another reading of its own response.
const justAfter = `seen_at + interval '1 microsecond'`

// Withdraw marks a page's last record as gone.
func (w *Writer) Withdraw(p *Page) { w.withdrawn = append(w.withdrawn, p) }

// stageWithdrawn comes after stageHistory. It waits for no row: one that is locked is being replaced.
func (w *Writer) stageWithdrawn(batch *pgx.Batch) {
	if w.job.Mode == config.ModeReextract && len(w.written) > 0 {
		batch.Queue(`UPDATE last_records SET gone_at = NULL WHERE memory = $1 AND key = ANY($2) AND gone_at = `+justAfter,
			w.job.History, slices.Collect(maps.Keys(w.written)))
	}
	if len(w.withdrawn) == 0 {
		return
	}
	batch.Queue(`
		UPDATE last_records SET band0 = NULL, band1 = NULL, band2 = NULL, band3 = NULL,
			gone_at = greatest(($3::timestamptz[])[array_position($2::uuid[], key)], `+justAfter+`)
		WHERE ctid = ANY(ARRAY(
			SELECT l.ctid FROM unnest($2::uuid[], $3::timestamptz[]) AS page (wanted, read_at), LATERAL (
				SELECT ctid FROM last_records WHERE memory = $1 AND key = wanted AND seen_at <= read_at AND NOT coalesce(gone_at > seen_at, false)
				FOR UPDATE SKIP LOCKED) l))`,
		w.job.History, pg.Column(w.withdrawn, func(p *Page) Key { return p.Key }), pg.Column(w.withdrawn, func(p *Page) time.Time { return p.CheckedAt }))
}
