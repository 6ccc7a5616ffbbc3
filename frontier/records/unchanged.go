package records

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"
	"github.com/zeebo/xxh3"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/fingerprint"
	"github.com/trawl/trawl/shared/insight"
)

// Sighting is an item, and when the site sent it.
type Sighting struct {
	*Item
	FetchedAt time.Time
	// columns are those of its row in a list.
	columns string
}

func sightingOf(p *Page, item *Item) Sighting {
	s := Sighting{Item: item, FetchedAt: p.CheckedAt, columns: p.Metadata}
	if p.Response != nil { // which after a 304 is older than the result
		s.FetchedAt = p.Response.FetchedAt
	}
	return s
}

// findUnchanged reads the last record of each item that may have changed, and notes those that
// differ from it only in what tells when they were served, or in how they were read.
func (h *history) findUnchanged(ctx context.Context, tx pgx.Tx, sightings map[Key]Sighting, recovery *config.Recovery) error {
	differing := map[Key]Sighting{} // by the id of the last record
	for k, now := range sightings {
		if last := h.last[k]; last != nil && (last.Print != now.Print.Change || now.mayHaveNewHeadline(last) || now.mayBeAnOldReading(last)) {
			differing[last.Record] = now
		}
	}
	if len(differing) == 0 {
		return nil
	}
	rows, _ := tx.Query(ctx, `
		SELECT r.id, r.response, v.title, v.content, r.metadata::text, r.documents::text,
			coalesce((SELECT body FROM annexes WHERE id = r.insight), ''),
			coalesce((SELECT fetched_at FROM responses WHERE id = r.response), r.crawled_at)
		FROM unnest($1::uuid[]) AS wanted,
			LATERAL (SELECT * FROM records WHERE id = wanted LIMIT 1) r,
			LATERAL (SELECT * FROM versions WHERE id = r.version LIMIT 1) v`, slices.Collect(maps.Keys(differing)))
	var (
		id       Key
		response uuid.NullUUID
	)
	last := Sighting{Item: &Item{}}
	h.unchanged = map[*Item]bool{}
	_, err := pgx.ForEachRow(rows, []any{&id, &response, &last.Title, &last.Content, &last.Metadata, &last.Documents, &last.Insight, &last.FetchedAt}, func() error {
		now := differing[id]
		last.Metadata = withoutColumns(last.Metadata, now.Metadata, now.columns)
		h.unchanged[now.Item] = now.SameAs(last) || recovery != nil && now.sameFields(last, recovery.Dropped) ||
			now.Reread != nil && now.Reread.Response == response.UUID && now.sameOffPage(last)
		return nil
	})
	return err
}

// mayHaveNewHeadline is for a page with no selected fields. Its main text, and so its print, leaves the headline out.
func (s Sighting) mayHaveNewHeadline(last *lastRecord) bool {
	return s.Metadata == "" && s.Insight != "" && last.InsightHash != int64(xxh3.HashString(s.Insight))
}

// mayBeAnOldReading is for a record that kept the print of an older reading, which the page may now
// happen to match. A record that was stored without its text has no Exact, and cannot be compared.
func (s Sighting) mayBeAnOldReading(last *lastRecord) bool {
	return last.Exact != Key{} && (last.Exact != s.Print.Exact || s.Insight != "" && last.InsightHash != int64(xxh3.HashString(s.Insight)))
}

// printOf returns the print that an item's record is to have. It is the last record's exactly if the
// item is unchanged, since a job's changes are found by comparing prints.
func (h *history) printOf(item *Item, last *lastRecord) Key {
	switch unchanged, compared := h.unchanged[item]; {
	case unchanged:
		return last.Print
	case compared && item.Print.Change == last.Print:
		return pg.Key("headline", string(last.Print[:])+insight.Headline(item.Insight))
	}
	return item.Print.Change
}

// SameAs compares all that a print covers, and the headline.
func (s Sighting) SameAs(last Sighting) bool {
	same := s.comparer(last)
	if s.IsFile { // the same bytes are no change, even if they could not be read before
		return filesOf(last) == filesOf(s) && (s.Metadata == "" || same(last.Metadata, s.Metadata))
	}
	if headline := insight.Headline(last.Insight); s.Metadata == "" && headline != "" && !same(headline, insight.Headline(s.Insight)) {
		return false
	}
	// An item with no fields is stored with the columns of its list's row, which are not the page's.
	return filesOf(last) == filesOf(s) && maps.Equal(offerOf(last), offerOf(s)) && same(last.Title, s.Title) &&
		(s.Metadata == "" || same(last.Metadata, s.Metadata)) && same(last.Content, s.Content)
}

// sameOffPage compares what a Reread says nothing of: the documents, and the fields from elsewhere.
func (s Sighting) sameOffPage(last Sighting) bool {
	same, before, after := s.comparer(last), gjson.Parse(last.Metadata).Map(), gjson.Parse(s.Metadata).Map()
	for name, value := range after {
		if old, had := before[name]; !had || !slices.Contains(s.Reread.Fields, name) && !same(old.Raw, value.Raw) {
			return false
		}
	}
	return filesOf(last) == filesOf(s) && (s.Metadata == "" || len(before) == len(after))
}

// comparer returns a test of two texts that overlooks what only tells when each was served.
func (s Sighting) comparer(last Sighting) func(before, after string) bool {
	return func(before, after string) bool {
		return fingerprint.Same(
			fingerprint.Reading{Text: database.Text(before), FetchedAt: last.FetchedAt}, fingerprint.Reading{Text: database.Text(after), FetchedAt: s.FetchedAt})
	}
}

func filesOf(s Sighting) string { return gjson.Get(cmp.Or(s.Documents, "[]"), "#.sha256").Raw }

// offerOf returns a product's fields, but for its images, whose URLs are often signed anew for each visit.
func offerOf(s Sighting) map[string]string {
	offer := map[string]string{}
	for name, value := range gjson.Get(s.Insight, "product").Map() {
		offer[name] = value.Raw
	}
	delete(offer, "images")
	return offer
}
