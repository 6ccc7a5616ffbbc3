package chromium

import (
	_ "embed" // for the launcher
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/trawl/trawl/fleet/internal/install"
)

//go:embed launcher.js
var launcher []byte

const (
	folderPrefix = "trawl-browser-"
	// lockedWithin is far longer than it takes to make a folder and lock it.
	lockedWithin = time.Minute
)

// folder holds every file of one driver and its browser. It is laid out as playwright-go expects a
// driver to be, with launcher.js in the driver's place, and is locked while its process lives.
type folder struct {
	path string
	lock *os.File
}

func newFolder(driver install.Driver) (*folder, error) {
	sweep(os.TempDir())
	path, err := os.MkdirTemp("", folderPrefix)
	if err != nil {
		return nil, err
	}
	f := &folder{path: path}
	f.lock, err = lock(path)
	if err = errors.Join(err,
		os.Symlink(driver.Node, filepath.Join(path, "node")),
		os.Symlink(driver.Script, filepath.Join(path, "driver.js")),
		os.Mkdir(filepath.Join(path, "package"), 0o700),
		os.WriteFile(filepath.Join(path, "package", "package.json"), []byte(`{"type": "commonjs"}`), 0o600),
		os.WriteFile(filepath.Join(path, "package", "cli.js"), launcher, 0o600),
	); err != nil {
		f.remove()
		return nil, err
	}
	return f, nil
}

// group returns Chromium's process group, or 0 if none was started.
func (f *folder) group() int {
	text, _ := os.ReadFile(filepath.Join(f.path, "group"))
	group, _ := strconv.Atoi(string(text))
	return group
}

func (f *folder) remove() {
	os.RemoveAll(f.path)
	f.lock.Close()
}

// sweep removes the folders of processes that were killed together with their drivers.
func sweep(parent string) {
	paths, _ := filepath.Glob(filepath.Join(parent, folderPrefix+"*"))
	for _, path := range paths {
		info, err := os.Lstat(path)
		if err != nil || !info.IsDir() || time.Since(info.ModTime()) < lockedWithin {
			continue
		}
		if owner, ok := info.Sys().(*syscall.Stat_t); !ok || int(owner.Uid) != os.Geteuid() {
			continue
		}
		if held, err := lock(path); err == nil {
			(&folder{path, held}).remove()
		}
	}
}

func lock(path string) (*os.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}
