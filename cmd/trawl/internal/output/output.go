// Package output is where a command's data goes: stdout, a file, or a folder of Markdown files.
//
// An output is opened early, so that a bad path is found before any work is done. What it already
// holds is replaced only by [Records.Commit], so a command that fails or is killed leaves it as it was.
package output

import (
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
)

// File is a stream of JSON lines, or lines of text: stdout, a pipe or a device. Its reader gets each
// as it is written, so there is nothing to commit.
type File struct {
	file *os.File
	// path is empty for stdout.
	path string
	// console is set if the file is a terminal.
	console *terminal.Console
}

// Stdout returns the standard output, which on a terminal gives way to console's status line.
func Stdout(console *terminal.Console) *File { return newFile(os.Stdout, "", console) }

func newFile(file *os.File, path string, console *terminal.Console) *File {
	f := &File{file: file, path: path}
	if terminal.Is(file) {
		f.console = console
	}
	return f
}

// Path implements [Records].
func (f *File) Path() string { return f.path }

// Overwrites implements [Records].
func (f *File) Overwrites(input *os.File) bool {
	mine, err := f.file.Stat()
	if err != nil || !mine.Mode().IsRegular() {
		return false
	}
	theirs, err := input.Stat()
	return err == nil && os.SameFile(mine, theirs)
}

// Keep implements [Records].
func (*File) Keep() bool { return true }

// Begin implements [Records].
func (*File) Begin() error { return nil }

// Commit implements [Records].
func (*File) Commit() error { return nil }

// SetAside implements [Records].
func (f *File) SetAside(bool) (Placed, error) { return Placed{Path: f.path}, nil }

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
		return 0, cannotWrite(err)
	}
	return len(lines), nil
}

// Lines writes text for people, escaped.
func (f *File) Lines(lines ...string) error {
	_, err := f.Write([]byte(terminal.Join(lines)))
	return err
}

// Close closes any file but stdout.
func (f *File) Close() error {
	if f.path == "" {
		return nil
	}
	return f.file.Close()
}

// cannotWrite explains err, unless it is nil.
func cannotWrite(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write the output: %w", err)
}
