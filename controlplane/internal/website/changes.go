package website

import (
	"context"

	"github.com/google/uuid"

	"github.com/trawl/trawl/shared/database"
)

// Changes counts what differs between a crawl and the run before it.
type Changes struct {
	Job int32
	// Previous is nil if there was no run to compare with.
	Previous           *uuid.UUID
	New, Changed, Gone int64
	GoneKnown          bool
	Unchecked          int64
}

// Changes returns the counts of those of the jobs that have been compared, and do not wait to be again.
func (s *Store) Changes(ctx context.Context, jobs []int32) (map[int32]Changes, error) {
	all, err := database.All[Changes](ctx, s.db, `
		SELECT job, previous, new, changed, gone, gone_known, unchecked FROM change_counts WHERE job = ANY($1) AND request IS NULL`, jobs)
	byJob := map[int32]Changes{}
	for _, c := range all {
		byJob[c.Job] = c
	}
	return byJob, err
}
