package ledger

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/frontier/internal/pg"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/outcome"
)

// Purge deletes a job that has ended, with its tasks, log, records and all that those point at.
// Other jobs with the same history may point at that too, so they must be purged as well, unless
// this one is a preview. The archive is left to the caller.
func (l Control) Purge(ctx context.Context, job Job) error {
	if !job.Status.Final() {
		return &StatusError{"delete", job.Status}
	}
	first, last := job.taskIDs()
	var batch pgx.Batch // which is one transaction
	records.Purge(&batch, job.Num, first, last)
	batch.Queue(`DELETE FROM tasks WHERE id BETWEEN $1 AND $2`, first, last)
	for _, table := range []string{"documents", "cookies", "activity", "logs", "named_hosts"} {
		batch.Queue(`DELETE FROM `+table+` WHERE job = $1`, job.Num)
	}
	for _, table := range []string{"queue", "delays", "lanes"} {
		batch.Queue(`DELETE FROM `+table+` WHERE job = $1 AND $2`, job.Num, job.Status == outcome.StatusCancelled) // which may have abandoned them
	}
	batch.Queue(`DELETE FROM errors WHERE job_id = $1`, job.ID)
	batch.Queue(`DELETE FROM jobs WHERE num = $1`, job.Num)
	return l.db.SendBatch(ctx, &batch).Close()
}

// Forget deletes what is remembered of a website's pages, so that later jobs find them all new, and
// purges what its deleted jobs have left.
func (l Control) Forget(ctx context.Context, website uuid.UUID) error {
	deleted, err := pg.Collect(ctx, l.db, pgx.RowToStructByPos[Job], `SELECT `+jobColumns+` FROM jobs WHERE website_id = $1 AND mode = 'deleted'`, website)
	if err != nil {
		return err
	}
	for _, job := range deleted {
		if err := l.Purge(ctx, job); err != nil {
			return err
		}
	}
	return records.Forget(ctx, l.db, website)
}

// StalePreviews returns the previews that were made over ten minutes ago and are still stored, which
// happens if their control plane died.
func (l Control) StalePreviews(ctx context.Context) ([]Job, error) {
	return pg.Collect(ctx, l.db, pgx.RowToStructByPos[Job],
		`SELECT `+jobColumns+` FROM jobs WHERE series IS NULL AND mode = 'preview' AND created_at < now() - interval '10 minutes'`)
}
