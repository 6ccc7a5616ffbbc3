package records

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fingerprint"
	"github.com/trawl/trawl/shared/outcome"
)

// lastRecord is a row of last_records, which describes each column.
type lastRecord struct {
	Key, Record, Print, Version, Exact Key
	Sim                                int64
	Sketch                             []byte
	Insight, Markdown                  *Key
	InsightHash, MarkdownHash          int64
	Gone                               bool

	seenAt time.Time
	// bands is nil unless other pages may be duplicates of this one.
	bands  []int64
	latest latest
}

// history is what a commit knows of earlier records, kept up to date with its own.
type history struct {
	// taken holds the keys of listed items that the job already has.
	taken map[Key]bool
	last  map[Key]*lastRecord
	// unchanged tells which items differ from their last record only in ages and time stamps.
	unchanged map[*Item]bool
	// originals holds, by band, the rows that the commit's pages may be duplicates of.
	originals map[int64][]*lastRecord

	written map[Key]*lastRecord
}

// loadHistory reads all that compare will need for the entries, and which of the listed keys the job already has.
func (w *Writer) loadHistory(ctx context.Context, tx pgx.Tx, entries []entry, listed []Key) error {
	h := &w.history
	*h = history{taken: map[Key]bool{}, last: map[Key]*lastRecord{}, originals: map[int64][]*lastRecord{}, written: map[Key]*lastRecord{}}
	var (
		keys  []Key
		bands [fingerprint.MaxDistance + 1][]int64
	)
	sightings := map[Key]Sighting{}
	for _, e := range entries {
		if keys = append(keys, e.key); sightings[e.key].Item == nil { // a repeat makes no record
			sightings[e.key] = sightingOf(e.page, e.item)
		}
		for n, band := range w.bands(e.page, e.item) {
			bands[n] = append(bands[n], band)
		}
	}
	if len(keys)+len(listed) == 0 || w.job.Mode == config.ModePreview {
		return nil
	}

	const lastColumns = `key, record, print, version, exact, sim, sketch, insight, markdown, insight_hash, markdown_hash, coalesce(gone_at > seen_at, false)`
	var batch pgx.Batch
	batch.Queue(`SELECT wanted FROM unnest($2::uuid[]) AS wanted, LATERAL (SELECT FROM records WHERE key = wanted AND job = $1 LIMIT 1) r`,
		w.job.Num, listed).Query(func(rows pgx.Rows) error {
		var k Key
		_, err := pgx.ForEachRow(rows, []any{&k}, func() error { h.taken[k] = true; return nil })
		return err
	})
	batch.Queue(`SELECT `+lastColumns+` FROM unnest($2::uuid[]) AS wanted,
		LATERAL (SELECT * FROM last_records WHERE memory = $1 AND key = wanted LIMIT 1) l`,
		w.job.History, keys).Query(func(rows pgx.Rows) error {
		last, err := pgx.CollectRows(rows, pgx.RowToAddrOfStructByPos[lastRecord])
		for _, l := range last {
			h.last[l.Key] = l
		}
		return err
	})
	for n, name := range []string{"band0", "band1", "band2", "band3"} {
		slices.Sort(bands[n])
		batch.Queue(`SELECT wanted, memory = $1, `+lastColumns+` FROM unnest($2::bigint[]) AS wanted,
			LATERAL (SELECT * FROM last_records WHERE `+name+` = wanted LIMIT $3) l`,
			w.job.History, slices.Compact(bands[n]), maxCandidates).Query(h.addOriginals)
	}
	if err := tx.SendBatch(ctx, &batch).Close(); err != nil {
		return err
	}
	return h.findUnchanged(ctx, tx, sightings, w.job.Recovery)
}

// compare settles whether a record is new, changed or a duplicate, and which version it points at.
func (w *Writer) compare(rec *record) {
	h, fp := &w.history, rec.item.Print
	now := &lastRecord{
		Key: rec.key, Record: rec.id, Exact: fp.Exact, Sim: int64(fp.Sim),
		Sketch: fp.Sketch[:], seenAt: rec.crawledAt, bands: w.bands(rec.page, rec.item), latest: latestOf(rec),
	}
	last := h.last[rec.key]
	now.Print = h.printOf(rec.item, last)
	switch rec.change = outcome.ChangeNew; {
	case last != nil && last.Gone:
		rec.previous = &last.Record
	case last != nil && last.Print == now.Print:
		rec.change, rec.previous = outcome.ChangeUnchanged, &last.Record
	case last != nil:
		rec.change, rec.previous = outcome.ChangeChanged, &last.Record
	}
	reused := rec.page.Reason == outcome.Reused
	// Only the site can show a change, so a reused page that reads otherwise replaces nothing.
	rereads := reused && rec.change == outcome.ChangeChanged
	if reused {
		rec.change = outcome.ChangeUnchecked
	}
	original, score := h.nearest(now)
	if original != nil {
		rec.duplicateOf, rec.similarity, now.bands = &original.Record, &score, nil
	}

	markdown := rec.item.Markdown
	switch {
	case original != nil && original.Exact == fp.Exact:
		now.Version = original.Version
	case original != nil && !w.job.StoreNearDuplicates:
		now.Version, now.Exact, markdown = w.addVersion(rec.item.Title, ""), Key{}, ""
	case last != nil && last.Exact == fp.Exact:
		now.Version = last.Version
	default:
		now.Version = w.addVersion(rec.item.Title, rec.item.Content)
	}
	w.attach(rec, markdown, now, last, original)
	if rereads {
		rec.print, rec.version = last.Print, now.Version
		return
	}
	rec.print, rec.version, h.written[rec.key] = now.Print, now.Version, now
	for _, band := range now.bands {
		h.originals[band] = append(h.originals[band], now)
	}
}

// standIn settles a record made of a list's fields because its own page failed. That shows nothing
// of the page, so it is no change and is not remembered.
func (w *Writer) standIn(rec *record) {
	rec.change, rec.print, rec.version = outcome.ChangeNew, rec.item.Print.Change, w.addVersion(rec.item.Title, rec.item.Content)
	rec.insight, rec.markdown = w.share(rec.item.Insight).id, w.share(rec.item.Markdown).id
	if last := w.last[rec.key]; last != nil {
		rec.change, rec.print, rec.previous = outcome.ChangeUnchecked, last.Print, &last.Record
	}
}

// stageHistory writes in the order of keys, since the commits of jobs with one history lock these
// rows. A row is never replaced by an older reading, such as a re-extraction of an old job.
func (w *Writer) stageHistory(batch *pgx.Batch) {
	slices.SortFunc(w.lastResponses, func(a, b lastResponse) int { return bytes.Compare(a.key[:], b.key[:]) })
	upsertLastResponses.Queue(batch, w.lastResponses, w.job.History)
	rows := slices.SortedFunc(maps.Values(w.written), func(a, b *lastRecord) int { return bytes.Compare(a.Key[:], b.Key[:]) })
	upsertLastRecords.Queue(batch, rows, w.job.History, w.job.Tenant)
}

var upsertLastRecords = pg.NewInsert("last_records", []string{"memory", "tenant_id"},
	pg.Col("key", "uuid", func(l *lastRecord) Key { return l.Key }),
	pg.Col("record", "uuid", func(l *lastRecord) Key { return l.Record }),
	pg.Col("print", "uuid", func(l *lastRecord) Key { return l.Print }),
	pg.Col("version", "uuid", func(l *lastRecord) Key { return l.Version }),
	pg.Col("exact", "uuid", func(l *lastRecord) Key { return l.Exact }),
	pg.Col("seen_at", "timestamptz", func(l *lastRecord) time.Time { return l.seenAt }),
	pg.Col("sim", "bigint", func(l *lastRecord) int64 { return l.Sim }),
	pg.Col("sketch", "bytea", func(l *lastRecord) []byte { return l.Sketch }),
	pg.Col("band0", "bigint", band(0)),
	pg.Col("band1", "bigint", band(1)),
	pg.Col("band2", "bigint", band(2)),
	pg.Col("band3", "bigint", band(3)),
	pg.Col("insight", "uuid", func(l *lastRecord) *Key { return l.Insight }),
	pg.Col("insight_hash", "bigint", func(l *lastRecord) int64 { return l.InsightHash }),
	pg.Col("markdown", "uuid", func(l *lastRecord) *Key { return l.Markdown }),
	pg.Col("markdown_hash", "bigint", func(l *lastRecord) int64 { return l.MarkdownHash }),
	pg.Col("url_id", "text", func(l *lastRecord) *string { return l.latest.urlID }),
	pg.Col("final_id", "text", func(l *lastRecord) *string { return l.latest.finalID }),
	pg.Col("canonical", "text", func(l *lastRecord) *string { return l.latest.canonical }),
	pg.Col("host", "text", func(l *lastRecord) *string { return l.latest.host }),
	pg.Col("hostname", "text", func(l *lastRecord) *string { return l.latest.hostname }),
	pg.Col("class_label", "text", func(l *lastRecord) *string { return l.latest.class }),
	pg.Col("lang", "text", func(l *lastRecord) *string { return l.latest.lang }),
	pg.Col("listing", "uuid", func(l *lastRecord) *Key { return l.latest.listing }),
).OrReplace(`last_records.seen_at <= excluded.seen_at`, "memory", "key")

func band(n int) func(*lastRecord) *int64 {
	return func(l *lastRecord) *int64 {
		if l.bands == nil {
			return nil
		}
		return &l.bands[n]
	}
}

// RestoreLast takes a job's new and changed records out of its history, and puts back those
// that they replaced. Their responses are forgotten too, so that the next run asks the site again.
func RestoreLast(batch *pgx.Batch, job int32, history uuid.UUID) {
	restoreLast(batch, job, history, `r.change IN ('new', 'changed')`)
}

// restoreLast does so for the records r of which the condition holds. The search index then looks at the job's pages again.
func restoreLast(batch *pgx.Batch, job int32, history uuid.UUID, condition string) {
	batch.Queue(`
		WITH ours AS (
			SELECT l.ctid AS place, r.key, r.previous FROM records r, LATERAL (
				SELECT ctid FROM last_records WHERE memory = $2 AND key = r.key AND record = coalesce(r.original, r.id) FOR UPDATE SKIP LOCKED) l
			WHERE r.job = $1 AND `+condition+`),
		unasked AS (
			DELETE FROM last_responses WHERE ctid = ANY(ARRAY(
				SELECT l.ctid FROM ours, LATERAL (SELECT ctid FROM last_responses WHERE memory = $2 AND key = ours.key FOR UPDATE SKIP LOCKED) l))),
		reindexed AS (INSERT INTO search_cursors (job) SELECT $1 WHERE EXISTS (SELECT FROM ours)),
		dropped AS (DELETE FROM last_records WHERE ctid = ANY(ARRAY(SELECT place FROM ours WHERE previous IS NULL)))
		UPDATE last_records l SET record = r.id, print = r.print, version = r.version, seen_at = r.crawled_at,
			insight = r.insight, insight_hash = 0, markdown = r.markdown, markdown_hash = 0,
			exact = '00000000-0000-0000-0000-000000000000', band0 = NULL, band1 = NULL, band2 = NULL, band3 = NULL,
			listing = CASE WHEN l.listing IS NOT NULL THEN r.response END,
			class_label = CASE WHEN l.url_id IS NOT NULL THEN coalesce(insight_of(r.insight) ->> 'class_label', '') END,
			lang = CASE WHEN l.url_id IS NOT NULL THEN coalesce(insight_of(r.insight) ->> 'lang', '') END
		FROM ours, LATERAL (SELECT * FROM records WHERE id = ours.previous LIMIT 1) r
		WHERE l.memory = $2 AND l.key = ours.key`, job, history)
}
