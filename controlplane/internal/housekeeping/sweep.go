package housekeeping

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/backuplock"
	"github.com/trawl/trawl/shared/database"
)

// deletesAtOnce is how many objects are deleted at a time.
const deletesAtOnce = 8

// workersObject matches the names that workers give, and the drafts that they leave in a folder when
// killed. Users keep lists of their own in the archive.
var workersObject = regexp.MustCompile(
	`^[0-9a-f-]{36}/([0-9a-f-]{36}|no-website)/[0-9a-f-]{36}/([a-z2-7]{26}(\.warc\.gz|\.png)?|\.draft-[A-Z2-7]{26})$`)

// sweep passes over the jobs that came with a copy of the database, whose objects the original may use.
func (r *round) sweep(ctx context.Context) error {
	inherited, err := r.Installation.LastInherited(ctx)
	if err != nil {
		return err
	}
	if err = r.deleteStrays(ctx, inherited); errors.Is(err, backuplock.ErrHeld) {
		err = nil // the next round deletes them
	}
	return errors.Join(err, r.expiry.EachUnswept(ctx, inherited, r.findStrays))
}

// findStrays only suspects: it takes the objects that the job's own rows do not lead to. Going by jobs
// leaves alone all that this database does not know of, such as another installation's objects.
func (r *round) findStrays(ctx context.Context, j frontier.EndedJob) error {
	const own = `SELECT DISTINCT split_part(storage_uri, '/', -1) FROM (` + records.JobObjects + `) uris`
	_, err := r.conn.Exec(ctx, `CREATE TEMPORARY TABLE IF NOT EXISTS listed (name text); TRUNCATE listed`)
	if err != nil {
		return err
	}
	var names []string
	flush := func() error {
		_, err := r.conn.Exec(ctx, `INSERT INTO listed SELECT unnest($1::text[])`, names)
		names = names[:0]
		return err
	}
	err = r.Archive.List(ctx, folderOf(j), func(name string) error {
		if workersObject.MatchString(name) {
			names = append(names, name)
		}
		if len(names) < batchSize {
			return nil
		}
		return flush()
	})
	if err == nil {
		err = flush()
	}
	if err != nil {
		return err
	}
	before, last := j.TaskIDs()
	_, err = r.conn.Exec(ctx, `
		INSERT INTO strays (name, memory) SELECT name, $4 FROM listed LEFT JOIN (`+own+`) own (leaf) ON leaf = split_part(name, '/', -1)
		WHERE leaf IS NULL ON CONFLICT DO NOTHING`, j.Num, before, last, j.History)
	return err
}

func folderOf(j frontier.EndedJob) string {
	website := "no-website"
	if j.Website != nil {
		website = j.Website.String()
	}
	return path.Join(j.Tenant.String(), website, j.ID.String())
}

// isOfJob is true if the stray s is in the folder of the job j.
const isOfJob = `j.id = substring(s.name FROM '/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/[^/]+$')::uuid`

// deleteStrays decides, by every response and document of every tenant. It goes by the random last
// part of a name, so that a reference counts even if the archive has since moved to another bucket.
func (r *round) deleteStrays(ctx context.Context, inherited int32) (failure error) {
	// A job's row goes only with its whole folder.
	if _, err := r.conn.Exec(ctx, `DELETE FROM strays s WHERE NOT EXISTS (SELECT FROM jobs j WHERE `+isOfJob+`)`); err != nil {
		return err
	}
	var due bool
	ripe := fmt.Sprintf(`SELECT name, split_part(name, '/', -1) AS leaf FROM strays s JOIN jobs j ON %s WHERE j.num > %d AND %s`,
		isOfJob, inherited, records.NoWorkerHolds("s.memory", "s.found_at"))
	if err := r.conn.QueryRow(ctx, `SELECT EXISTS (`+ripe+`)`).Scan(&due); err != nil || !due {
		return err
	}
	_, err := r.conn.Exec(ctx, `
		CREATE TEMPORARY TABLE judged AS
		WITH ripe AS (`+ripe+`), uses AS (
			SELECT DISTINCT split_part(storage_uri, '/', -1) AS leaf FROM (`+records.AllObjects+`) uris)
		SELECT name, uses.leaf IS NOT NULL AS used FROM ripe LEFT JOIN uses USING (leaf);
		CREATE INDEX ON judged (name)`)
	if err == nil {
		err = backuplock.Check(ctx, r.conn)
	}
	if err != nil {
		return err
	}
	for after := ""; ; {
		batch, err := database.All[stray](ctx, r.conn, `SELECT name, used FROM judged WHERE name > $1 ORDER BY name LIMIT $2`, after, batchSize)
		if err != nil || len(batch) == 0 {
			return cmp.Or(failure, err)
		}
		failure = cmp.Or(failure, r.dismiss(ctx, batch))
		after = batch[len(batch)-1].Name
	}
}

type stray struct {
	Name string
	Used bool
}

// dismiss deletes the objects that are not used, and takes off the list all but those that it failed to delete.
func (r *round) dismiss(ctx context.Context, batch []stray) error {
	var (
		deletes errgroup.Group
		deleted atomic.Int64
	)
	deletes.SetLimit(deletesAtOnce)
	done := make([]string, len(batch))
	for i, s := range batch {
		deletes.Go(func() error {
			if !s.Used && workersObject.MatchString(s.Name) {
				if err := r.Archive.Delete(ctx, s.Name); err != nil {
					return err
				}
				deleted.Add(1)
			}
			done[i] = s.Name
			return nil
		})
	}
	failure := deletes.Wait()
	r.objects += deleted.Load()
	_, err := r.conn.Exec(ctx, `DELETE FROM strays WHERE name = ANY($1)`, done)
	return cmp.Or(failure, err)
}
