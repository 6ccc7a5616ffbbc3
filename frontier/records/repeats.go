package records

import (
	"slices"
	"time"

	"github.com/google/uuid"
)

// Repeats reports whether the page that was added last has the very text of another, or nearly. Only
// one that was stored since the job began counts: what an earlier job has is still new to this one.
func (w *Writer) Repeats(p *Page) (exact, near bool) {
	if len(w.records) == 0 {
		return false, false
	}
	rec := w.records[len(w.records)-1]
	if rec.page != p || rec.duplicateOf == nil || time.Unix(uuid.UUID(*rec.duplicateOf).Time().UnixTime()).Before(w.job.CreatedAt) {
		return false, false
	}
	same := func(other *lastRecord) bool {
		return other.Record == *rec.duplicateOf && other.Exact == rec.item.Print.Exact
	}
	return slices.ContainsFunc(w.bands(p, rec.item), func(band int64) bool { return slices.ContainsFunc(w.originals[band], same) }), true
}
