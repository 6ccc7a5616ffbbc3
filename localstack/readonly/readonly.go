// Package readonly opens a data folder's database as a role that can read what was crawled, and nothing else.
package readonly

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"

	"github.com/trawl/trawl/localstack/servers"
	"github.com/trawl/trawl/shared/database"
)

//go:embed role.sql
var makeRole string

// Database is a data folder's, which runs until it is closed.
type Database struct {
	// URL logs in as the role. It holds no secret.
	URL string
	// Psql is the path of that program, or empty if there is none.
	Psql string

	lease *servers.Lease
}

// Open starts or joins the database of a folder that has one. The program must have called servers.KeepIfAsked.
func Open(ctx context.Context, dir string) (*Database, error) {
	lease, err := servers.Join(ctx, servers.Options{DataDir: dir, MustExist: true, Postgres: true})
	if err != nil {
		return nil, err
	}
	d := &Database{lease: lease}
	if d.URL, err = admit(ctx, lease.DatabaseURL); err != nil {
		return nil, errors.Join(fmt.Errorf("prepare the read-only role: %w", err), lease.Close())
	}
	found, err := servers.Inspect(dir)
	if err != nil {
		return nil, errors.Join(err, lease.Close())
	}
	for _, program := range []string{filepath.Join(found.PostgresBin, "psql"), "psql"} {
		if path, err := exec.LookPath(program); err == nil {
			d.Psql = path
			break
		}
	}
	return d, nil
}

// admit grants the role's privileges anew, since a backup holds none, and returns its address.
func admit(ctx context.Context, owner string) (string, error) {
	db, err := database.Open(ctx, owner)
	if err != nil {
		return "", err
	}
	defer db.Close()
	if _, err := db.Exec(ctx, makeRole); err != nil {
		return "", err
	}
	address, err := url.Parse(owner)
	if err != nil {
		return "", err
	}
	address.User = url.User(servers.ReaderRole)
	return address.String(), nil
}

// Close stops the database, unless another command uses it.
func (d *Database) Close() error { return d.lease.Close() }
