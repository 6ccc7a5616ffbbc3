package output

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
)

// Records takes a job's records, as whole JSON lines. [File] describes the methods.
type Records interface {
	io.WriteCloser
	Path() string
	Overwrites(input *os.File) bool
	Keep() bool
	Begin() error
}

// Open opens path for records, and changes nothing that is in it. "" and "-" are stdout.
func Open(path string, console *terminal.Console) (Records, error) {
	if path == "" || path == "-" {
		return Stdout(console), nil
	} else if IsFolder(path) {
		return openFolder(path, console)
	}
	info, err := os.Stat(path)
	if extension := strings.ToLower(filepath.Ext(path)); (err != nil || info.Mode().IsRegular()) &&
		!slices.Contains([]string{"", ".jsonl", ".ndjson"}, extension) {
		return nil, exit.Usagef("--output %s: records are written as JSON lines, not as %s; name the file .jsonl or .ndjson, "+
			"or give a folder, as DIR/, for Markdown files", path, extension)
	}
	return openFile(path, console)
}

// OpenOne is Open for a single record, which a .json or a .md file can hold too.
func OpenOne(path string, console *terminal.Console) (Records, error) {
	if IsFolder(path) || !IsMarkdown(path) && !strings.EqualFold(filepath.Ext(path), ".json") {
		return Open(path, console)
	}
	file, err := openFile(path, console)
	if err != nil || !IsMarkdown(path) {
		return file, err
	}
	return markdownFile{file}, nil
}

// IsFolder reports whether path ends in a slash, or is a folder that exists.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return path != "" && path != "-" && (os.IsPathSeparator(path[len(path)-1]) || err == nil && info.IsDir())
}

// IsMarkdown reports whether path is that of a Markdown file.
func IsMarkdown(path string) bool { return strings.EqualFold(filepath.Ext(path), markdownExtension) }
