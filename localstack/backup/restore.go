package backup

import (
	"archive/zip"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sys/unix"

	"github.com/trawl/trawl/localstack/servers"
)

// stagingPrefix names the folder in which a restore is built. Every other command refuses a folder
// that holds one, since it is neither empty nor Trawl's.
const stagingPrefix = "restoring-"

// Restore makes the data folder dir, which must be absent or empty, from a backup. The folder
// becomes Trawl's only once it is whole.
func Restore(ctx context.Context, file, dir string) (_ Manifest, err error) {
	if err := checkEmpty(dir, ""); err != nil {
		return Manifest{}, err
	}
	found, err := servers.Inspect(dir)
	if err != nil {
		return Manifest{}, err
	}
	r, err := open(ctx, file)
	if err != nil {
		return Manifest{}, err
	}
	defer r.Close()
	if wanted := r.manifest.PostgresMajor; found.PostgresMajor < wanted {
		return Manifest{}, refuse("%s needs Postgres %d or later, and %s is %d; install one, and name its bin folder in TRAWL_POSTGRES_BIN",
			file, wanted, found.PostgresBin, found.PostgresMajor)
	}

	_, absent := os.Stat(dir)
	staging := filepath.Join(dir, stagingPrefix+rand.Text())
	defer func() {
		if os.RemoveAll(staging); err != nil && absent != nil {
			os.Remove(dir)
		}
	}()
	if err := r.restoreDatabase(ctx, staging, found.PostgresBin); err != nil {
		return Manifest{}, fmt.Errorf("restore the database: %w", err)
	}
	for _, f := range r.files {
		if err := extract(ctx, f, filepath.Join(staging, f.Name)); err != nil {
			return Manifest{}, fmt.Errorf("restore %s: %w", f.Name, err)
		}
	}
	return r.manifest, moveIn(staging, dir)
}

// checkEmpty allows what a new disk has, and the entry named own.
func checkEmpty(dir, own string) error {
	entries, err := os.ReadDir(dir)
	if cause, ok := errors.AsType[*fs.PathError](err); ok && !errors.Is(err, fs.ErrNotExist) {
		return refuse("%s cannot be a data folder: %v; name a new or empty one with --data", dir, cause.Err)
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == own, name == "lost+found":
		case strings.HasPrefix(name, stagingPrefix):
			return refuse("%s holds a restore that is under way or was cut short; if none is running, empty it and try again", dir)
		default:
			return refuse("%s is not empty (it holds %q); name a new or empty folder with --data", dir, name)
		}
	}
	return nil
}

func (r *reader) restoreDatabase(ctx context.Context, dir, programs string) (err error) {
	lease, err := servers.Join(ctx, servers.Options{DataDir: dir, Postgres: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lease.Close()) }()
	dump, err := r.dump.Open()
	if err != nil {
		return err
	}
	defer dump.Close()
	err = runClient(ctx, filepath.Join(programs, "pg_restore"), dump, nil, "--single-transaction", "--no-owner", "--no-privileges", "--dbname="+lease.DatabaseURL)
	if err != nil {
		return err
	}
	conn, err := pgx.Connect(ctx, lease.DatabaseURL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	var records int64
	if err := conn.QueryRow(ctx, `SELECT count(*) FROM records`).Scan(&records); err != nil {
		return err
	} else if records != r.manifest.Records {
		return fmt.Errorf("it has %d records, and should have %d", records, r.manifest.Records)
	}
	_, err = conn.Exec(ctx, `ANALYZE`)
	return err
}

func extract(ctx context.Context, f *zip.File, path string) error {
	entry, err := f.Open()
	if err != nil {
		return err
	}
	defer entry.Close()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if _, err = io.Copy(file, stoppable{ctx, entry}); err == nil && f.Comment != "" {
		if err = unix.Fsetxattr(int(file.Fd()), emulatorAttribute, []byte(f.Comment), 0); err != nil {
			err = fmt.Errorf("%w; the archive of `trawl up --split` needs a disk with extended attributes", err)
		}
	}
	return errors.Join(err, file.Sync(), file.Close())
}

// moveIn moves entry by entry, since dir may be a mount point. The marker goes last.
func moveIn(staging, dir string) error {
	err := filepath.WalkDir(staging, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		return servers.SyncDir(path)
	})
	if err != nil {
		return err
	}
	if err := checkEmpty(dir, filepath.Base(staging)); err != nil {
		return err
	}
	entries, err := os.ReadDir(staging)
	move := func(name string) error { return os.Rename(filepath.Join(staging, name), filepath.Join(dir, name)) }
	for _, entry := range entries {
		if err == nil && entry.Name() != servers.MarkerName {
			err = move(entry.Name())
		}
	}
	if err == nil {
		err = servers.SyncDir(dir)
	}
	if err != nil {
		return err
	}
	return errors.Join(move(servers.MarkerName), servers.SyncDir(dir))
}
