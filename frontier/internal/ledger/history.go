package ledger

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fingerprint"
	"github.com/trawl/trawl/shared/outcome"
)

// maxCandidates bounds the originals read for each band, so that a look-up costs the same however
// many pages a site has.
const maxCandidates = 16

// lastRecord is a row of last_records, which describes each column.
type lastRecord struct {
	Key, Record, Print, Version, Exact key
	Sim                                int64
	Sketch                             []byte
	Insight, Markdown                  *key
	InsightHash, MarkdownHash          int64
	Gone                               bool

	seenAt time.Time
	// bands is nil unless other pages may be duplicates of this one.
	bands  []int64
	latest latest
}

func (l *lastRecord) likeness() fingerprint.Likeness {
	return fingerprint.Likeness{Sim: uint64(l.Sim), Sketch: [64]byte(l.Sketch)}
}

// history is what a commit knows of earlier records, kept up to date with its own.
type history struct {
	// taken holds the keys of listed items that the job already has.
	taken map[key]bool
	last  map[key]*lastRecord
	// unchanged tells which items differ from their last record only in ages and time stamps.
	unchanged map[*Item]bool
	// originals holds, by band, the rows that the commit's pages may be duplicates of.
	originals map[int64][]*lastRecord

	written       map[key]*lastRecord
	lastResponses []lastResponse
}

// loadHistory reads all that compare will need for the results' items.
func (c *change) loadHistory(ctx context.Context, results []*Result) error {
	h := &c.harvest.history
	*h = history{taken: map[key]bool{}, last: map[key]*lastRecord{}, originals: map[int64][]*lastRecord{}, written: map[key]*lastRecord{}}
	var (
		keys, listed []key
		bands        [fingerprint.MaxDistance + 1][]int64
	)
	sightings := map[key]sighting{}
	for _, r := range results {
		t := c.byID[r.Task]
		for i := range r.Items {
			item := &r.Items[i]
			keys = append(keys, itemKey(t, c.pageKey(t, r.FinalURL), item))
			if k := keys[len(keys)-1]; sightings[k].Item == nil { // a repeat makes no record
				sightings[k] = sightingOf(r, item)
			}
			if item.Key != "" {
				listed = append(listed, keys[len(keys)-1])
			}
			for n, band := range c.bands(t, item) {
				bands[n] = append(bands[n], band)
			}
		}
	}
	if len(keys) == 0 || c.job.Mode == config.ModePreview {
		return nil
	}

	const lastColumns = `key, record, print, version, exact, sim, sketch, insight, markdown, insight_hash, markdown_hash, coalesce(gone_at > seen_at, false)`
	var batch pgx.Batch
	batch.Queue(`SELECT wanted FROM unnest($2::uuid[]) AS wanted, LATERAL (SELECT FROM records WHERE key = wanted AND job = $1 LIMIT 1) r`,
		c.job.Num, listed).Query(func(rows pgx.Rows) error {
		var k key
		_, err := pgx.ForEachRow(rows, []any{&k}, func() error { h.taken[k] = true; return nil })
		return err
	})
	batch.Queue(`SELECT `+lastColumns+` FROM unnest($2::uuid[]) AS wanted,
		LATERAL (SELECT * FROM last_records WHERE memory = $1 AND key = wanted LIMIT 1) l`,
		c.job.Memory, keys).Query(func(rows pgx.Rows) error {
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
			c.job.Memory, slices.Compact(bands[n]), maxCandidates).Query(h.addOriginals)
	}
	if err := c.tx.SendBatch(ctx, &batch).Close(); err != nil {
		return err
	}
	return h.findUnchanged(ctx, c.tx, sightings)
}

func (h *history) addOriginals(rows pgx.Rows) error {
	type row struct {
		Band int64
		// Ours is false only if another memory's band has the same hash.
		Ours bool
		lastRecord
	}
	found, err := pgx.CollectRows(rows, pgx.RowToAddrOfStructByPos[row])
	for _, r := range found {
		if r.Ours {
			h.originals[r.Band] = append(h.originals[r.Band], &r.lastRecord)
		}
	}
	return err
}

// bands returns an item's keys in the index of near-duplicates, or nil if it can have none.
func (c *change) bands(t *task, item *Item) []int64 {
	if item.Key != "" || item.Print.Thin || c.job.Mode == config.ModePreview {
		return nil
	}
	place := string(c.job.Memory[:])
	if c.job.WebsiteID == nil {
		place += t.Host
	}
	bands := item.Print.Bands(place)
	return bands[:]
}

// compare settles whether a record is new, changed or a duplicate, and which version it points at.
func (c *change) compare(rec *record) {
	h, fp := &c.harvest.history, rec.item.Print
	now := &lastRecord{
		Key: rec.key, Record: rec.id, Exact: fp.Exact, Sim: int64(fp.Sim),
		Sketch: fp.Sketch[:], seenAt: rec.crawledAt, bands: c.bands(rec.task, rec.item), latest: latestOf(rec),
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
	reused := rec.task.Reason == outcome.Reused
	// Only the site can show a change, so a reused page that reads otherwise replaces nothing.
	rereads := reused && rec.change == outcome.ChangeChanged
	if reused {
		rec.change = outcome.ChangeUnchecked
	}
	original, score := h.nearest(now)
	if original != nil {
		rec.duplicateOf, rec.similarity, now.bands = &original.Record, &score, nil
		c.job.Duplicates++
	}

	markdown := rec.item.Markdown
	switch {
	case original != nil && original.Exact == fp.Exact:
		now.Version = original.Version
	case original != nil && !c.plan.Config.Dedup.StoreNearDuplicates:
		now.Version, now.Exact, markdown = c.addVersion(rec.item.Title, ""), key{}, ""
	case last != nil && last.Exact == fp.Exact:
		now.Version = last.Version
	default:
		now.Version = c.addVersion(rec.item.Title, rec.item.Content)
	}
	c.attach(rec, markdown, now, last, original)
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
func (c *change) standIn(rec *record) {
	rec.change, rec.print, rec.version = outcome.ChangeNew, rec.item.Print.Change, c.addVersion(rec.item.Title, rec.item.Content)
	rec.insight, rec.markdown = c.annexOf(rec.item.Insight).id, c.annexOf(rec.item.Markdown).id
	if last := c.harvest.last[rec.key]; last != nil {
		rec.change, rec.print, rec.previous = outcome.ChangeUnchecked, last.Print, &last.Record
	}
}

// nearest returns the original that a page is most like, if it is a duplicate of any.
func (h *history) nearest(page *lastRecord) (best *lastRecord, bestScore float64) {
	for _, band := range page.bands {
		for _, other := range h.originals[band] {
			if newer := h.written[other.Key]; other.Key == page.Key || newer != nil && newer != other {
				continue
			}
			if other.Exact == page.Exact {
				return other, 1
			}
			if score, near := fingerprint.Similarity(page.likeness(), other.likeness()); near && score > bestScore {
				best, bestScore = other, score
			}
		}
	}
	return best, bestScore
}

// stageHistory writes in the order of keys, since the commits of jobs with one memory lock these
// rows. A row is never replaced by an older reading, such as a re-extraction of an old job.
func (c *change) stageHistory() {
	if rows := c.harvest.lastResponses; len(rows) > 0 {
		slices.SortFunc(rows, func(a, b lastResponse) int { return bytes.Compare(a.key[:], b.key[:]) })
		c.statements.Queue(`
			INSERT INTO last_responses (memory, key, response, recipe, checked_at)
			SELECT $1, * FROM unnest($2::uuid[], $3::uuid[], $4::uuid[], $5::timestamptz[])
			ON CONFLICT (memory, key) DO UPDATE SET response = excluded.response, recipe = excluded.recipe, checked_at = excluded.checked_at
			WHERE last_responses.checked_at <= excluded.checked_at`,
			c.job.Memory,
			column(rows, func(l lastResponse) key { return l.key }),
			column(rows, func(l lastResponse) key { return l.response }),
			column(rows, func(l lastResponse) key { return l.recipe }),
			column(rows, func(l lastResponse) time.Time { return l.checkedAt }))
	}
	rows := slices.SortedFunc(maps.Values(c.harvest.written), func(a, b *lastRecord) int { return bytes.Compare(a.Key[:], b.Key[:]) })
	if len(rows) == 0 {
		return
	}
	band := func(n int) []*int64 {
		return column(rows, func(l *lastRecord) *int64 {
			if l.bands == nil {
				return nil
			}
			return &l.bands[n]
		})
	}
	c.statements.Queue(`
		INSERT INTO last_records (memory, tenant_id, key, record, print, version, exact, seen_at, sim, sketch, band0, band1, band2, band3,
			insight, insight_hash, markdown, markdown_hash, url_id, final_id, canonical, host, hostname, class_label, lang, listing)
		SELECT $1, $26, * FROM unnest($2::uuid[], $3::uuid[], $4::uuid[], $5::uuid[], $6::uuid[], $7::timestamptz[],
			$8::bigint[], $9::bytea[], $10::bigint[], $11::bigint[], $12::bigint[], $13::bigint[],
			$14::uuid[], $15::bigint[], $16::uuid[], $17::bigint[],
			$18::text[], $19::text[], $20::text[], $21::text[], $22::text[], $23::text[], $24::text[], $25::uuid[])
		ON CONFLICT (memory, key) DO UPDATE SET record = excluded.record, print = excluded.print, version = excluded.version,
			exact = excluded.exact, seen_at = excluded.seen_at, sim = excluded.sim, sketch = excluded.sketch,
			band0 = excluded.band0, band1 = excluded.band1, band2 = excluded.band2, band3 = excluded.band3,
			insight = excluded.insight, insight_hash = excluded.insight_hash, markdown = excluded.markdown, markdown_hash = excluded.markdown_hash,
			tenant_id = excluded.tenant_id, url_id = excluded.url_id, final_id = excluded.final_id, canonical = excluded.canonical,
			host = excluded.host, hostname = excluded.hostname, class_label = excluded.class_label, lang = excluded.lang, listing = excluded.listing
		WHERE last_records.seen_at <= excluded.seen_at`,
		c.job.Memory,
		column(rows, func(l *lastRecord) key { return l.Key }),
		column(rows, func(l *lastRecord) key { return l.Record }),
		column(rows, func(l *lastRecord) key { return l.Print }),
		column(rows, func(l *lastRecord) key { return l.Version }),
		column(rows, func(l *lastRecord) key { return l.Exact }),
		column(rows, func(l *lastRecord) time.Time { return l.seenAt }),
		column(rows, func(l *lastRecord) int64 { return l.Sim }),
		column(rows, func(l *lastRecord) []byte { return l.Sketch }),
		band(0), band(1), band(2), band(3),
		column(rows, func(l *lastRecord) *key { return l.Insight }),
		column(rows, func(l *lastRecord) int64 { return l.InsightHash }),
		column(rows, func(l *lastRecord) *key { return l.Markdown }),
		column(rows, func(l *lastRecord) int64 { return l.MarkdownHash }),
		column(rows, func(l *lastRecord) *string { return l.latest.urlID }),
		column(rows, func(l *lastRecord) *string { return l.latest.finalID }),
		column(rows, func(l *lastRecord) *string { return l.latest.canonical }),
		column(rows, func(l *lastRecord) *string { return l.latest.host }),
		column(rows, func(l *lastRecord) *string { return l.latest.hostname }),
		column(rows, func(l *lastRecord) *string { return l.latest.class }),
		column(rows, func(l *lastRecord) *string { return l.latest.lang }),
		column(rows, func(l *lastRecord) *key { return l.latest.listing }),
		c.job.TenantID)
}
