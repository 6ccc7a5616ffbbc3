package output

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
)

// regularFile is a file on disk, which one command writes at a time, by way of a draft.
type regularFile struct {
	path  string
	draft *draft
	// live lets a file that has nothing to lose be written directly, so that it can be read as it grows.
	live bool
	// direct is the file itself while it is so written.
	direct *os.File
	// existed and occupied say whether the file was there, and whether anything was in it.
	existed, occupied bool
	// wanted is set once direct has records, or is known to be right without any.
	wanted bool
}

// openFile opens path as a stream or as a regular file, whichever it is.
func openFile(path string, live bool, console *terminal.Console) (Records, error) {
	// Opened again by a name such as /dev/stdout, it would lose the shell's >>.
	if path == "" || path == "-" || isAt(os.Stdout, path) {
		return Stdout(console), nil
	}
	earlier, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return openRegular(path, false, live)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return nil, unusable(path, err)
	}
	if earlier == nil || !earlier.Mode().IsRegular() || isAt(os.Stderr, path) || namesDescriptor(path) {
		return newFile(file, path, console), nil
	}
	file.Close()
	return openRegular(path, true, live)
}

// namesDescriptor reports whether path stands for a file that the shell has opened, as with 3>>FILE.
func namesDescriptor(path string) bool {
	return strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/")
}

func openRegular(path string, exists, live bool) (Records, error) {
	d, err := openDraft(followLinks(path), exists)
	if err != nil {
		return nil, unusable(path, err)
	}
	// Until the lock was taken, another command could have filled it.
	now, err := os.Stat(d.target)
	return &regularFile{path: path, draft: d, live: live, existed: err == nil, occupied: err == nil && now.Size() > 0}, nil
}

// followLinks returns the name that path leads to, even if there is no such file yet.
func followLinks(path string) string {
	for range 40 { // as many as the system follows
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			folder, _ := filepath.Split(path)
			next = folder + next // Cleaning it would misread ".." after a linked folder.
		}
		path = next
	}
	return path
}

func unusable(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return exit.Usagef("--output %s: the folder %s does not exist", path, filepath.Dir(followLinks(path)))
	}
	return exit.Usagef("--output %s: cannot write it: %w", path, cmp.Or(errors.Unwrap(err), err))
}

func (f *regularFile) Path() string { return f.path }

func (f *regularFile) Overwrites(input *os.File) bool {
	return isAt(input, f.path) || isAt(input, f.draft.Name())
}

func (f *regularFile) Keep() bool { return !f.occupied }

func (f *regularFile) Begin() (err error) {
	if err = f.draft.clear(); err == nil && f.live && !f.occupied {
		f.direct, err = os.OpenFile(f.draft.target, os.O_WRONLY|os.O_CREATE, 0o666)
	}
	return cannotWrite(err)
}

func (f *regularFile) Write(data []byte) (int, error) {
	n, err := cmp.Or(f.direct, f.draft.File).Write(data)
	f.wanted = f.wanted || n > 0
	return n, cannotWrite(err)
}

func (f *regularFile) Commit() error {
	if f.direct != nil {
		f.wanted = true
		return nil
	}
	return cannotWrite(f.draft.publish())
}

func (f *regularFile) SetAside(anyRecords bool) (Placed, error) {
	switch {
	case !anyRecords:
		return Placed{KeptEarlier: f.occupied}, nil
	case !f.occupied:
		return Placed{Path: f.path}, f.Commit()
	}
	f.draft.keep = true
	return Placed{Path: f.draft.Name(), KeptEarlier: true}, nil
}

func (f *regularFile) Close() error {
	var err error
	if f.direct != nil {
		if err = f.direct.Close(); !f.wanted && !f.existed {
			_ = os.Remove(f.draft.target) // Empty, it could pass for a crawl that found nothing.
		}
	}
	return cannotWrite(cmp.Or(err, f.draft.Close()))
}
