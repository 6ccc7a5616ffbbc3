package records

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"
	"github.com/zeebo/xxh3"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/fingerprint"
	"github.com/trawl/trawl/shared/insight"
)

// sighting is an item, and when the site sent it.
type sighting struct {
	*Item
	fetchedAt time.Time
}

func sightingOf(p *Page, item *Item) sighting {
	if p.Response != nil { // which after a 304 is older than the result
		return sighting{item, p.Response.FetchedAt}
	}
	return sighting{item, p.CheckedAt}
}

// findUnchanged reads the last record of each item that may have changed, and notes those that
// differ from it only in what tells when they were served.
func (h *history) findUnchanged(ctx context.Context, tx pgx.Tx, sightings map[Key]sighting) error {
	differing := map[Key]sighting{} // by the id of the last record
	for k, now := range sightings {
		if last := h.last[k]; last != nil && (last.Print != now.Print.Change || now.mayHaveNewHeadline(last)) {
			differing[last.Record] = now
		}
	}
	if len(differing) == 0 {
		return nil
	}
	rows, _ := tx.Query(ctx, `
		SELECT r.id, v.title, v.content, r.metadata::text, r.documents::text,
			coalesce((SELECT body FROM annexes WHERE id = r.insight), ''),
			coalesce((SELECT fetched_at FROM responses WHERE id = r.response), r.crawled_at)
		FROM unnest($1::uuid[]) AS wanted,
			LATERAL (SELECT * FROM records WHERE id = wanted LIMIT 1) r,
			LATERAL (SELECT * FROM versions WHERE id = r.version LIMIT 1) v`, slices.Collect(maps.Keys(differing)))
	var id Key
	last := sighting{Item: &Item{}}
	h.unchanged = map[*Item]bool{}
	_, err := pgx.ForEachRow(rows, []any{&id, &last.Title, &last.Content, &last.Metadata, &last.Documents, &last.Insight, &last.fetchedAt}, func() error {
		h.unchanged[differing[id].Item] = isUnchanged(last, differing[id])
		return nil
	})
	return err
}

// mayHaveNewHeadline is for a page with no selected fields. Its main text, and so its print, leaves the headline out.
func (s sighting) mayHaveNewHeadline(last *lastRecord) bool {
	return s.Metadata == "" && s.Insight != "" && last.InsightHash != int64(xxh3.HashString(s.Insight))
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

// isUnchanged compares all that a print covers, and the headline.
func isUnchanged(last, now sighting) bool {
	same := func(before, after string) bool {
		return fingerprint.Same(fingerprint.Reading{Text: before, FetchedAt: last.fetchedAt}, fingerprint.Reading{Text: database.Text(after), FetchedAt: now.fetchedAt})
	}
	files := func(s sighting) string { return gjson.Get(cmp.Or(s.Documents, "[]"), "#.sha256").Raw }
	if headline := insight.Headline(last.Insight); now.Metadata == "" && headline != "" && !same(headline, insight.Headline(now.Insight)) {
		return false
	}
	// An item with no fields is stored with the columns of its list's row, which are not the page's.
	return files(last) == files(now) && maps.Equal(offerOf(last), offerOf(now)) && same(last.Title, now.Title) &&
		(now.Metadata == "" || same(last.Metadata, now.Metadata)) && same(last.Content, now.Content)
}

// offerOf returns a product's fields, but for its images, whose URLs are often signed anew for each visit.
func offerOf(s sighting) map[string]string {
	offer := map[string]string{}
	for name, value := range gjson.Get(s.Insight, "product").Map() {
		offer[name] = value.Raw
	}
	delete(offer, "images")
	return offer
}
