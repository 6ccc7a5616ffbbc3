package records

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fingerprint"
)

// This file finds the page, if any, that a page is a duplicate or near-duplicate of: its original.

// maxCandidates bounds the originals read for each band, so that a look-up costs the same however
// many pages a site has.
const maxCandidates = 16

func (l *lastRecord) likeness() fingerprint.Likeness {
	return fingerprint.Likeness{Sim: uint64(l.Sim), Sketch: [64]byte(l.Sketch)}
}

func (h *history) addOriginals(rows pgx.Rows) error {
	type row struct {
		Band int64
		// Ours is false only if another history's band has the same hash.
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
func (w *Writer) bands(p *Page, item *Item) []int64 {
	if item.Key != "" || item.Print.Thin || w.job.Mode == config.ModePreview {
		return nil
	}
	place := string(w.job.History[:])
	if !w.job.HasWebsite {
		place += p.Host
	}
	bands := item.Print.Bands(place)
	return bands[:]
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

// dropUnseenOriginals keeps a page from becoming the duplicate of one that an earlier run of the job's
// series stored and this run has not met, since that may be the same page before it moved. If it is
// still there, it becomes the duplicate when the run comes to it.
func (w *Writer) dropUnseenOriginals(ctx context.Context, tx pgx.Tx, pages []*Page) error {
	h := &w.history
	if w.job.Series == nil {
		return nil
	}
	var records []Key
	for _, originals := range h.originals {
		for _, other := range originals {
			if h.last[other.Key] == nil { // it is not in this commit
				records = append(records, other.Record)
			}
		}
	}
	if len(records) == 0 {
		return nil
	}
	for _, last := range h.last {
		records = append(records, last.Record)
	}
	type standing struct {
		Record             Key
		Unseen, Duplicates bool
	}
	rows, err := pg.Collect(ctx, tx, pgx.RowToStructByPos[standing], `
		SELECT wanted, job <> $2 AND (SELECT coalesce(first.series = $3, false) FROM jobs j JOIN jobs first ON first.id = j.family WHERE j.num = job),
			duplicate_of IS NOT NULL
		FROM unnest($1::uuid[]) AS wanted, LATERAL (SELECT * FROM records WHERE id = wanted LIMIT 1) r`, records, w.job.Num, w.job.Series)
	known := map[Key]standing{}
	for _, row := range rows {
		known[row.Record] = row
	}
	unseen := func(other *lastRecord) bool { return h.last[other.Key] == nil && known[other.Record].Unseen }
	for _, p := range pages {
		// One that was a duplicate last time stays so, whichever of the two comes first.
		if last := h.last[p.Key]; len(p.Items) == 1 && (last == nil || !known[last.Record].Duplicates) {
			for _, band := range w.bands(p, &p.Items[0]) {
				h.originals[band] = slices.DeleteFunc(h.originals[band], unseen)
			}
		}
	}
	return err
}
