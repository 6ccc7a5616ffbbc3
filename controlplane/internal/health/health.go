// Package health tells whether the services that hold state can do their work. To answer is not enough:
// a read-only database, a full disk and a bucket that refuses writes all answer.
package health

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/trawl/trawl/shared/archive"
	"github.com/trawl/trawl/shared/redisclient"
)

// Checks are safe for concurrent use. Each returns nil for a service that answers and takes writes.
type Checks struct {
	db                          *pgxpool.Pool
	redis                       redisclient.Client
	archive                     archive.Archive
	databaseWrite, archiveWrite *trial
}

// New returns checks that do nothing until they are asked.
func New(db *pgxpool.Pool, cache redisclient.Client, store archive.Archive) *Checks {
	c := &Checks{db: db, redis: cache, archive: store}
	c.databaseWrite, c.archiveWrite = &trial{write: c.writeTable}, &trial{write: c.writeObject}
	return c
}

// Database checks Postgres.
func (c *Checks) Database(ctx context.Context) error {
	// It changes nothing, but a database that is read-only refuses it.
	if _, err := c.db.Exec(ctx, `UPDATE jobs SET status = status WHERE false`); err != nil {
		return err
	}
	return c.databaseWrite.result(ctx)
}

// writeTable needs a new file. A row in an old table may well fit on a disk that is full.
func (c *Checks) writeTable(ctx context.Context) error {
	_, err := c.db.Exec(ctx, `CREATE TEMPORARY TABLE health_check ON COMMIT DROP AS SELECT 1`)
	return err
}

// Redis checks Redis.
func (c *Checks) Redis(ctx context.Context) error {
	return c.redis.Set(ctx, "trawl:health", "", time.Second).Err()
}

// Archive checks the bucket or folder.
func (c *Checks) Archive(ctx context.Context) error {
	if err := c.archive.Check(ctx); err != nil {
		return err
	}
	return c.archiveWrite.result(ctx)
}

func (c *Checks) writeObject(ctx context.Context) error {
	name := "probe-" + strings.ToLower(rand.Text())
	_, err := c.archive.Put(ctx, name, make([]byte, 4<<10))
	return cmp.Or(err, c.archive.Delete(ctx, name))
}
