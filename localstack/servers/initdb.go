package servers

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/trawl/trawl/localstack/internal/child"
)

const stagingPrefix = "initdb-"

// dataMajor returns the major version of the database, or anyMajor if there is none yet.
func (c *cluster) dataMajor() (int, error) {
	if !exists(c.dataDir()) {
		return anyMajor, nil
	}
	text, err := os.ReadFile(filepath.Join(c.dataDir(), "PG_VERSION"))
	major, parseErr := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || parseErr != nil {
		return 0, fmt.Errorf("%s has no readable PG_VERSION file; restore it from a backup, or choose a new folder with --data", c.dataDir())
	}
	return major, nil
}

// create makes the database under another name and then renames it, so that it is either whole or absent.
func (c *cluster) create(ctx context.Context) error {
	entries, err := os.ReadDir(c.dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), stagingPrefix) {
			os.RemoveAll(filepath.Join(c.dir, entry.Name()))
		}
	}
	staging, err := os.MkdirTemp(c.dir, stagingPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	if err := c.account.give(staging); err != nil {
		return err
	}
	if err := c.initdb(ctx, staging); err != nil {
		return err
	}
	if !c.throwaway {
		if err := syncTree(staging); err != nil {
			return err
		}
	}
	if err := os.Rename(staging, c.dataDir()); err != nil {
		return err
	}
	return SyncDir(c.dir)
}

func (c *cluster) initdb(ctx context.Context, dir string) error {
	command := func() *exec.Cmd {
		return c.account.command(filepath.Join(c.binDir, "initdb"), "--pgdata", dir, "--username", postgresRole,
			"--encoding", "UTF8", "--locale", "C", "--auth", "reject", "--no-sync", "--no-instructions")
	}
	err := c.run(ctx, command())
	if err == nil || !strings.Contains(err.Error(), "could not look up effective user ID") {
		return err
	}
	// Containers often run under a bare uid. Only initdb minds.
	if cmd := command(); lendName(cmd) && c.run(ctx, cmd) == nil {
		return nil
	}
	return errors.Join(ctx.Err(), fmt.Errorf("user id %d has no entry in /etc/passwd, which Postgres needs to create a database; "+
		"add one (or supply it with nss_wrapper), or set DATABASE_URL", os.Geteuid()))
}

func (c *cluster) run(ctx context.Context, cmd *exec.Cmd) error {
	process, err := child.Start(cmd, c.logPath(), syscall.SIGKILL)
	if err != nil {
		return err
	}
	return process.Run(ctx)
}

// syncTree does what initdb's own sync does, but many files at once, so that they share the disk's flushes.
func syncTree(root string) error {
	var group errgroup.Group
	group.SetLimit(32)
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		group.Go(func() error {
			f, err := os.Open(path)
			if err != nil {
				return err
			}
			defer f.Close()
			// On macOS f.Sync would also empty the drive's cache; the sync after the rename does that once.
			return os.NewSyscallError("fsync "+path, syscall.Fsync(int(f.Fd())))
		})
		return nil
	})
	return errors.Join(err, group.Wait())
}
