package output

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/shared/exportformat"
)

// partialExtension marks a file that is still being written.
const partialExtension = ".partial"

// Whole is an export that is written in one go, by [Whole.Replace]. A file under its name is
// always complete: the last one, or the new one.
type Whole struct {
	*File
	Format exportformat.Format
}

func newWhole(file *File, format exportformat.Format) (*Whole, error) {
	if !file.unused {
		return &Whole{file, format}, nil
	}
	// Left by a crash, an empty file could pass for an export of nothing.
	file.unused = false
	return &Whole{file, format}, os.Remove(file.target())
}

// Begin leaves the file as it is.
func (*Whole) Begin() error { return nil }

// Write drops the records of a job that is under way, since Replace will have them all.
func (*Whole) Write(lines []byte) (int, error) { return len(lines), nil }

// Replace puts what write writes in the file's place, unless it fails. Stdout and pipes take it as it comes.
func (w *Whole) Replace(write func(io.Writer) error) error {
	info, err := w.file.Stat()
	switch {
	case w.console != nil && w.Format != exportformat.JSONL:
		return write(escaped{w.File})
	case err != nil || w.path == "" || !info.Mode().IsRegular():
		return write(w.File)
	}
	target := w.target()
	name := target + partialExtension
	if err := os.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write the output: %w", err)
	}
	partial, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return fmt.Errorf("cannot write the output: %w", err)
	}
	defer os.Remove(name)
	if err := cmp.Or(write(newFile(partial, name, nil)), partial.Sync(), partial.Close()); err != nil {
		return err
	}
	return os.Rename(name, target)
}

// target returns the file's path with symbolic links followed.
func (f *File) target() string {
	path, _ := filepath.EvalSymlinks(f.path) // what is not there is no link
	return cmp.Or(path, f.path)
}

// escaped writes text to a terminal.
type escaped struct{ *File }

func (e escaped) Write(text []byte) (int, error) {
	lines := strings.Split(string(text), "\n")
	for i, line := range lines {
		lines[i] = terminal.Escape(line)
	}
	_, err := e.File.Write([]byte(strings.Join(lines, "\n")))
	return len(text), err
}
