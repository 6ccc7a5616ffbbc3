package ledger

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pace"
)

// archiveLane stands for the host in the lane of a bulk list's pages that are expected to be reused.
// That is only a forecast: the worker decides, and takes a permit for any page that it does fetch.
const archiveLane = "(archive)"

var archiveLimits = pace.Limits{Concurrency: replayConcurrency, Burst: 1}

// findReusable returns those of the keys whose pages the job would not fetch again.
func (c *change) findReusable(ctx context.Context, keys []key) (map[key]bool, error) {
	since, ok := c.plan.Config.BulkReuse(c.now())
	if !ok {
		return nil, nil
	}
	var (
		k        key
		reusable = map[key]bool{}
	)
	rows, _ := c.tx.Query(ctx, `
		SELECT wanted FROM unnest($2::uuid[]) AS wanted,
			LATERAL (SELECT FROM last_responses WHERE memory = $1 AND key = wanted AND checked_at >= $3 LIMIT 1) l`, c.job.Memory, keys, since)
	_, err := pgx.ForEachRow(rows, []any{&k}, func() error { reusable[k] = true; return nil })
	return reusable, err
}

func (t *task) laneHost() string {
	if t.Reusable {
		return archiveLane
	}
	return t.Host
}

// leaveArchiveLane makes a task wait for its host, should its worker's result put it back in line.
func (c *change) leaveArchiveLane(t *task) {
	if t.Reusable {
		t.Reusable = false
		c.touch(t)
	}
}
