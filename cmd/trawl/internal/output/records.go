package output

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/shared/exportformat"
	"github.com/trawl/trawl/shared/fault"
)

// Records takes a job's records, as whole JSON lines. [File] describes the methods.
type Records interface {
	io.WriteCloser
	Path() string
	Overwrites(input *os.File) bool
	Keep() bool
	Begin() error
}

// Open opens path for records, and changes nothing that is in it. "" and "-" are stdout. format is
// the value of --format. Any but JSON lines gives a [*Whole].
func Open(path, format string, console *terminal.Console) (Records, error) {
	if IsFolder(path) && format != "" {
		return nil, exit.Usagef("--format: the folder %s takes Markdown files; name a file for %s", path, format)
	} else if IsFolder(path) {
		return openFolder(path, console)
	}
	chosen, err := formatOf(path, format)
	if err != nil {
		return nil, err
	}
	file := Stdout(console)
	if path != "" && path != "-" {
		if file, err = openFile(path, console); err != nil {
			return nil, err
		}
	}
	switch {
	case chosen == exportformat.JSONL:
		return file, nil
	case file.console != nil && !chosen.IsText():
		return nil, exit.Usagef("--format %s: a terminal cannot show it; use -o FILE.%[1]s, or a pipe", chosen)
	}
	return newWhole(file, chosen)
}

// formatOf settles the format between a file's extension and --format.
func formatOf(path, flag string) (exportformat.Format, error) {
	var faults fault.List
	asked, named := exportformat.Parse("--format", flag, &faults), exportformat.OfFile(path)
	info, err := os.Stat(path)
	switch extension := filepath.Ext(path); {
	case len(faults) > 0:
		return "", exit.Usage(faults)
	case flag != "" && named != "" && asked != named:
		return "", exit.Usagef("--format %s: the name %s says %s; leave --format out, or rename the file", asked, path, named)
	case flag == "" && named == "" && extension != "" && (err != nil || info.Mode().IsRegular()):
		return "", exit.Usagef("--output %s: records are not written as %s; name the file .jsonl, .csv, .parquet, .warc or .warc.gz, "+
			"choose a --format, or give a folder, as DIR/, for Markdown files", path, extension)
	}
	return cmp.Or(named, asked), nil
}

// OpenExport is Open for records that are all there already, so that a file of JSON lines is a [*Whole] too.
func OpenExport(path, format string, console *terminal.Console) (Records, error) {
	out, err := Open(path, format, console)
	if file, ok := out.(*File); ok {
		return newWhole(file, exportformat.JSONL)
	}
	return out, err
}

// OpenOne is Open for a single record, which a .json or a .md file can hold too.
func OpenOne(path string, console *terminal.Console) (Records, error) {
	if IsFolder(path) || !IsMarkdown(path) && !strings.EqualFold(filepath.Ext(path), ".json") {
		return Open(path, "", console)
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
