package ledger

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"
)

// dropUnseenOriginals keeps a page from becoming the duplicate of one that an earlier run of the job's
// series stored and this run has not met, since that may be the same page before it moved. If it is
// still there, it becomes the duplicate when the run comes to it.
func (c *change) dropUnseenOriginals(ctx context.Context, results []*Result) error {
	h := &c.harvest.history
	if c.job.Series == nil {
		return nil
	}
	var records []key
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
		Record             key
		Unseen, Duplicates bool
	}
	rows, err := collect(ctx, c.tx, pgx.RowToStructByPos[standing], `
		SELECT wanted, job <> $2 AND (SELECT coalesce(first.series = $3, false) FROM jobs j JOIN jobs first ON first.id = j.family WHERE j.num = job),
			duplicate_of IS NOT NULL
		FROM unnest($1::uuid[]) AS wanted, LATERAL (SELECT * FROM records WHERE id = wanted LIMIT 1) r`, records, c.job.Num, c.job.Series)
	known := map[key]standing{}
	for _, row := range rows {
		known[row.Record] = row
	}
	unseen := func(other *lastRecord) bool { return h.last[other.Key] == nil && known[other.Record].Unseen }
	for _, r := range results {
		t := c.byID[r.Task]
		// One that was a duplicate last time stays so, whichever of the two comes first.
		if last := h.last[c.pageKey(t, r.FinalURL)]; len(r.Items) == 1 && (last == nil || !known[last.Record].Duplicates) {
			for _, band := range c.bands(t, &r.Items[0]) {
				h.originals[band] = slices.DeleteFunc(h.originals[band], unseen)
			}
		}
	}
	return err
}
