package website

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/backuplock"
)

// deleteFolders deletes from the archive the deleted jobs' folders that start with prefix. Those of jobs
// that came with a copy of the database wait until it is adopted.
func (c *Clearer) deleteFolders(ctx context.Context, prefix string) error {
	inherited, err := c.Installation.LastInherited(ctx)
	if err != nil {
		return err
	}
	rows, _ := c.db.Query(ctx, `SELECT job, folder FROM archive_deletions WHERE job > $1 AND starts_with(folder, $2)`, inherited, prefix)
	deletions, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct {
		Job    int32
		Folder string
	}])
	if len(deletions) > 0 {
		if err := backuplock.Check(ctx, c.db); err != nil {
			return err
		}
	}
	for _, d := range deletions {
		failure := c.archive.DeletePrefix(ctx, d.Folder)
		if failure == nil {
			_, failure = c.db.Exec(ctx, `DELETE FROM archive_deletions WHERE job = $1`, d.Job)
		}
		err = cmp.Or(err, failure)
	}
	return err
}

var errNotEmpty = errors.New("the folder is not empty")

// deleteIfEmpty removes a website's own folder, unless it holds what another installation has stored or uses.
func (c *Clearer) deleteIfEmpty(ctx context.Context, folder string) error {
	switch err := c.archive.List(ctx, folder, func(string) error { return errNotEmpty }); {
	case errors.Is(err, errNotEmpty):
		c.log.Warn("left a deleted website's objects that are not of this installation's own jobs", "folder", c.archive.URI(folder))
		return nil
	case err != nil:
		return fmt.Errorf("look for what is left of the website: %w", err)
	}
	return c.archive.DeletePrefix(ctx, folder)
}
