// Package mariadbtest gives tests a real MariaDB, one to a test binary, which must run under
// servertest.Main. It listens on a socket alone, and takes any user and password.
package mariadbtest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	_ "github.com/go-sql-driver/mysql" // the driver
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/internal/child"
	"github.com/trawl/trawl/localstack/test/servertest"
)

var socket = servertest.Shared(func(dir string) (string, func() error, error) {
	program, err := find()
	if err != nil {
		return "", nil, err
	}
	path, data := filepath.Join(dir, "sock"), filepath.Join(dir, "data")
	if err := os.Mkdir(data, 0o700); err != nil {
		return "", nil, err
	}
	// Without grants it needs no system tables, and so no mariadb-install-db.
	args := []string{
		"--no-defaults", "--skip-grant-tables", "--skip-networking", "--socket=" + path, "--datadir=" + data, "--tmpdir=" + dir,
		"--innodb-log-file-size=8M", "--innodb-buffer-pool-size=32M", "--innodb-flush-log-at-trx-commit=0", "--innodb-use-native-aio=0",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--user=root")
	}
	ctx := context.Background()
	server, err := child.Start(exec.CommandContext(ctx, program, args...), "", syscall.SIGKILL)
	if err != nil {
		return "", nil, err
	}
	err = server.AwaitReady(ctx, func() bool {
		conn, err := new(net.Dialer).DialContext(ctx, "unix", path)
		return err == nil && conn.Close() == nil
	})
	return path, func() error { server.Kill(); return nil }, err
})

func find() (string, error) {
	for _, name := range []string{"mariadbd", "/usr/sbin/mariadbd", "/usr/libexec/mariadbd"} {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil
		}
	}
	return "", errors.New("MariaDB is not installed; run infra/setup.sh mariadb")
}

// Database is a database of one test's own.
type Database struct {
	Socket, Name string

	t  testing.TB
	db *sql.DB
}

// New returns a new database, on which it has run the statements.
func New(t testing.TB, statements ...string) *Database {
	t.Helper()
	d := &Database{Socket: socket(t), Name: "test_" + strings.ToLower(rand.Text()), t: t}
	var err error
	d.db, err = sql.Open("mysql", "root@unix("+d.Socket+")/")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, d.db.Close()) })
	d.db.SetMaxOpenConns(1) // so that USE lasts
	d.Exec("CREATE DATABASE "+d.Name+" CHARACTER SET utf8mb4", "USE "+d.Name)
	d.Exec(statements...)
	return d
}

// Exec runs statements in the database.
func (d *Database) Exec(statements ...string) {
	d.t.Helper()
	for _, statement := range statements {
		_, err := d.db.ExecContext(d.t.Context(), statement)
		require.NoError(d.t, err, statement)
	}
}

// DSN is in the driver's own form.
func (d *Database) DSN() string { return "root@unix(" + d.Socket + ")/" + d.Name }
