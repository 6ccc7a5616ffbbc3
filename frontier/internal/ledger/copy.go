package ledger

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"
)

// manyRows is where COPY, which takes round trips of its own, becomes cheaper than INSERT.
const manyRows = 500

var copiedColumns = strings.Fields(strings.ReplaceAll("job, "+taskColumns+", links", ",", ""))

// copyMany writes the new tasks and queue rows at once if there are many, as from a list or a sitemap.
func (c *change) copyMany(ctx context.Context) error {
	if len(c.added) < manyRows {
		return nil
	}
	added, queued := c.added, c.queued
	c.added, c.queued = nil, nil
	_, err := c.tx.CopyFrom(ctx, pgx.Identifier{"tasks"}, copiedColumns, pgx.CopyFromSlice(len(added), func(i int) ([]any, error) {
		t := added[i]
		t.staged = false
		return []any{
			c.job.Num, t.ID, t.Key, string(t.Kind), t.Step, t.URL, t.Via, t.Hops, t.Host, t.ParentURL, t.Depth, t.Rank, string(t.State), string(t.Reason), t.Detail,
			t.HTTPStatus, t.Attempts, t.Losses, string(t.Escalated), t.Input, t.Response, t.Record, t.Target, t.Line, t.Metadata, t.Reusable, t.Links,
		}, nil
	}))
	if err != nil {
		return err
	}
	_, err = c.tx.CopyFrom(ctx, pgx.Identifier{"queue"}, []string{"job", "host", "rank", "task", "alone", "browser"},
		pgx.CopyFromSlice(len(queued), func(i int) ([]any, error) {
			t := queued[i]
			return []any{c.job.Num, t.laneHost(), t.Rank, t.ID, t.Losses > 0, c.plan.forFleet(t)}, nil
		}))
	return err
}

// copyVersions writes a commit's texts, which are most of its bytes. COPY streams them, where an
// INSERT would gather them in one array at each end.
func (c *change) copyVersions(ctx context.Context) error {
	versions := c.harvest.versions
	if len(versions) == 0 {
		return nil
	}
	_, err := c.tx.CopyFrom(ctx, pgx.Identifier{"versions"}, []string{"id", "title", "content"},
		pgx.CopyFromSlice(len(versions), func(i int) ([]any, error) {
			return []any{versions[i].id, versions[i].title, versions[i].content}, nil
		}))
	return err
}
