package output

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// partialExtension marks a file that is still being written, or whose job did not complete.
const partialExtension = ".partial"

var errBusy = errors.New("another trawl command is writing it; wait for that to end, or name another file")

// draft is the next content of a regular file, written beside it. Its lock stands for the file's, which
// may not exist yet and is replaced in the end.
type draft struct {
	*os.File
	// target is the file's path, with symbolic links followed.
	target string
	// standIn has the lock if the draft is in the temporary folder, where no other command would look.
	standIn *os.File
	// keep is set once the draft is not Close's to remove.
	keep bool
}

// openDraft takes the draft of target, and leaves in it what an earlier command did.
func openDraft(target string, exists bool) (*draft, error) {
	mode := fs.FileMode(0o666)
	if exists {
		mode = 0o600 // until clear gives it the target's
	}
	for name := target + partialExtension; ; {
		file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE|syscall.O_NOFOLLOW, mode)
		if _, absent := os.Lstat(name); err != nil && absent == nil {
			return nil, fmt.Errorf("%s is in the way; remove it", name)
		} else if exists && (errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.ENAMETOOLONG)) {
			return openDraftElsewhere(target)
		} else if err != nil {
			return nil, err
		}
		if !tryLock(file) {
			file.Close()
			return nil, errBusy
		}
		if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
			file.Close()
			return nil, fmt.Errorf("%s is in the way; remove it", name)
		} else if isAt(file, name) {
			return &draft{File: file, target: target, keep: info.Size() > 0}, nil
		}
		file.Close() // Its last holder has just renamed or removed it.
	}
}

// openDraftElsewhere is for a file that may be written, in a folder that may not.
func openDraftElsewhere(target string) (*draft, error) {
	standIn, err := os.OpenFile(target, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	d := &draft{target: target, standIn: standIn}
	if !tryLock(standIn) {
		err = errBusy
	} else if d.File, err = os.CreateTemp("", "trawl-*"+filepath.Ext(target)+partialExtension); err == nil {
		return d, nil
	}
	standIn.Close()
	return nil, err
}

// clear empties the draft, and lets the same people read it as the target.
func (d *draft) clear() error {
	d.keep = false
	if earlier, err := os.Stat(d.target); err == nil && d.standIn == nil {
		// Only root can give a file away, and some file systems have no owners or modes.
		if owner, ok := earlier.Sys().(*syscall.Stat_t); ok && d.Chown(int(owner.Uid), int(owner.Gid)) != nil {
			_ = d.Chown(-1, int(owner.Gid))
		}
		_ = d.Chmod(earlier.Mode().Perm())
	}
	return d.Truncate(0)
}

// publish puts the draft in the target's place. If that fails, the draft stays.
func (d *draft) publish() error {
	d.keep = true
	if err := d.Sync(); err != nil {
		return err
	}
	if d.standIn == nil {
		// A file that is mounted by itself, or is another's in a sticky folder, cannot be renamed over.
		if err := os.Rename(d.Name(), d.target); !errors.Is(err, syscall.EBUSY) && !errors.Is(err, fs.ErrPermission) {
			return err
		}
	}
	if err := d.copyToTarget(); err != nil {
		return fmt.Errorf("%w; the records are in %s", err, d.Name())
	}
	d.keep = false
	return nil
}

func (d *draft) copyToTarget() error {
	if _, err := d.Seek(0, io.SeekStart); err != nil {
		return err
	}
	target, err := os.OpenFile(d.target, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, d.File)
	return cmp.Or(err, target.Sync(), target.Close())
}

// Close gives up the lock, after removing a draft that is of no use.
func (d *draft) Close() error {
	if !d.keep {
		_ = os.Remove(d.Name()) // The next command takes over one that is left.
	}
	if d.standIn != nil {
		defer d.standIn.Close()
	}
	return d.File.Close()
}
