package ledger

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
)

// Prior is the last response to a task in an earlier job, with the Result's fields of the same names.
type Prior struct {
	Response
	Recipe    [16]byte
	CheckedAt time.Time
}

const responseColumns = `id, fetched_at, raw_offset, raw_length, http_status, final_url, content_type, etag, last_modified, storage_uri, stamp`

// readPriors finds, by key, the responses that tasks may start from: for a re-extraction those of
// the job's family, and otherwise the latest in the job's memory.
func readPriors(ctx context.Context, q querier, plan *Plan, tasks []*task) (map[key]*Prior, error) {
	owner, last := plan.Memory, `SELECT response, recipe, checked_at FROM last_responses WHERE memory = $1 AND key = wanted`
	switch {
	case plan.Config.Mode == config.ModeReextract:
		owner, last = plan.family, `
			SELECT response, wanted AS recipe, NULL::timestamptz AS checked_at
			FROM jobs, LATERAL (SELECT response FROM tasks WHERE job = num AND key = wanted LIMIT 1) t
			WHERE family = $1 AND response IS NOT NULL ORDER BY num DESC`
	case plan.Config.Mode == config.ModePreview || plan.Config.Force:
		return nil, nil
	}
	type row struct {
		Key key
		Prior
	}
	rows, err := collect(ctx, q, pgx.RowToAddrOfStructByPos[row], `
		SELECT wanted, `+responseColumns+`, recipe, coalesce(checked_at, fetched_at)
		FROM unnest($2::uuid[]) AS wanted, LATERAL (`+last+` LIMIT 1) l, LATERAL (SELECT * FROM responses WHERE id = response LIMIT 1) r`,
		owner, column(tasks, func(t *task) key { return t.Key }))
	priors := make(map[key]*Prior, len(rows))
	for _, r := range rows {
		priors[r.Key] = &r.Prior
	}
	return priors, err
}

// lastResponse is a row of last_responses.
type lastResponse struct {
	key, response, recipe key
	checkedAt             time.Time
}

// stageOutdated keeps a page that has since failed, with a 404 perhaps, from being reused. It waits
// for no row, since it does not take them in order; one that is locked is being replaced.
func (c *change) stageOutdated() {
	if keys := c.harvest.outdated; len(keys) > 0 && c.job.Mode != config.ModeReextract {
		c.statements.Queue(`
			UPDATE last_responses SET recipe = $3 WHERE ctid = ANY(ARRAY(
				SELECT l.ctid FROM unnest($2::uuid[]) AS wanted,
					LATERAL (SELECT ctid FROM last_responses WHERE memory = $1 AND key = wanted FOR UPDATE SKIP LOCKED) l))`,
			c.job.Memory, keys, key{})
	}
}

// rememberResponse keeps a task's response for the next job, if the site has just vouched for it.
func (c *change) rememberResponse(t *task, r *Result) {
	if t.State == outcome.Stored && t.Reason != outcome.Reused && c.job.Mode != config.ModeReextract {
		c.harvest.lastResponses = append(c.harvest.lastResponses, lastResponse{t.Key, *t.Response, r.Recipe, r.CheckedAt})
	}
}
