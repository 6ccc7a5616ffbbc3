// Package output is where a command's data goes: stdout, a file, or a folder of Markdown files.
//
// A file is opened early, so that a bad path is found before any work is done, and emptied late, so
// that a command which never gets going leaves it as it was. An export replaces it only once it is whole.
package output

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
)

// File takes JSON lines, or lines of text.
type File struct {
	file *os.File
	// path is empty for stdout.
	path string
	// unused is set while the file exists only because Open made it.
	unused bool
	// console is set if the file is a terminal.
	console *terminal.Console
}

// Stdout returns the standard output, which on a terminal gives way to console's status line.
func Stdout(console *terminal.Console) *File { return newFile(os.Stdout, "", console) }

func openFile(path string, console *terminal.Console) (*File, error) {
	info, err := os.Stat(path)
	exists := err == nil
	// Opened again by a name such as /dev/stdout, it would lose the shell's >>.
	if stdout, err := os.Stdout.Stat(); exists && err == nil && os.SameFile(info, stdout) {
		return Stdout(console), nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, exit.Usagef("--output %s: the folder %s does not exist", path, filepath.Dir(path))
	} else if err != nil {
		return nil, exit.Usagef("--output %s: cannot write it: %w", path, errors.Unwrap(err))
	}
	f := newFile(file, path, console)
	f.unused = !exists
	return f, nil
}

func newFile(file *os.File, path string, console *terminal.Console) *File {
	f := &File{file: file, path: path}
	if terminal.Is(file) {
		f.console = console
	}
	return f
}

// Path returns the name that the file was opened by, or "" for stdout.
func (f *File) Path() string { return f.path }

// Overwrites reports whether writing to f would change what input holds.
func (f *File) Overwrites(input *os.File) bool {
	mine, err := f.file.Stat()
	if err != nil || !mine.Mode().IsRegular() {
		return false
	}
	theirs, err := input.Stat()
	return err == nil && os.SameFile(mine, theirs)
}

// Keep asks that what is there be kept. It reports false if [File.Begin] would throw anything away.
func (f *File) Keep() bool {
	info, err := f.file.Stat()
	return err != nil || f.path == "" || !info.Mode().IsRegular() || info.Size() == 0
}

// Begin empties the file. Call it once there is a job whose records will replace what it holds.
func (f *File) Begin() error {
	f.unused = false
	if info, err := f.file.Stat(); err != nil || f.path == "" || !info.Mode().IsRegular() {
		return err
	}
	return f.file.Truncate(0)
}

// Write writes whole JSON lines. It returns [exit.ErrReaderGone] for a pipe that was closed.
func (f *File) Write(lines []byte) (int, error) {
	var err error
	if f.console != nil {
		f.console.Above(func() { _, err = f.file.Write(terminal.EscapeJSON(lines)) })
	} else {
		_, err = f.file.Write(lines)
	}
	switch {
	case errors.Is(err, syscall.EPIPE):
		return 0, exit.ErrReaderGone
	case err != nil:
		return 0, fmt.Errorf("cannot write the output: %w", err)
	}
	return len(lines), nil
}

// Lines writes text for people, escaped.
func (f *File) Lines(lines ...string) error {
	_, err := f.Write([]byte(terminal.Join(lines)))
	return err
}

// Close closes the file, and removes one that Open made and Begin never put to use.
func (f *File) Close() error {
	if f.path == "" {
		return nil
	}
	if f.unused {
		defer os.Remove(f.path)
	}
	return f.file.Close()
}
