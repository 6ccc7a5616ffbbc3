// Package backuplock keeps the archive's objects from being deleted while a backup is made. A backup
// copies the database and then the archive, so it needs the objects of rows that have gone meanwhile.
package backuplock

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// key is an advisory lock's. infra/compose/backup.sh takes it too.
const key = `(16, 2)`

// ErrHeld says that a deletion must wait.
var ErrHeld = errors.New("a backup is being made")

// Take holds the lock until conn is closed. It must come before the backup's snapshot.
func Take(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, `SELECT pg_advisory_lock`+key)
	return err
}

// Querier is a pool or a connection.
type Querier interface {
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

// Check returns nil if the objects that were found unused before the call may be deleted: no backup
// that begins later has a row that names them.
func Check(ctx context.Context, q Querier) error {
	var free bool
	if err := q.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock_shared`+key).Scan(&free); err != nil || free {
		return err
	}
	return ErrHeld
}
