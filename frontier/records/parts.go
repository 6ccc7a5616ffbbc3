package records

// A commit with very many listed items writes them in parts, all in its one transaction. Until its part's
// turn an item has only its number, so memory holds one part's history, rows and statements at a time.

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"
)

// A part ends at whichever of these it reaches first.
const (
	partItems = 2000
	partBytes = 4 << 20
)

// entry is an item of a page, with what it is known by. The rest is set once it is to be a record.
type entry struct {
	key  Key
	page *Page
	item *Item

	id       Key
	seq      int64
	response *Key
}

// needsParts reports whether the pages list more items than make one part.
func needsParts(pages []*Page) bool {
	var items, size int
	for _, p := range pages {
		for i := range p.Items {
			if item := &p.Items[i]; item.Key != "" {
				items, size = items+1, size+item.Size()+len(p.Metadata)
			}
		}
	}
	return items > partItems || size > partBytes
}

// firstPart returns how many of the entries make one.
func firstPart(entries []entry) (n int) {
	for size := 0; n < min(len(entries), partItems) && size < partBytes; n++ {
		size += entries[n].item.Size() + len(entries[n].page.Metadata)
	}
	return n
}

// writeParts writes the items that were put off. It locks the history's rows in the order that
// stageHistory promises, so each part takes along the commit's other rows whose keys fall within it.
func (w *Writer) writeParts(ctx context.Context, tx pgx.Tx) error {
	slices.SortFunc(w.later, func(a, b entry) int { return bytes.Compare(a.key[:], b.key[:]) })
	for len(w.later) > 0 {
		entries := w.later[:firstPart(w.later)]
		part := &Writer{job: w.job, lastResponses: w.lastResponses}
		w.later, w.lastResponses = w.later[len(entries):], nil
		if err := part.loadHistory(ctx, tx, entries, nil); err != nil {
			return err
		}
		for _, e := range entries {
			part.add(e)
		}
		maps.DeleteFunc(w.written, func(k Key, l *lastRecord) bool {
			within := bytes.Compare(k[:], entries[len(entries)-1].key[:]) < 0
			if within {
				part.written[k] = l
			}
			return within
		})
		var batch pgx.Batch
		if err := part.Stage(ctx, tx, &batch); err != nil {
			return err
		}
		if err := tx.SendBatch(ctx, &batch).Close(); err != nil {
			return err
		}
	}
	return nil
}
