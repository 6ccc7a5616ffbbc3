// Package ownership says which jobs' objects and warehouse rows an installation may delete.
//
// A copy of a database may share the original's archive and warehouse, and cannot see what the original
// still uses. So it owns only the jobs that were made after it was copied, until it is told that it has
// taken the original's place.
package ownership

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Installation is one database, told apart from its copies. The zero value owns every job.
type Installation struct {
	DB *pgxpool.Pool
	// Address is where the database is reached. A copy of a server's disk differs in nothing else.
	Address string
	// PrivateArchive is set for a data folder that holds both: a copy of its database comes with a copy of its archive.
	PrivateArchive bool
}

// InArchive returns the installation as the owner of objects.
func (i Installation) InArchive() Installation {
	if i.PrivateArchive {
		return Installation{}
	}
	return i
}

const identity = `(SELECT concat_ws(' ', system_identifier, d.oid, $1::text) FROM pg_control_system(), pg_database d WHERE datname = current_database())`

// isFirst is true if no installation has been recorded and the tables were made in this very database. A
// restored dump has all its versions from one transaction, and a database made from a template is younger
// than its tables.
const isFirst = `NOT EXISTS (SELECT FROM installations)
	AND (SELECT count(DISTINCT xmin::text) = 2 FROM schema_versions WHERE version_id IN (1, 2))
	AND (SELECT oid FROM pg_database WHERE datname = current_database()) < 'jobs'::regclass::oid`

// LastInherited returns the num of the last job that is not the installation's own, or 0. The first call
// in a database settles that, so it should come before any job is made there.
func (i Installation) LastInherited(ctx context.Context) (job int32, err error) {
	if i.DB == nil {
		return 0, nil
	}
	err = i.DB.QueryRow(ctx, `SELECT last_inherited FROM installations WHERE identity = `+identity, i.Address).Scan(&job)
	if errors.Is(err, pgx.ErrNoRows) {
		err = i.DB.QueryRow(ctx, `
			INSERT INTO installations AS i (identity, last_inherited)
			SELECT `+identity+`, CASE WHEN `+isFirst+` THEN 0 ELSE coalesce(pg_sequence_last_value(pg_get_serial_sequence('jobs', 'num')::regclass), 0) END
			ON CONFLICT (identity) DO UPDATE SET last_inherited = i.last_inherited RETURNING last_inherited`, i.Address).Scan(&job)
	}
	if err != nil {
		return 0, fmt.Errorf("tell whether the database is a copy: %w", err)
	}
	return job, nil
}

// Adopt makes every job the installation's own.
func (i Installation) Adopt(ctx context.Context) error {
	if i.DB == nil {
		return nil
	}
	_, err := i.DB.Exec(ctx, `INSERT INTO installations (identity, last_inherited) VALUES (`+identity+`, 0)
		ON CONFLICT (identity) DO UPDATE SET last_inherited = 0`, i.Address)
	return err
}
