package ledger

import (
	"context"

	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/outcome"
)

// Pages are fetched in no fixed order, so a long path to a URL may be found before a short one.
// Under max_depth each page keeps its links, and a shorter path is passed on along them. The
// pages admitted are then those within the limit by the shortest path, with none fetched twice
// and none kept waiting for another.

// shorten notes that t can be reached at the given depth from parent.
func (a *admission) shorten(t *task, depth int, parent string) {
	if _, limited := a.plan.maxDepth(); !limited || t.Kind != KindPage || depth >= t.Depth {
		return
	}
	t.Depth, t.ParentURL = depth, parent
	a.tasks.touch(t)
	a.shortened = append(a.shortened, t)
	switch {
	case t.State == outcome.Refused && t.Reason == outcome.MaxDepth:
		a.rejudge(t)
	case t.State == outcome.Stored:
		records.SetPath(&a.statements, a.job.Num, t.Record, depth, parent)
	}
}

// spreadDepths passes each shorter path on, until there is none left.
func (a *admission) spreadDepths(ctx context.Context) error {
	for len(a.shortened) > 0 {
		sources := a.shortened
		a.shortened = nil
		var ids []int64
		for _, t := range sources {
			ids = append(append(ids, t.Links...), t.Target)
		}
		if _, err := a.tasks.get(ctx, ids); err != nil {
			return err
		}
		for _, t := range sources {
			if t.Target != 0 {
				a.shorten(a.tasks.byID[t.Target], t.Depth, t.URL)
			}
			for _, id := range t.Links {
				a.shorten(a.tasks.byID[id], t.Depth+1, t.URL)
			}
		}
	}
	return nil
}
