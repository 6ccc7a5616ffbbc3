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

// Records takes a job's records, as whole JSON lines.
type Records interface {
	io.WriteCloser
	// Path returns the name that it was opened by, or "" for stdout.
	Path() string
	// Overwrites reports whether writing would change what input holds.
	Overwrites(input *os.File) bool
	// Keep asks that what is there be kept. It reports false if Commit would throw anything away.
	Keep() bool
	// Begin comes before the first Write, once there is something to write about.
	Begin() error
	// Commit says that the records are all there, and puts them in the place of earlier ones.
	Commit() error
	// SetAside says that no more will come though some are missing, so they are to replace nothing.
	SetAside(anyRecords bool) (Placed, error)
}

// Placed says what became of the records that were written.
type Placed struct {
	// Path has them. It is empty if no file or folder has them all.
	Path string
	// KeptEarlier is set if the output still has what they were to replace.
	KeptEarlier bool
}

// Open opens path for records, and changes nothing that is in it. "" and "-" are stdout. format is
// the value of --format. Any but JSON lines gives a [*Whole].
func Open(path, format string, console *terminal.Console) (Records, error) {
	return open(path, format, true, console)
}

// OpenExport is Open for records that are all there already, so that a file of JSON lines is a [*Whole] too.
func OpenExport(path, format string, console *terminal.Console) (Records, error) {
	return open(path, format, false, console)
}

func open(path, format string, live bool, console *terminal.Console) (Records, error) {
	if IsFolder(path) && format != "" {
		return nil, exit.Usagef("--format: the folder %s takes Markdown files; name a file for %s", path, format)
	} else if IsFolder(path) {
		return openFolder(path, console)
	}
	chosen, err := formatOf(path, format)
	if err != nil {
		return nil, err
	}
	live = live && chosen == exportformat.JSONL
	file, err := openFile(path, live, console)
	switch {
	case err != nil || live:
		return file, err
	case isTerminal(file) && !chosen.IsText():
		return nil, exit.Usagef("--format %s: a terminal cannot show it; use -o FILE.%[1]s, or a pipe", chosen)
	}
	return &Whole{file, chosen}, nil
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

// OpenOne is Open for a single record, which a .json or a .md file can hold too.
func OpenOne(path string, console *terminal.Console) (Records, error) {
	if IsFolder(path) || !IsMarkdown(path) && !strings.EqualFold(filepath.Ext(path), ".json") {
		return Open(path, "", console)
	}
	file, err := openFile(path, false, console)
	if err != nil || !IsMarkdown(path) {
		return file, err
	}
	return markdownFile{file}, nil
}

// OpenText is Open for a text of any kind, which takes the place of a file's at Commit. On a terminal it is escaped.
func OpenText(path string, console *terminal.Console) (*Whole, error) {
	if IsAddress(path) {
		return nil, exit.Usagef("--output: name a file, and not a URL")
	}
	file, err := openFile(path, false, console)
	return &Whole{Records: file}, err
}

// IsFolder reports whether path ends in a slash, or is a folder that exists.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return path != "" && path != "-" && !IsAddress(path) && (os.IsPathSeparator(path[len(path)-1]) || err == nil && info.IsDir())
}

// IsMarkdown reports whether path is that of a Markdown file.
func IsMarkdown(path string) bool { return strings.EqualFold(filepath.Ext(path), markdownExtension) }
