package ledger

import (
	"context"

	"github.com/trawl/trawl/shared/outcome"
)

// Pages are fetched in no fixed order, so a long path to a URL may be found before a short one.
// Under max_depth each page keeps its links, and a shorter path is passed on along them. The
// pages admitted are then those within the limit by the shortest path, with none fetched twice
// and none kept waiting for another.

// shorten notes that t can be reached at the given depth from parent.
func (c *change) shorten(t *task, depth int, parent string) {
	if _, limited := c.plan.maxDepth(); !limited || t.Kind != KindPage || depth >= t.Depth {
		return
	}
	t.Depth, t.ParentURL = depth, parent
	c.touch(t)
	c.shortened = append(c.shortened, t)
	switch {
	case t.State == outcome.Refused && t.Reason == outcome.MaxDepth:
		c.rejudge(t)
	case t.State == outcome.Stored:
		c.statements.Queue(`UPDATE records SET depth = $3, parent_url = $4 WHERE job = $1 AND seq = $2`, c.job.Num, t.Record, depth, parent)
	}
}

// spreadDepths passes each shorter path on, until there is none left.
func (c *change) spreadDepths(ctx context.Context) error {
	for len(c.shortened) > 0 {
		sources := c.shortened
		c.shortened = nil
		var ids []int64
		for _, t := range sources {
			ids = append(append(ids, t.Links...), t.Target)
		}
		if err := c.load(ctx, ids); err != nil {
			return err
		}
		for _, t := range sources {
			if t.Target != 0 {
				c.shorten(c.byID[t.Target], t.Depth, t.URL)
			}
			for _, id := range t.Links {
				c.shorten(c.byID[id], t.Depth+1, t.URL)
			}
		}
	}
	return nil
}
