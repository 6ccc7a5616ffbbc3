package servers

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// A data folder's lock names its keeper's socket folder, and a copy of the data folder names the same one.
// So the socket folder names the lock in turn, by what no copy shares: its device and inode.
const lockIdentityName = "lock-identity"

func identityOf(lock fs.FileInfo) string {
	stat := lock.Sys().(*syscall.Stat_t)
	return fmt.Sprintf("%d:%d", stat.Dev, stat.Ino)
}

// recordSocketDir makes lock and dir name each other.
func recordSocketDir(lock *os.File, dir string) error {
	info, err := lock.Stat()
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, lockIdentityName), []byte(identityOf(info)), 0o600); err != nil {
		return err
	}
	_, err = lock.WriteAt([]byte(dir), 0)
	return err
}

// keeperSocketDir returns the folder that the latest keeper recorded, unless it is gone or is another
// data folder's. proven is false for one that does not say whose it is.
func keeperSocketDir(f folder) (dir string, proven bool) {
	recorded, err := os.ReadFile(f.lockPath())
	if dir = string(recorded); err != nil || !isOwnSocketDir(dir) {
		return "", false
	}
	identity, err := os.ReadFile(filepath.Join(dir, lockIdentityName))
	if err != nil {
		return dir, false
	}
	if lock, err := os.Stat(f.lockPath()); err != nil || identityOf(lock) != string(identity) {
		return "", false
	}
	return dir, true
}

// IsOwnServer reports whether host, from the URL of a database, is the socket folder of a server that
// Trawl has started. Its name is new at each start.
func IsOwnServer(host string) bool {
	return filepath.IsAbs(host) && strings.HasPrefix(filepath.Base(host), socketDirPrefix)
}
