package records

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/zeebo/xxh3"

	"github.com/trawl/trawl/frontier/internal/pg"
)

// minShrinkage is the least text that a page must lose, besides half of it, to have shrunk.
const minShrinkage = 100

// ShortPage is a page with next to no text, which may be a notice in the real one's place.
type ShortPage struct {
	// Index is the caller's, and comes back in FormerPage.
	Index int
	// Task and Key are as a Page's.
	Task, Key Key
	Item      *Item
	// Print is the same for the pages of a host that read alike.
	Print uint64
}

// FormerPage is what is known of a page that has come as a short one.
type FormerPage struct {
	Index int
	Key   Key
	Title string
	// Shrunk is set if it has lost most of its text. Print is then of the text that is left, since a
	// notice may keep the page's title and frame. Otherwise it is the ShortPage's.
	Shrunk bool
	Print  int64
	// Since is from when it has come as this short page, if it has before. Alike counts the pages
	// that have in this job.
	Since *time.Time
	Alike int
}

// FormerPages looks up the short pages that differ from their last record, or are redirects.
func (w *Writer) FormerPages(ctx context.Context, tx pgx.Tx, pages []ShortPage) ([]FormerPage, error) {
	var (
		places, prints, textPrints, sizes []int64
		asked, final                      []Key
	)
	for _, p := range pages {
		if last := w.last[p.Key]; last != nil && last.Print != w.printOf(p.Item, last) || last == nil && p.Key != p.Task {
			places, prints = append(places, int64(p.Index)), append(prints, int64(p.Print))
			textPrints, sizes = append(textPrints, textPrint(p.Item)), append(sizes, int64(len(p.Item.Content)))
			asked, final = append(asked, p.Task), append(final, p.Key)
		}
	}
	if len(places) == 0 {
		return nil, nil
	}
	return pg.Collect(ctx, tx, pgx.RowToStructByPos[FormerPage], `
		SELECT place, l.key, title, shrunk, short, CASE WHEN doubt = short AND doubted_at > seen_at THEN doubted_since END,
			(SELECT count(*) FROM (SELECT FROM last_records WHERE memory = $1 AND doubt = short AND doubted_at >= $2 LIMIT 1000) alike)
		FROM unnest($3::bigint[], $4::bigint[], $5::uuid[], $6::uuid[], $7::bigint[], $8::bigint[]) AS wanted (place, whole, asked, final, rest, size),
			LATERAL (SELECT * FROM last_records WHERE memory = $1 AND key IN (asked, final) AND NOT coalesce(gone_at > seen_at, false)
				ORDER BY key <> final LIMIT 1) l,
			LATERAL (SELECT title, octet_length(content) >= size + greatest(size, $9) AS shrunk FROM versions WHERE id = l.version LIMIT 1) v,
			LATERAL (SELECT CASE WHEN shrunk THEN rest ELSE whole END AS short) chosen`,
		w.job.History, w.job.CreatedAt, places, prints, asked, final, textPrints, sizes, minShrinkage)
}

// textPrint hashes an item's text without what a template would fill in: its title's words, and any with a digit or a slash.
func textPrint(item *Item) int64 {
	hash := xxh3.New()
	for word := range strings.FieldsSeq(item.Content) {
		if !strings.Contains(item.Title, word) && !strings.ContainsAny(word, "0123456789/") {
			_, _ = hash.WriteString(word + " ")
		}
	}
	return int64(hash.Sum64())
}

// Doubt notes in the history that a page has come as a short one, which was not believed.
func (w *Writer) Doubt(was FormerPage) {
	w.doubts = append(w.doubts, was)
}

// stageDoubts waits for no lock, since it comes after stageHistory has taken its own in order.
func (w *Writer) stageDoubts(batch *pgx.Batch) {
	if doubts := w.doubts; len(doubts) > 0 {
		batch.Queue(`
			UPDATE last_records l SET doubt = short, doubted_at = $2,
				doubted_since = CASE WHEN doubt = short AND doubted_at > seen_at THEN doubted_since ELSE $2 END
			FROM unnest($3::uuid[], $4::bigint[]) AS d (page, short),
				LATERAL (SELECT FROM last_records WHERE memory = $1 AND key = page FOR UPDATE SKIP LOCKED) free
			WHERE l.memory = $1 AND l.key = page`,
			w.job.History, w.job.Now, pg.Column(doubts, func(d FormerPage) Key { return d.Key }), pg.Column(doubts, func(d FormerPage) int64 { return d.Print }))
	}
}
