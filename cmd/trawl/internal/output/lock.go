package output

import (
	"errors"
	"os"
	"syscall"
)

// tryLock reports false if another command has the file. The lock lasts until the file is closed or
// the process dies. Where the file system has no locks, writing goes on without one.
func tryLock(file *os.File) bool {
	return !errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// isAt reports whether path is a name of the open file.
func isAt(file *os.File, path string) bool {
	open, err := file.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(path)
	return err == nil && os.SameFile(open, named)
}
