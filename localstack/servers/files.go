package servers

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	socketDirPrefix = "trawl-"

	lockPoll = 5 * time.Millisecond
	// lockPatience outlasts the slowest stop of whatever holds a lock.
	lockPatience = 90 * time.Second
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// passableMode is for folders on the way to Postgres's own. They are private, except that root's
// must let Postgres's user pass; so whatever is kept in them has to be private itself.
func passableMode() fs.FileMode {
	if os.Geteuid() == 0 {
		return 0o711
	}
	return 0o700
}

// makePassable creates dir and its missing parents, whatever the umask. Existing ones stay as they are.
func makePassable(dir string) error {
	if exists(dir) {
		return nil
	}
	if err := makePassable(filepath.Dir(dir)); err != nil {
		return err
	}
	err := os.Mkdir(dir, passableMode())
	if errors.Is(err, fs.ErrExist) && exists(dir) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := os.Chmod(dir, passableMode()); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(dir))
}

// SyncDir makes the names in a folder survive a power cut.
func SyncDir(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer f.Close()
	return f.Sync()
}

// newSocketDir makes a private folder in parent, or in the system's temporary folder if parent is
// empty. A socket's path may have only about 100 bytes, which rules out the data folder and makes
// /tmp a better choice than TMPDIR.
func newSocketDir(parent string) (string, error) {
	if parent != "" {
		return os.MkdirTemp(parent, socketDirPrefix)
	}
	dir, err := os.MkdirTemp("/tmp", socketDirPrefix)
	if err != nil {
		dir, err = os.MkdirTemp("", socketDirPrefix)
	}
	if err != nil {
		return "", fmt.Errorf("make a folder for sockets: %w; set TMPDIR to a writable folder with a short path", err)
	}
	return dir, nil
}

// isOwnSocketDir guards against another user having taken the name of a folder that is gone.
func isOwnSocketDir(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && owner(info) == os.Geteuid() && strings.HasPrefix(info.Name(), socketDirPrefix)
}

func owner(info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Uid) }

// tryLock takes an exclusive lock, which lasts until every process that has inherited f has closed it.
func tryLock(f *os.File) (bool, error) {
	err := syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("lock %s: %w; choose a folder on a local disk with --data", f.Name(), err)
	}
	return true, nil
}

// awaitLock repeats try, which contends for the lock at path, until it succeeds or fails.
func awaitLock(ctx context.Context, path string, try func() (bool, error)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, lockPatience,
		fmt.Errorf("%s is locked by a process that does not answer; end that process, or choose another folder with --data", path))
	defer cancel()
	for {
		if done, err := try(); done || err != nil {
			return err
		}
		select {
		case <-time.After(lockPoll):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
